import sys

import pytest

from mochiface import MochifaceError
from mochiface.runtime.settings import load_settings, save_settings

COMMENTED = """# My robot
mode = "cat"  # for now
volume = 0.3

[speaker]
# the USB one
device = "USB"
"""


def test_saving_keeps_comments_and_puts_new_keys_above_the_sections(home, write):
    path = write("settings.toml", COMMENTED)
    save_settings(home, {"mode": "hal", "mute": True, "volume": None, "speaker.device": "HDMI"})
    settings = load_settings(home)
    assert (settings.mode, settings.mute, settings.volume) == ("hal", True, 0.5)
    assert settings.speaker.device == "HDMI"
    for comment in ("# My robot", "# for now", "# the USB one"):
        assert comment in path.read_text()
    assert [each.name for each in home.iterdir()] == ["settings.toml"]


def test_a_file_from_notepad_reads_the_same(home, write):
    write("settings.toml", COMMENTED)
    clean = load_settings(home)
    write("settings.toml", "\ufeff" + COMMENTED.replace("\n", "\r\n"))
    assert load_settings(home) == clean
    assert save_settings(home, {"mode": "cat"}) == clean


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("mode = cat", "Not valid TOML.*line 1"),
        ("volum = 1", "Did you mean 'volume'"),
        ("volume = 11", "volume must be a number from 0 to 1"),
        ("speed = 0", "speed must be"),
        ("speed = nan", "speed must be"),
        ('quiet_hours = "late"', "22:00-08:00"),
        ('eye_color = "blue"', "#66ddff"),
        ("[speaker]\nmute = true", r"mute is inside \[speaker\]"),
        ("[speaker]\ndevise = 1", "speaker: Unknown field 'devise'. Did you mean 'device'"),
        ('name = "Zoë"'.encode("utf-16"), "Save it as UTF-8"),
    ],
)
def test_a_broken_file_is_explained_and_never_overwritten(home, write, text, message):
    path = write("settings.toml", text)
    before = path.read_bytes()
    with pytest.raises(MochifaceError, match=f"settings.toml: .*{message}"):
        load_settings(home)
    with pytest.raises(MochifaceError):
        save_settings(home, {"mode": "cat"})
    assert path.read_bytes() == before


def test_a_bad_change_is_not_saved(home, write):
    path = write("settings.toml", COMMENTED)
    with pytest.raises(MochifaceError, match="volume"):
        save_settings(home, {"volume": 7})
    assert path.read_text() == COMMENTED


def test_a_failed_write_leaves_the_old_file_whole(home, write, monkeypatch):
    def disk_full(_):
        raise OSError(28, "No space left on device")

    path = write("settings.toml", COMMENTED)
    monkeypatch.setattr("os.fsync", disk_full)
    with pytest.raises(MochifaceError, match="No space left"):
        save_settings(home, {"mode": "hal"})
    assert list(home.iterdir()) == [path]
    assert path.read_text() == COMMENTED


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such permissions")
def test_a_new_file_is_private(home):
    save_settings(home, {"mode": "cat"})
    assert (home / "settings.toml").stat().st_mode & 0o777 == 0o600


def test_a_new_key_does_not_come_between_a_comment_and_its_section(home, write):
    section = '# On the desk\n[speaker]\ndevice = "USB"\n'
    path = write("settings.toml", f"# My robot\n\n{section}")
    save_settings(home, {"mode": "cat", "mute": None})
    assert path.read_text() == f'# My robot\n\nmode = "cat"\n{section}'
