"""Parts that must stay apart, or the face says something that it does not mean."""

from dataclasses import replace
from itertools import product

import pytest

from mochiface.core.face.raster import blob_columns
from mochiface.core.model.frames import ROUND, Frame
from mochiface.export.portraits import Studio
from mochiface.packs.library import load_packs
from tests.driving import bits, box, pixels

SHELF = load_packs()
STUDIO = Studio(SHELF, "mochi")


def showing(portrait, **values):
    look = replace(portrait.look, values=portrait.look.values | values)
    return replace(portrait, look=look).still()


def only(frame, blobs=(), stamps=()):
    return Frame(blobs, stamps, frame.palette)


@pytest.mark.parametrize("name", ["worried", "embarrassed", "dizzy", "sad", "angry", "crying"])
def test_an_unhappy_face_does_not_grin_when_it_talks(name):
    for frame, _ in replace(STUDIO.expression(name), talks=True).loop(frame_ms=230):
        bend = frame.blobs[-1][2][3]
        assert bend >= 0


@pytest.mark.parametrize("temperature", ["104°F", "-40°C", "-148°F"])
def test_a_long_temperature_is_on_screen_and_clear_of_the_sun(temperature):
    sun = SHELF.library.glyphs["sun"]
    frame = showing(STUDIO.scene("weather"), sky=sun, temperature=temperature)
    sky, text = (box(pixels(only(frame, stamps=[stamp]))) for stamp in frame.stamps)
    assert sky[0] + sky[2] + 2 <= text[0]
    assert text[0] + text[2] < 128


@pytest.mark.parametrize("mode", ["cat", "k9"])
@pytest.mark.parametrize("name", ["confident", "confused", "curious", "surprised", "worried"])
def test_ears_are_clear_of_brows(mode, name):
    frame = Studio(SHELF, mode).expression(name).still()
    assert not bits(only(frame, frame.blobs[2:4])) & bits(only(frame, stamps=frame.stamps[:2]))


def test_a_gloomy_mode_stays_gloomy_when_it_talks():
    for frame, _ in replace(Studio(SHELF, "marvin").state("talking"), talks=True).loop(
        frame_ms=230
    ):
        bend = frame.blobs[-1][2][3]
        assert bend > 0


def test_a_turned_eye_has_no_one_pixel_nub():
    for width, height, angle in product(range(28, 36), range(26, 32), (-46, 37)):
        columns, _, _ = blob_columns((width, height, 0, 0, 0, 0, 0, 0, 0, 0, ROUND, angle))
        for before, column, after in zip(columns, columns[1:], columns[2:], strict=False):
            assert not column & ~(before | after)
