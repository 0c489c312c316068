import random
from concurrent.futures import ThreadPoolExecutor

import pytest

from mochiface import MochifaceError
from tests.driving import until


def noise(ms, seed=0):
    return random.Random(seed).randbytes(32 * ms)


def test_a_clip_arrives_whole_without_control_and_ends_when_he_says(vector, body):
    vector.stalled, heard = True, []
    with ThreadPoolExecutor() as pool:
        playing = pool.submit(body.play, noise(1210), 0.5, lambda ms: not heard.append(ms))
        until(lambda: heard.count(1210) > 3)
        assert not playing.done()
        vector.stalled = False
        playing.result()
    (sound,) = vector.sounds
    assert (sound.samples, sound.rate, sound.volume) == (noise(1210), 16000, 50)
    assert sound.end == "played"
    assert heard == sorted(heard)
    assert vector.asked("control") == []


def test_a_short_clip_is_padded_so_that_it_starts(vector, body):
    body.play(noise(40) + b"\x01", 1, lambda _: True)
    assert vector.sounds[0].samples == noise(40) + bytes(32 * 260)
    assert vector.sounds[0].volume == 100


def test_a_long_clip_is_paced_and_is_cancelled_when_stopped(vector, body):
    heard = []
    body.play(noise(60_000), 0.5, lambda ms: heard.append(ms) or ms < 500)
    (sound,) = vector.sounds
    assert sound.end == "cancelled"
    assert noise(60_000).startswith(sound.samples)
    assert len(sound.samples) <= 32 * (heard[-1] + 1000) + 1024
    body.play(noise(300), 0.5, lambda _: True)
    assert vector.sounds[1].end == "played"


def test_clips_from_several_threads_take_turns(vector, body):
    clips = [noise(300, seed) for seed in range(3)]
    with ThreadPoolExecutor(3) as pool:
        list(pool.map(lambda clip: body.play(clip, 0.5, lambda _: True), clips))
    assert sorted(sound.samples for sound in vector.sounds) == sorted(clips)
    assert {sound.end for sound in vector.sounds} == {"played"}


@pytest.mark.parametrize(
    ("reply", "words"),
    [
        ("audio_stream_playback_failyer", "could not play"),
        ("audio_stream_buffer_overrun", "fell behind"),
    ],
)
def test_a_failure_of_his_is_reported_and_the_next_clip_plays(vector, body, reply, words):
    def fail_once_whole(_):
        if vector.sound and vector.sound.is_whole:
            vector.sound_reply = reply
        return True

    vector.stalled = True
    with pytest.raises(MochifaceError, match=words):
        body.play(noise(300), 0.5, fail_once_whole)
    vector.stalled, vector.sound_reply = False, None
    body.play(noise(300), 0.5, lambda _: True)
    assert vector.sounds[-1].end == "played"


def test_an_end_that_is_never_reported_is_given_up_on(vector, body, monkeypatch):
    monkeypatch.setattr("mochiface.bodies.vector.audio._OVERTIME_SECONDS", 0.1)
    vector.stalled = True
    with pytest.raises(MochifaceError, match="never reported"):
        body.play(noise(300), 0.5, lambda _: True)
    assert vector.sounds[0].end == "cancelled"


def test_closing_cancels_the_clip(vector, body):
    with ThreadPoolExecutor() as pool:
        playing = pool.submit(body.play, noise(60_000), 0.5, lambda _: True)
        until(lambda: vector.sound)
        body.close()
        with pytest.raises(MochifaceError, match="disconnected"):
            playing.result()
    assert vector.sounds[0].end == "cancelled"
