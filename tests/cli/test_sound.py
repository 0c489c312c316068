import subprocess
import sys

import numpy as np
import pytest
from typer.testing import CliRunner

from mochiface.cli.sound import app
from mochiface.core.model.errors import MochifaceError
from mochiface.packs.sounds import load_samples, scan_sounds
from tests.audio.media import rms_db, session, tone, write
from tests.pulse import pulse_server


def sound(*arguments, env=None):
    result = CliRunner().invoke(app, list(map(str, arguments)), env=env, catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.output


@pytest.fixture
def recording(tmp_path):
    return write(tmp_path / "long.flac", session([300, 500, 700]), "flac")


def test_import_says_where_the_clip_went(home, tmp_path, recording):
    first = sound("import", recording, "owl/hoot")
    second = sound("import", write(tmp_path / "a.wav", tone(1)), "owl/hoot")
    assert first == f"Saved owl/hoot as {home / 'sounds/owl/hoot.wav'}\n"
    assert second == f"Saved another take of owl/hoot as {home / 'sounds/owl/hoot/002.wav'}\n"


def test_split_saves_a_take_for_each_sound(home, recording):
    output = sound("split", recording, "owl/hoot")
    assert "Saved 3 takes of owl/hoot" in output
    assert "Finding sounds" not in output
    assert [take.name for take in scan_sounds(home)[0]["owl/hoot"]] == ["001", "002", "003"]


def test_split_draws_a_progress_bar_on_a_terminal(recording):
    terminal = {"FORCE_COLOR": "1", "TTY_COMPATIBLE": "1", "TERM": "xterm"}
    output = sound("split", recording, "owl/hoot", env=terminal)
    assert all(text in output for text in ("Finding sounds", "Saving takes", "100%"))


def test_a_dry_run_lists_the_cuts_and_writes_nothing(home, recording):
    lines = sound("split", recording, "owl/hoot", "--dry-run").splitlines()
    assert lines[0].startswith("Found 3 sounds in 0:04.00")
    *place, level_db, _ = lines[1].split()
    assert place == ["1", "0:00.66", "to", "0:01.18", "0.52", "s"]
    assert int(level_db) == pytest.approx(rms_db(tone(1)), abs=0.6)
    assert "Found 1 sound " in sound("split", recording, "a/b", "--dry-run", "--pause-ms", 900)
    assert list(home.iterdir()) == []


@pytest.mark.parametrize("command", ["import", "split"])
def test_mistakes_are_raised_and_write_nothing(home, tmp_path, command):
    notes = tmp_path / "notes.mp3"
    notes.write_text("not sound")
    with pytest.raises(MochifaceError, match="not an audio or video file"):
        sound(command, notes, "owl/hoot")
    with pytest.raises(MochifaceError, match="SET/NAME"):
        sound(command, notes, "hoot")
    assert list(home.iterdir()) == []


def test_play_uses_the_users_volume_and_device(home, program):
    (home / "settings.toml").write_text('volume = 0.25\n[speaker]\ndevice = "packs"\n')
    with pulse_server(program, ("desk", "packs")) as pulse, pulse.recording("packs") as heard:
        assert sound("play", "mochi/wake/2") == "Played mochi/wake/2 (0.24 s, starter)\n"
        samples = heard()
        assert sound("play", "mochi/chirp").startswith("Played mochi/chirp/")
    take = scan_sounds(home)[0]["mochi/wake"][1]
    expected = (np.frombuffer(load_samples(take), np.int16) / 4).astype(np.int16)
    assert np.array_equal(samples[samples != 0], expected[expected != 0])


@pytest.mark.parametrize(
    ("settings", "name", "message"),
    [
        ("", "cat/pur", "Did you mean 'cat/purr'"),
        ("", "cat/purr/9", "Unknown take"),
        ("", "../../settings", "Unknown sound"),
        ("starter_sounds = false", "cat/purr", "There are none"),
        ("mute = true", "cat/purr", "mute = false"),
        ("volume = 0.0", "cat/purr", "a volume above 0"),
    ],
)
def test_play_says_why_it_cannot(home, settings, name, message):
    (home / "settings.toml").write_text(settings)
    with pytest.raises(MochifaceError, match=message):
        sound("play", name)


def test_the_commands_import_nothing_heavy_until_they_run():
    script = "import sys, mochiface.cli.sound; print({'numpy', 'av', 'miniaudio'} & {*sys.modules})"
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "set()\n"


def test_play_says_when_the_speaker_is_turned_off(silent_home, command):
    result = command("sound", "play", "cat/purr")
    assert (result.code, result.err.partition(".")[0]) == (1, "The speaker is turned off")
