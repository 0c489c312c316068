"""The speech detector of a single microphone, and the one that boards share."""

import numpy as np
import pytest

from mochiface.bridges.xiaozhi.speech_detector import speech_detector
from mochiface.voice import speech_detector as usual_detector
from mochiface.voice.recording import FRAME_BYTES
from tests.voice.room import RATE, floats

pytestmark = pytest.mark.timeout(1800)


def frames_of(pcm):
    return [pcm[at : at + FRAME_BYTES] for at in range(0, len(pcm) - FRAME_BYTES, FRAME_BYTES)]


def test_a_quiet_word_is_noticed_after_a_minute_of_a_fan(spoken):
    hiss, word = np.random.default_rng(1).normal(0, 0.003, 61 * RATE), floats(spoken("Stop."))
    air = np.convolve(hiss, 0.9 ** np.arange(60), "same")
    air[60 * RATE : 60 * RATE + len(word)] += 0.15 * word
    frames = frames_of((air * 32767).astype(np.int16).tobytes())
    is_speech = np.array(list(map(speech_detector(), frames))) > 0.5
    began = 2 * 60 * RATE // FRAME_BYTES
    assert (is_speech[:began].any(), is_speech[began:].sum() >= 5) == (False, True)


def test_the_shared_one_finds_speech_where_the_usual_one_does(spoken):
    frames = frames_of(bytes(32_000) + spoken("Why is the sky so blue today?") + bytes(32_000))
    shared, usual = (
        np.array(list(map(make(), frames))) > 0.5
        for make in (speech_detector, usual_detector.speech_detector)
    )
    assert (shared[:25].any(), shared[-15:].any(), shared.sum() > 25) == (False, False, True)
    assert (shared == usual).mean() > 0.9


def test_one_board_does_not_change_what_is_heard_of_another(spoken):
    speech = frames_of(spoken("Why is the sky so blue today?"))
    alone = list(map(speech_detector(), speech))
    first, second = speech_detector(), speech_detector()
    together = [(first(frame), second(bytes(FRAME_BYTES))) for frame in speech]
    assert [chance for chance, _ in together] == pytest.approx(alone)
    assert max(chance for _, chance in together) < 0.1
