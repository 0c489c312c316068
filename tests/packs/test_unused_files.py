"""`check` names each file that is never loaded, with the fix."""

import sys

import pytest

from tests.server.belongings import gif, wav

BAT = {"name": "bat", "preset": "calm"}
SCENE = {"keys": [{}]}
minds_case = pytest.mark.skipif(sys.platform != "linux", reason="the disk may ignore letter case")


@pytest.mark.parametrize(
    ("name", "content", "fix"),
    [
        ("modes/bat/mode.json.txt", BAT, "Rename it to modes/bat/mode.json."),
        ("modes/bat/mode.txt", BAT, "Rename it to modes/bat/mode.json."),
        ("modes/bat/bat.json", BAT, "Rename it to modes/bat/mode.json."),
        ("modes/bat/mode.json.json", BAT, "Rename it to modes/bat/mode.json."),
        ("modes/bat/bat/mode.json", BAT, "Rename it to modes/bat/mode.json."),
        ("modes/bat/mode.yaml", "name: bat", "modes/bat/mode.json. It must be JSON."),
        ("modes/bat.json.txt", BAT, "Rename it to modes/bat/mode.json."),
        ("modes/bat.zip", "", "mochiface import"),
        ("modes/bat/sounds/squeak.wav", wav(300), "Move it to sounds/SET/squeak.wav"),
        ("bat.json", BAT, "Rename it to modes/bat/mode.json."),
        ("bat/mode.json", BAT, "mochiface import"),
        ("settings.toml.txt", "", "Rename it to settings.toml."),
        ("setting.toml", "", "Rename it to settings.toml."),
        ("settings.json", {}, "It must be TOML."),
        pytest.param("Settings.toml", "", "Rename it to settings.toml.", marks=minds_case),
        pytest.param("Scenes/a.json", SCENE, "Rename it to scenes.", marks=minds_case),
        ("scene/a.json", SCENE, "Rename it to scenes."),
        ("scenes/a", SCENE, "Rename it to scenes/a.json."),
        ("scenes/mine/a.json", SCENE, "Rename it to scenes/a.json."),
        ("themes/otto/happy.gif", gif("red"), "mochiface theme import"),
        ("sounds/cat/purr.wav.txt", wav(300), "Rename it to purr.wav."),
        ("sounds/cats.zip", "", "Unpack it."),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_is_never_loaded_is_named(command, write, name, content, fix):
    path = write(name, content)
    for arguments in ([], [path]):
        result = command("check", *arguments)
        assert (result.code, result.out) == (1, "")
        assert result.err.count("is never loaded") == 1
        assert result.err.startswith(tuple(f"{each} is" for each in (path, path.parent)))
        assert fix in result.err


def test_the_fix_never_leads_over_another_file(command, write):
    for name in ("modes/bat/mode.json", "modes/bat/mode.json.txt"):
        write(name, BAT)
    for name in ("settings.toml", "settings.toml.txt"):
        write(name, "")
    advice = command("check").err
    assert "modes/bat/mode.json is loaded instead" in advice
    assert "Move its lines into settings.toml" in advice


def test_another_folder_and_a_loose_file_are_checked_too(command, write, home):
    write("modes/bat/bat.json", BAT)
    other = home.rename(home.with_name("other"))
    for path in (other, other / "modes", other / "modes/bat", other / "modes/bat/bat.json"):
        assert "bat.json is never loaded" in command("check", path).err
    loose = (other / "modes/bat/bat.json").rename(other.with_name("mode.json.txt"))
    assert "Rename it to mode.json." in command("check", loose).err


def test_notes_backups_and_the_robots_own_files_are_fine(command, write):
    write("modes/bat/mode.json", BAT)
    write("themes/wood/theme.json", {"images": {"neutral": "art/a.gif"}})
    for name in ("themes/wood/art/a.gif", "themes/wood/spare.gif", "modes/bat/preview.gif"):
        write(name, gif("red"))
    for name in ("README.md", "modes/bat/notes.txt", "modes/bat/mode.json.bak", "token"):
        write(name, "Words")
    for name in ("settings.toml~", "modes/.DS_Store", "sounds/cat/LICENSE", "models/a/config.json"):
        write(name, "")
    write("running.json", {"url": "http://127.0.0.1:1"})
    write("trash/0123456789ab/modes/bat/mode.json", BAT)
    result = command("check")
    assert (result.code, result.err) == (0, "")
