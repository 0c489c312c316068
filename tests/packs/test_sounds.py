from pathlib import Path

import pytest

from mochiface.core.model.errors import MochifaceError
from mochiface.packs.sounds import load_samples, scan_sounds
from tests.audio.media import floats, pitch_hz, silence, tone, write


def drop(home, name, seconds=0.25):
    return write(home / "sounds" / name, tone(seconds), container="wav")


def listed(home):
    sounds, problems = scan_sounds(home, starters=False)
    assert problems == []
    return {sound: [take.name for take in takes] for sound, takes in sounds.items()}


def test_a_home_that_does_not_exist_has_starters_only(home):
    sounds, problems = scan_sounds(home / "absent")
    assert "cat/purr" in sounds
    assert problems == []
    assert listed(home / "absent") == {}


def test_a_name_is_a_file_or_a_folder_of_takes_in_any_spelling(home):
    for name in ["cat/Purr 2.WAV", "My Owl/Hoot/Take B.wav", "My Owl/Hoot/猫.wav", "cat/Café.wav"]:
        drop(home, name)
    assert listed(home) == {
        "cat/café": ["café"],
        "cat/purr_2": ["purr_2"],
        "my_owl/hoot": ["take_b", "猫"],
    }


def test_files_that_spell_one_name_all_become_takes(home):
    names = ["cat/PURR!.wav", "cat/purr.wav", "cat/purr/purr_2.wav", "cat/purr/x.wav"]
    paths = [drop(home, name) for name in names]
    takes = scan_sounds(home)[0]["cat/purr"]
    assert {take.name: Path(take.path) for take in takes} == dict(
        zip(["purr_3", "purr", "purr_2", "x"], paths, strict=True)
    )


def test_a_dropped_file_is_converted_as_it_loads(home):
    write(home / "sounds/owl/Hoot.FLAC", tone(0.5, 600, rate=44100), "flac", 44100, "stereo")
    (take,) = scan_sounds(home)[0]["owl/hoot"]
    samples = floats(load_samples(take))
    assert take.duration_ms == len(samples) / 16 == 500
    assert pitch_hz(samples) == 600


def test_a_file_in_the_robots_format_is_played_untouched(home):
    path = drop(home, "owl/hoot.wav")
    assert load_samples(scan_sounds(home)[0]["owl/hoot"][0]) == path.read_bytes()[-8000:]


def test_a_file_that_was_cut_short_has_the_length_that_is_left(home):
    path = drop(home, "owl/hoot.wav", seconds=1)
    assert scan_sounds(home)[0]["owl/hoot"][0].duration_ms == 1000
    path.write_bytes(path.read_bytes()[:-16_001])
    (take,) = scan_sounds(home)[0]["owl/hoot"]
    assert take.duration_ms == 500
    assert len(load_samples(take)) == 15_998


def test_junk_is_passed_over_in_silence(home):
    drop(home, "owl/hoot/1.wav")
    junk = [".DS_Store", "owl/._hoot.wav", "owl/Thumbs.db", "owl/hoot/notes.TXT", "owl/LICENSE"]
    for name in [*junk, "__MACOSX/owl/a.wav", "owl/hoot/1.wav.asd", "owl/.x.part/0"]:
        path = home / "sounds" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("junk")
    (home / "sounds/owl/empty").mkdir()
    assert listed(home) == {"owl/hoot": ["1"]}


def test_a_recording_replaces_the_starter_of_its_name_only(home):
    path = drop(home, "Cat/Purr.wav")
    sounds, _ = scan_sounds(home)
    assert [take.path for take in sounds["cat/purr"]] == [str(path)]
    assert sounds["cat/mew"][0].path is None


@pytest.mark.parametrize(
    ("name", "spoil", "message"),
    [
        ("cat/purr.wav", lambda path: path.write_text(""), "is empty"),
        ("cat/purr.mp3", lambda path: path.write_text("<html>"), "not an audio"),
        ("cat/purr.wav", lambda path: write(path, silence(301)), "over 5 minutes"),
        ("cat/purr.wav", lambda path: (path.unlink(), path.symlink_to("gone")), "Cannot read"),
        ("cat/!!.wav", lambda path: None, "no usable name"),
        ("purr.wav", lambda path: None, "in no sound set"),
        ("cat/purr/old/1.wav", lambda path: None, "Move its takes up"),
    ],
)
def test_a_bad_file_gets_one_message_and_harms_no_other(home, name, spoil, message):
    drop(home, "cat/mew.wav")
    spoil(drop(home, name))
    sounds, (problem,) = scan_sounds(home)
    assert message in problem
    assert str(home / "sounds") in problem
    assert sounds["cat/mew"][0].path
    assert sounds["cat/purr"][0].path is None


def test_a_link_that_loops_does_not_trap_the_scan(home):
    drop(home, "owl/hoot.wav")
    (home / "sounds/owl/again").symlink_to(home / "sounds/owl")
    sounds, (problem,) = scan_sounds(home)
    assert "owl/hoot" in sounds
    assert "folder inside a sound" in problem


def test_a_file_deleted_since_the_scan_is_named(home):
    path = drop(home, "owl/hoot.wav")
    (take,) = scan_sounds(home)[0]["owl/hoot"]
    path.unlink()
    with pytest.raises(MochifaceError, match=r"Cannot read .*hoot\.wav"):
        load_samples(take)
