"""The boards' shared speech detector, against the one that a single microphone uses."""

import numpy as np
import pytest

from mochiface.bridges.xiaozhi.speech_detector import speech_detector
from mochiface.voice import speech_detector as usual_detector
from mochiface.voice.recording import FRAME_BYTES

pytestmark = pytest.mark.timeout(1800)


def frames_of(pcm):
    return [pcm[at : at + FRAME_BYTES] for at in range(0, len(pcm) - FRAME_BYTES, FRAME_BYTES)]


def test_it_finds_speech_where_the_usual_one_does(spoken):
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
