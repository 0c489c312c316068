import errno
import os
import wave
from concurrent.futures import ThreadPoolExecutor

import pytest

from mochiface.audio.clips import find_cuts
from mochiface.core.model.errors import MochifaceError
from mochiface.packs.recordings import save_cuts, save_import
from mochiface.packs.sounds import load_samples, scan_sounds
from tests.audio.media import floats, pitch_hz, session, tone, write


@pytest.fixture
def recording(tmp_path):
    return write(tmp_path / "long.wav", session([300, 500, 700]))


def pitches(home, sound):
    takes = scan_sounds(home)[0][sound]
    return sorted(round(pitch_hz(floats(load_samples(take))), -1) for take in takes)


def contents(home):
    return {path: path.read_bytes() for path in home.rglob("*") if path.is_file()}


def test_an_import_is_saved_in_the_robots_format(home, tmp_path):
    source = write(tmp_path / "a.m4a", tone(1, rate=44100), "aac", 44100, "stereo")
    path = save_import(home, source, "owl/hoot")
    assert list((home / "sounds/owl").iterdir()) == [path] == [home / "sounds/owl/hoot.wav"]
    with wave.open(str(path)) as wav:
        assert wav.getparams()[:3] == (1, 2, 16_000)


@pytest.mark.parametrize("first", ["owl/hoot.wav", "Owl/HOOT.flac", "owl/hoot/002.wav"])
def test_a_sound_that_has_a_recording_gains_takes(home, tmp_path, recording, first):
    write(home / "sounds" / first, tone(0.5, 200), "flac" if "flac" in first else "pcm_s16le")
    before = contents(home)
    save_import(home, write(tmp_path / "a.wav", tone(0.5, 900)), "owl/hoot")
    save_cuts(home, recording, "owl/hoot", find_cuts(recording).cuts)
    assert before.items() < contents(home).items()
    assert pitches(home, "owl/hoot") == [200, 300, 500, 700, 900]


def test_only_chosen_cuts_are_saved_and_none_twice(home, recording):
    cuts = find_cuts(recording).cuts
    save_cuts(home, recording, "owl/hoot", cuts[::2])
    assert pitches(home, "owl/hoot") == [300, 700]
    assert save_cuts(home, recording, "owl/hoot", cuts) == [home / "sounds/owl/hoot/003.wav"]
    with pytest.raises(MochifaceError, match="already has this recording"):
        save_cuts(home, recording, "owl/hoot", cuts)
    with pytest.raises(MochifaceError, match="no cuts"):
        save_cuts(home, recording, "owl/hoot", [])
    assert pitches(home, "owl/hoot") == [300, 500, 700]


def test_imports_at_the_same_moment_are_all_kept(home, tmp_path):
    wanted = [300, 400, 500, 600, 700, 800]
    sources = [write(tmp_path / f"{hz}.wav", tone(0.2, hz)) for hz in wanted]
    with ThreadPoolExecutor(6) as pool:
        list(pool.map(lambda source: save_import(home, source, "owl/hoot"), sources))
    assert pitches(home, "owl/hoot") == wanted


@pytest.mark.parametrize(
    "sound", ["purr", "../purr", "cat/..", "/purr", "a/b/c", "Cat/x", "a\\b/c"]
)
def test_a_bad_name_writes_nothing(home, recording, sound):
    with pytest.raises(MochifaceError, match=r"SET/NAME|cannot be the name"):
        save_import(home, recording, sound)
    assert list(home.iterdir()) == []


@pytest.mark.parametrize(
    ("trouble", "raised"),
    [
        (OSError(errno.ENOSPC, "No space left on device"), MochifaceError),
        (KeyboardInterrupt(), KeyboardInterrupt),
    ],
)
def test_a_failure_midway_leaves_nothing(home, recording, monkeypatch, trouble, raised):
    calls = []

    def fail_third(descriptor):
        calls.append(descriptor)
        if len(calls) == 3:
            raise trouble

    monkeypatch.setattr(os, "fsync", fail_third)
    with pytest.raises(raised):
        save_cuts(home, recording, "owl/hoot", find_cuts(recording).cuts)
    assert list(home.iterdir()) == []


def test_a_file_where_the_set_should_be_is_kept_and_named(home, recording):
    (home / "sounds").mkdir()
    (home / "sounds/owl").write_text("mine")
    with pytest.raises(MochifaceError, match=r"Cannot save owl/hoot in .*owl"):
        save_import(home, recording, "owl/hoot")
    assert contents(home) == {home / "sounds/owl": b"mine"}
