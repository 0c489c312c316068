import json
from importlib import metadata
from pathlib import Path

import pytest

from mochiface.packs.library import load_packs

MERGED = {"width": 70, "spread": -24}


@pytest.mark.parametrize(
    ("what", "count"),
    [("expressions", 33), ("scenes", 12), ("themes", 6), ("presets", 7), ("modes", 10)],
)
def test_lists_for_people_and_programs(command, what, count):
    names = [row["name"] for row in json.loads(command("list", what, "--json").out)]
    assert len(names) == count
    assert [line.split()[0] for line in command("list", what).out.splitlines()] == names


def test_sounds_are_listed_with_their_origin(command):
    assert "cat/purr starter 3 takes" in " ".join(command("list", "sounds").out.split())
    assert "cat/purr/2" in command("list", "sounds", "--takes").out


@pytest.mark.parametrize("kind", ["mode", "scene", "expression", "glyph", "theme"])
def test_a_new_file_works_passes_check_and_is_never_overwritten(command, home, kind):
    path = Path(command("new", kind, "mine").out.strip())
    assert load_packs(home).entries[kind]["mine"].path == path
    for target in (path, path.parent, home):
        assert command("check", target).out == f"{target} is fine.\n"
    path.write_text("my edits")
    assert "exists" in command("new", kind, "mine").err
    assert path.read_text() == "my edits"


def test_a_built_in_name_starts_from_a_copy(command):
    assert "purr" in Path(command("new", "mode", "cat").out.strip()).read_text()
    assert "cannot be the name" in command("new", "mode", "../cat").err


def test_everything_built_in_passes_check(command, home):
    result = command("check")
    assert (result.code, result.out, result.err) == (0, f"{home} is fine.\n", "")


@pytest.mark.parametrize(
    ("keys", "code", "message"),
    [
        ([{"hold_ms": 100}, {"x": 5}], 0, "The loop is open"),
        ([{}, {"x": 5}, {}], 0, "The keys are evenly timed"),
        ([{"hold_ms": 100}, {"x": 30}, {}], 1, "keys[1]: The eyes leave the screen by 5 px"),
        ([{"hold_ms": 100}, {"spread": 40}, {}], 1, "The eyes leave the screen"),
        ([{"hold_ms": 100}, {"pinch": 5}, {}], 1, "keys[1]: Pinched eyes must overlap"),
        ([{"hold_ms": 100}, MERGED, MERGED | {"pinch": 9}, {}], 1, "keys[2]: On the way"),
    ],
)
def test_the_scene_checker(command, tmp_path, keys, code, message):
    (tmp_path / "wave.json").write_text(json.dumps({"name": "wave", "keys": keys}))
    result = command("check", tmp_path / "wave.json")
    assert result.code == code
    assert message in (result.err if code else result.out)


def test_an_open_loop_is_closed_and_still_plays(home, write):
    write("scenes/wave.json", {"keys": [{"hold_ms": 300}, {"x": 5, "hold_ms": 300}]})
    scene = load_packs(home).library.scenes["wave"]
    assert (scene.cycle_ms, scene.keys[-1].pose) == (600, scene.keys[0].pose)


def test_check_reports_every_problem_in_the_home_folder(command, write):
    write("settings.toml", 'mode = "owls"')
    write("modes/owl/mode.json", {"name": "cat", "sounds": "cats"})
    write("scenes/a.json", "{")
    result = command("check")
    assert result.code == 1
    assert [line.split(": ")[1][:14] for line in result.err.splitlines()] == [
        "mode",
        "Not valid JSON",
    ]
    assert "Unknown sound set 'cats'" in result.out
    assert "known as owl" in result.out


def test_version(command):
    done = command("--version")
    assert (done.code, done.out) == (0, f"mochiface {metadata.version('mochiface')}\n")
