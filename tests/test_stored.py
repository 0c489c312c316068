"""What users have stored with a release opens, whole, in this one. Never edit tests/stored."""

import json
from pathlib import Path

import pytest

from mochiface.packs.library import load_packs
from mochiface.runtime.settings import load_settings

RELEASES = sorted(Path(__file__).with_name("stored").glob("[0-9]*"))


@pytest.mark.parametrize("release", RELEASES, ids=lambda release: release.name)
def test_a_home_folder_opens(release):
    home = release / "home"
    packs, settings = load_packs(home), load_settings(home)
    assert packs.problems == []
    in_use = {entry.path for entries in packs.entries.values() for entry in entries.values()}
    assert set(home.rglob("*.json")) <= in_use
    assert (settings.mode, settings.character["name"], settings.llm.model) == (
        "owl",
        "Pip",
        "small",
    )


@pytest.mark.parametrize("release", RELEASES, ids=lambda release: release.name)
def test_a_recording_replays(release, command):
    trace = map(json.loads, command("replay", release / "recording.jsonl").out.splitlines())
    assert [record["name"] for record in trace] == ["thinking", "talking", "idle"]
