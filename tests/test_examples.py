"""Every recipe in examples/ runs as docs/recipes.md says, and does its job."""

import json
import re
import subprocess
import sys
from pathlib import Path

import httpx
import pytest
from PIL import Image

from mochiface import Robot
from mochiface.testing import Simulation

ROOT = Path(__file__).parents[1]
EXAMPLES = ROOT / "examples"


@pytest.fixture
def python(tmp_path, silent_home, monkeypatch):
    """Runs Python in an empty folder, checks that it ends well, and gives what it printed."""
    for name in ("DISPLAY", "WAYLAND_DISPLAY", "MOCHIFACE_MODELS"):
        monkeypatch.delenv(name, raising=False)

    def run(*arguments, typed=""):
        result = subprocess.run(
            [sys.executable, *arguments], input=typed, cwd=tmp_path, capture_output=True, text=True
        )
        assert result.returncode == 0, result.stdout + result.stderr
        assert "Traceback" not in result.stderr
        return result.stdout

    return run


def test_every_example_is_a_recipe_with_a_test():
    recipes, tests = (ROOT / "docs" / "recipes.md").read_text("utf-8"), Path(__file__).read_text()
    names = {path.name for path in EXAMPLES.glob("[a-z]*")}
    assert {name for name in names if f"(../examples/{name}" not in recipes} == set()
    # tests/bodies/test_plugins.py installs and runs that package.
    assert {name for name in names if f'EXAMPLES / "{name}"' not in tests} == {"led_ring"}


def test_the_program_in_the_readme_runs(python):
    (program,) = re.findall(r"```python\n(.*?)```", (ROOT / "README.md").read_text("utf-8"), re.S)
    assert python("-c", program.replace("robot.wait()", "print(robot.mode)")) == "cat\n"


def test_backup_copies_a_folder(python, tmp_path):
    (tmp_path / "photos" / "2026").mkdir(parents=True)
    for name in ("cat.jpg", "2026/owl.jpg"):
        (tmp_path / "photos" / name).write_text(name)
    python(EXAMPLES / "backup.py", "photos", "copy")
    assert (tmp_path / "copy" / "2026" / "owl.jpg").read_text() == "2026/owl.jpg"


def test_the_doorbell_reaches_a_running_robot(python):
    with Robot(port=0, open_page=False) as robot:
        address = robot.url
        assert python(EXAMPLES / "doorbell.py", address) == "Shown.\n"
        (note,) = httpx.get(f"{address}/api/state", trust_env=False).json()["notes"]
    assert note["text"] == "Someone is at the door"


def test_the_owl_installs_and_reacts(command):
    for arguments in (["import", EXAMPLES / "owl"], ["check"], ["mode", "owl"]):
        result = command(*arguments)
        assert (result.code, result.err) == (0, "")
    with Simulation() as robot:
        robot.send("stroked")
        robot.advance(1)
        assert robot.mode == "owl"
        assert {"mochi/coo", "slow_blink"} <= {record["name"] for record in robot.log}


def test_the_skill_answers_only_its_own_requests(python):
    assert python(EXAMPLES / "own_skill.py", typed="Hello?\nLamp off\n") == "The lamp is off.\n"


def test_talk_asks_before_it_downloads(python, home):
    printed = python(EXAMPLES / "talk.py", typed="n\nLouder\n")
    assert "[y/N] Type a question" in printed
    assert list(home.glob("models/*")) == []


def test_the_assistant_answers(python):
    assert "You said 3 words" in python(EXAMPLES / "own_assistant.py", typed="How are you?\n")


def test_two_robots_take_turns(python):
    assert python(EXAMPLES / "two_robots.py") == "johnny5: What a day!\nmarvin: Another one?\n"


def test_the_body_draws_a_face(python, tmp_path):
    python(EXAMPLES / "own_body.py")
    with Image.open(tmp_path / "face.png") as picture:
        assert picture.getbbox()


def test_the_example_test_passes(python):
    assert "1 passed" in python("-m", "pytest", EXAMPLES / "test_greeting.py")


def test_the_script_makes_a_film(command, tmp_path):
    result = command("replay", EXAMPLES / "hello.jsonl", "--gif", tmp_path / "hello.gif")
    assert result.code == 0
    kinds = {json.loads(line)["kind"] for line in result.out.splitlines()}
    assert "state" in kinds
    assert "ignored" not in kinds
    with Image.open(tmp_path / "hello.gif") as film:
        assert film.n_frames > 1
