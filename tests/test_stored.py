"""What users have stored with a release opens, whole, in this one. Never edit tests/stored."""

import json
import shutil
from pathlib import Path

import pytest

from mochiface import Robot
from mochiface.packs import trash
from mochiface.packs.library import load_packs
from mochiface.packs.sounds import load_samples
from mochiface.runtime.settings import load_settings
from tests.server.belongings import contents

STORED = Path(__file__).with_name("stored")
PLAIN, WITH_MEDIA = STORED / "0.1.0", STORED / "0.1.0-with-media"


def trace(result):
    assert (result.code, result.err) == (0, "")
    return [json.loads(line)["name"] for line in result.out.splitlines()]


def takes_by_sense(packs, name):
    """How many takes each of a mode's reactions has to choose from."""
    mode = packs.library.modes[name]
    sounds = {sense: reaction.sounds[0] for sense, (reaction,) in mode.reactions.items()}
    return {
        sense: len(packs.library.sounds[sound if "/" in sound else f"{mode.sounds}/{sound}"])
        for sense, sound in sounds.items()
    }


@pytest.mark.parametrize("release", [PLAIN, WITH_MEDIA], ids=lambda release: release.name)
def test_every_file_of_a_home_folder_is_in_use_and_unchanged(release, home, command):
    shutil.copytree(release / "home", home, dirs_exist_ok=True)
    packs = load_packs(home, starters=False)
    takes = [take for takes in packs.library.sounds.values() for take in takes]
    in_use = {Path(take.path) for take in takes if take.path and load_samples(take)}
    for entry in (entry for entries in packs.entries.values() for entry in entries.values()):
        images = getattr(entry.spec, "images", {}).values()
        in_use |= {entry.path, *(entry.path.parent / image for image in images)}
    files = {home / name for name in contents(home) if not name.startswith("trash/")}
    assert (files - in_use, packs.problems) == ({home / "settings.toml"}, [])
    result = command("check")
    assert (result.code, result.err) == (0, "")
    assert contents(home) == contents(release / "home")


def test_settings_open():
    settings = load_settings(PLAIN / "home")
    chosen = (settings.mode, settings.character["name"], settings.llm.model)
    assert chosen == ("owl", "Pip", "small")


def test_a_recording_replays(command):
    assert trace(command("replay", PLAIN / "recording.jsonl")) == ["thinking", "talking", "idle"]


@pytest.fixture
def old_home(home):
    return shutil.copytree(WITH_MEDIA / "home", home, dirs_exist_ok=True)


def test_names_that_were_shortened_still_lead_to_their_files(old_home, command, caplog):
    with Robot(serve=False) as robot:
        colors = [color for _, color in robot.image(color=True).getcolors(10**6)]
        assert (robot.mode, (0x55, 0xCC, 0x77) in colors, caplog.messages) == ("bjørn", True, [])
    packs = load_packs(old_home)
    assert takes_by_sense(packs, "bjørn") == {"touched": 1, "stroked": 2, "shaken": 2}
    assert packs.library.themes[packs.library.modes["bjørn"].theme].films["happy"].ends_ms[1:]
    replayed = trace(command("replay", WITH_MEDIA / "recording.jsonl"))
    assert replayed == ["bjørn", "glück", "bjørn/brøl"]


def test_all_that_is_in_the_trash_comes_back(old_home):
    items = trash.list_trash(old_home)
    assert [(item.kind, item.name) for item in items] == [
        ("recording", "bjrn/snuffle/003"),
        ("scene", "glance"),
        ("mode", "owl"),
        ("theme", "tiny"),
    ]
    for item in items:
        kept = contents(old_home / "trash" / item.id)
        del kept["note.json"]
        trash.restore(old_home, item.id, replace=True)
        assert kept.items() <= contents(old_home).items()
    assert load_packs(old_home).problems == []


def test_a_modes_zip_imports(home, command):
    result = command("import", WITH_MEDIA / "bjrn.zip")
    assert (result.code, result.err, len(contents(home))) == (0, "", 11)
    packs = load_packs(home)
    assert takes_by_sense(packs, "bjrn") == {"touched": 1, "stroked": 3, "shaken": 2}
    assert (packs.problems, "happy" in packs.library.themes["tiny"].films) == ([], True)
