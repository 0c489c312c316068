"""The talking mouth's shape, and what a body can read of the gaze."""

import numpy as np
import pytest

from mochiface.audio.envelope import Envelope
from mochiface.audio.levels import to_pcm
from mochiface.core.model.frames import Frame
from mochiface.core.sound.reader import spelled_mouth
from tests.driving import Driver, box, pixels


def mouth(robot, **sound):
    robot.send("audio_level", **sound)
    robot.wait(67)
    frame = robot.frame()
    return box(pixels(Frame(frame.blobs[-1:], (), frame.palette)))[2:]


@pytest.mark.parametrize("mode", ["mochi", "hal", "k9"])
def test_the_mouth_is_round_wide_or_closed(packs, mode):
    robot = Driver(packs, mode)
    robot.send("say", text="Hello")
    robot.wait(400)
    narrow, usual, wide = (mouth(robot, level=0.8, shape=shape) for shape in (-0.9, 0, 0.6))
    assert narrow[0] == pytest.approx(narrow[1], abs=2)
    assert narrow[0] + 4 < usual[0] < wide[0] - 4
    assert wide[0] > 2.4 * wide[1]
    assert mouth(robot, level=0, shape=-1) == mouth(robot, level=0, shape=1)


def test_spelling_gives_the_shape():
    said = [spelled_mouth("moo see pa", at_ms, 1000) for at_ms in (0, 100, 500, 900)]
    assert said == [(0, -1), (90, -1), (65, 1), (90, 0)]


@pytest.mark.parametrize(
    ("formants", "shape"), [((320, 800), -1), ((750, 1250), 0), ((280, 2300, 3000), 1)]
)
@pytest.mark.parametrize("pitch", [110, 210])
def test_a_vowels_sound_gives_the_shape(formants, shape, pitch):
    seconds, hertz = np.arange(4000) / 16_000, np.arange(pitch, 5000, pitch)
    gains = sum(1 / (1 + ((hertz - formant) / 90) ** 2) for formant in formants) / hertz
    samples = gains @ np.sin(2 * np.pi * hertz[:, None] * seconds)
    envelope = Envelope(to_pcm(samples / np.abs(samples).max() / 2))
    assert (envelope.shape_at(100), envelope.shape_at(9000)) == (shape, 0)


@pytest.mark.parametrize("mode", ["mochi", "astromech"])
def test_the_frame_says_where_the_eyes_look(packs, mode):
    robot = Driver(packs, mode)
    for gaze in ((1, -1), (-0.5, 0.25), (-1, 1), (1, -1)):
        robot.send("look_at", x=gaze[0], y=gaze[1])
        seen = [frame.gaze for frame in robot.frames(200, 10)]
        assert seen[-1] == gaze
        assert np.abs(seen).max() <= 1
