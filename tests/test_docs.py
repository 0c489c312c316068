"""The docs say what the product does."""

import re
import runpy
import subprocess
import sys
from pathlib import Path

import pytest

from mochiface.core.model.events import EVENTS
from mochiface.core.model.poses import POSE_FIELDS
from mochiface.core.model.settings import SETTINGS
from mochiface.packs.modes import ModeSpec

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def test_the_generated_parts_are_current():
    for path, text in runpy.run_path(ROOT / "docs" / "generate.py")["pages"]().items():
        assert path.read_text("utf-8") == text, "run python docs/generate.py"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target in re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text("utf-8")):
        assert (page.parent / target).exists(), target


@pytest.mark.parametrize(
    ("page", "names"),
    [
        ("events.md", EVENTS),
        ("settings.md", SETTINGS),
        ("modes.md", ModeSpec.model_fields),
        ("faces.md", [re.sub("_(left|right)", "", field[0]) for field in POSE_FIELDS]),
    ],
)
def test_every_name_is_documented(page, names):
    text = (ROOT / "docs" / page).read_text("utf-8")
    assert [name for name in names if f"`{name}`" not in text] == []


@pytest.mark.parametrize("page", ["faces.md", "modes.md"])
def test_the_json_examples_pass_check(page, command, tmp_path):
    examples = re.findall(
        r"```json\n(.*?)```", (ROOT / "docs" / page).read_text("utf-8"), re.DOTALL
    )
    assert examples
    for example in examples:
        (tmp_path / "example.json").write_text(example, "utf-8")
        assert command("check", tmp_path / "example.json").err == ""


@pytest.mark.usefixtures("silent_home")
def test_the_examples_run(tmp_path, command):
    def run(name, typed=""):
        example = [sys.executable, ROOT / "examples" / name]
        return subprocess.run(example, input=typed, cwd=tmp_path, capture_output=True, text=True)

    assert run("own_body.py").stderr == ""
    assert (tmp_path / "face.png").stat().st_size > 1000
    assert run("own_assistant.py", "Hello?\n").returncode == 0
    assert '"ignored"' not in command("replay", ROOT / "examples" / "hello.jsonl").out
