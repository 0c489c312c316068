"""Every look in every mode, and the reference pictures.

After a change that is meant, run with MOCHIFACE_ACCEPT=1 and look at the new pictures.
"""

import os
from pathlib import Path

import pytest
from PIL import Image

from mochiface.core.model.events import STATES
from mochiface.export.portraits import Studio
from mochiface.packs.library import load_packs
from mochiface.paint.images import Painter
from tests.driving import bits, box, islands, pixels

SHELF = load_packs()
LIBRARY = SHELF.library
STUDIO = Studio(SHELF, "mochi", time="10:08")
SHEETS = {
    "states": lambda: [STUDIO.state(name).still() for name in STATES],
    "expressions": lambda: [STUDIO.expression(name).still() for name in LIBRARY.expressions],
    "scenes": lambda: [STUDIO.scene(n).still() for n in (*LIBRARY.scenes, "clock", "clock_eyes")],
    "modes": lambda: [Studio(SHELF, mode).state("idle").still() for mode in LIBRARY.modes],
}


@pytest.mark.parametrize("name", SHEETS)
def test_the_reference_pictures(name):
    frames, painter = SHEETS[name](), Painter()
    sheet = Image.new("1", (5 * 130, -(-len(frames) // 5) * 66), 1)
    for index, frame in enumerate(frames):
        sheet.paste(painter.image(frame), (index % 5 * 130 + 1, index // 5 * 66 + 1))
    path = Path(__file__).with_name("references") / f"{name}.png"
    if os.environ.get("MOCHIFACE_ACCEPT"):
        sheet.save(path)
    assert sheet.tobytes() == Image.open(path).tobytes()


@pytest.mark.parametrize("name", ["states", "expressions", "modes"])
def test_no_two_look_alike(name):
    pictures = [bits(frame) for frame in SHEETS[name]()]
    for index, first in enumerate(pictures):
        assert all((first ^ second).bit_count() > 30 for second in pictures[:index])


@pytest.mark.parametrize("mode", LIBRARY.modes)
def test_every_style_with_every_expression_and_scene(mode):
    studio = Studio(SHELF, mode)
    portraits = [*map(studio.expression, LIBRARY.expressions), *map(studio.scene, LIBRARY.scenes)]
    for portrait in portraits:
        for frame, _ in portrait.loop(frame_ms=230):
            lit = bits(frame)
            assert lit.bit_count() > 60, portrait.look.animation.name
            assert lit >> 128 * 64 == 0
            for x, y, (width, height, pinch, *_) in frame.blobs[:2]:
                assert width // 2 <= x <= 128 * 256 - width // 2
                assert 0 < y < 64 * 256
                assert pinch < height / 2


@pytest.mark.parametrize("mode", LIBRARY.modes)
def test_merge_merges_in_every_style_and_parts_only_once_the_waist_has_gone(mode):
    waisted = 0
    for frame, _ in Studio(SHELF, mode).scene("merge").loop():
        if frame.blobs[0][2][2] > 256:
            waisted += 1
            assert frame.blobs[0][:2] == frame.blobs[1][:2]
            left, _, width, _ = box(islands(pixels(frame))[0])
            assert left < 50 < 78 < left + width
    assert waisted > 10
