import os
import signal
import subprocess
import sys

import numpy as np
import pytest

from mochiface.bodies import speaker as speaker_module
from mochiface.bodies.body import Body, Speaker
from mochiface.bodies.speaker import SystemSpeaker, output_names
from mochiface.core.model.errors import MochifaceError
from tests.pulse import pulse_server, wait_until


def clip(ms):
    """No sample is zero, so that counting those that are not measures what was heard."""
    return (12_000 + 2 * np.rint(4000 * np.sin(np.arange(16 * ms) / 5))).astype(np.int16)


def go_on(heard_ms):
    return True


@pytest.fixture
def pulse(program):
    with pulse_server(program, ("desk-two", "desk"), microphone="desk") as server:
        yield server


@pytest.fixture
def speaker(pulse):
    speaker = SystemSpeaker()
    yield speaker
    speaker.close()


def test_it_is_a_body_and_a_speaker():
    assert isinstance(SystemSpeaker(), Body)
    assert isinstance(SystemSpeaker(), Speaker)


def test_clips_are_heard_whole_in_order_and_at_their_volume(pulse, speaker):
    with pulse.recording("desk-two") as heard:
        speaker.play(clip(205).tobytes(), 1, go_on)
        speaker.play(b"", 1, go_on)
        speaker.play(clip(100).tobytes(), 0.5, go_on)
        speaker.play(clip(50).tobytes(), 0, go_on)
        speaker.close()
        samples = heard()
    assert np.array_equal(samples[samples != 0], np.append(clip(205), clip(100) // 2))


def test_progress_climbs_to_the_length_of_the_clip(speaker):
    reports = []
    speaker.play(clip(400).tobytes(), 1, lambda heard_ms: reports.append(heard_ms) or True)
    assert reports == sorted(reports)
    assert any(0 < heard_ms < 400 for heard_ms in reports)
    assert reports[-1] == 400


def test_a_stopped_clip_fades_out_within_100_ms_of_the_last_report(pulse, speaker):
    reports = []
    with pulse.recording("desk-two") as heard:
        speaker.play(clip(5000).tobytes(), 1, lambda ms: reports.append(ms) or ms < 200)
        samples = heard()
    sounded = samples[samples != 0]
    assert 0 <= len(sounded) / 16 - reports[-1] < 100
    assert sounded[-1] < 500


def test_the_device_is_held_only_around_a_clip(pulse, speaker, monkeypatch):
    monkeypatch.setattr(speaker_module, "_IDLE_S", 0.05)
    speaker.open(lambda event, **fields: None)
    for _ in range(2):
        wait_until(lambda: pulse.stream_count() == 0, "the stream is let go")
        counts = set()
        speaker.play(
            clip(5000).tobytes(),
            1,
            lambda ms, counts=counts: ms < 150 or counts.add(pulse.stream_count()),
        )
        assert counts == {1}


def test_closing_ends_a_clip(pulse, speaker):
    reports = []

    def close_midway(heard_ms):
        reports.append(heard_ms)
        if heard_ms:
            speaker.close()
        return True

    speaker.play(clip(60_000).tobytes(), 1, close_midway)
    assert 0 < reports[-1] < 60_000
    wait_until(lambda: pulse.stream_count() == 0, "the stream is let go")


def test_an_output_is_chosen_by_part_of_its_name(pulse):
    assert sorted(output_names()) == ["desk", "desk-two"]
    speaker = SystemSpeaker("DESK")
    with pulse.recording("desk") as heard:
        speaker.play(clip(100).tobytes(), 1, go_on)
        speaker.close()
        assert np.count_nonzero(heard()) == 1600
    with pytest.raises(MochifaceError, match=r"^No sound device matches.*Did you mean 'desk'"):
        SystemSpeaker("dusk").play(clip(100).tobytes(), 1, go_on)


@pytest.mark.parametrize("fate", [signal.SIGKILL, signal.SIGSTOP])
def test_a_device_that_dies_mid_clip_raises_and_a_new_one_is_used(
    program, pulse, speaker, monkeypatch, fate
):
    def kill_midway(heard_ms):
        if heard_ms:
            pulse.process.send_signal(fate)
        return True

    with monkeypatch.context() as patch:
        patch.setattr(speaker_module, "_STALL_S", 0.5)
        with pytest.raises(MochifaceError, match="stopped responding"):
            speaker.play(clip(60_000).tobytes(), 1, kill_midway)
    with pulse_server(program) as new, new.recording("speaker") as heard:
        speaker.play(clip(100).tobytes(), 1, go_on)
        speaker.close()
        assert np.count_nonzero(heard()) == 1600


def run(script, **environment):
    prelude = "import sys\nfrom mochiface.bodies.speaker import *\n"
    command = [sys.executable, "-c", prelude + script]
    return subprocess.run(command, env=os.environ | environment, capture_output=True, text=True)


def test_a_program_that_never_closes_it_exits_cleanly(pulse):
    done = run("SystemSpeaker().play(bytes(640), 1, lambda heard_ms: True)")
    assert (done.returncode, done.stderr) == (0, "")


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux can be told that it has no sound")
def test_without_a_device_there_is_one_message_and_no_noise(tmp_path):
    script = """
speaker = SystemSpeaker()
speaker.open(print)
assert not {"miniaudio", "numpy"} & set(sys.modules)
assert output_names() == []
try:
    speaker.play(bytes(640), 1, lambda heard_ms: True)
except MochifaceError as error:
    print(error)
"""
    (tmp_path / "alsa.conf").write_text("pcm.null { type null }")
    done = run(
        script, PULSE_SERVER=f"unix:{tmp_path}/absent", ALSA_CONFIG_PATH=f"{tmp_path}/alsa.conf"
    )
    assert done.stderr == ""
    assert done.stdout.startswith("No sound device")
