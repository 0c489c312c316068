"""No mark leaves the screen or crosses a brow."""

from dataclasses import replace
from itertools import product

import pytest

from mochiface.core.face.face import Face
from mochiface.core.face.mark_bounds import kept_clear
from mochiface.core.face.sprites import origin, sprite_columns, stamp_key
from mochiface.core.model.frames import Frame
from mochiface.core.model.numbers import NEVER, ONE
from mochiface.core.model.poses import STYLE_FIELDS, pack
from mochiface.export.portraits import Studio
from mochiface.packs.library import load_packs
from tests.driving import bits

PACKS = load_packs()
LIBRARY = PACKS.library
GAZES = [(0, 0), *product((-ONE, ONE), repeat=2)]
STYLES = [
    {"scale_x": 1.6, "scale_y": 1.6, "spacing": 16},
    {"scale_x": 0.5, "scale_y": 0.5, "spacing": -12, "angle": 30},
]
LIT = {}


def is_on_screen(stamp):
    key = stamp_key(stamp, 8)
    x, y = origin(stamp[0], stamp[1], key, 8)
    if key not in LIT:
        columns, _, left, top, _ = sprite_columns(key, 1000)
        xs = [left + at for at, column in enumerate(columns) if column]
        ys = [top + n - 1 for c in columns if c for n in (c.bit_length(), (c & -c).bit_length())]
        LIT[key] = xs and (min(xs), min(ys), max(xs), max(ys))
    left, top, right, bottom = LIT[key] or (0, 0, 0, 0)
    return x + left >= 0 and y + top >= 0 and x + right < 128 and y + bottom < 64


def check(studio, mode, expect_marks):
    for name in [*LIBRARY.expressions, *LIBRARY.scenes, "done", "waiting", "failed"]:
        portrait = (studio.expression if name in LIBRARY.expressions else studio.scene)(name)
        for gaze in GAZES:
            face = Face(portrait.look, mode, LIBRARY, 0, alive=False)
            face.look_at(*gaze, -1000, NEVER)
            for at_ms in (130, 760, 1420):
                frame = face.frame(at_ms)
                marks = [stamp for stamp in frame.stamps if not stamp[2].is_spot]
                assert all(map(is_on_screen, marks)), (name, gaze)
                brows = [b for b in frame.blobs[frame.eyes[0] :] if b[1] < frame.blobs[0][1]]
                if frame.eyes[0] and marks and brows:
                    drawn = bits(Frame((), marks, frame.palette))
                    assert not drawn & bits(Frame(brows, (), frame.palette)), (name, gaze)
                if expect_marks and gaze == (0, 0) and portrait.look.animation.is_face:
                    assert {m.glyph for m in mode.marks} <= {s[2] for s in marks}, name


@pytest.mark.parametrize("mode", LIBRARY.modes)
def test_in_every_mode_and_gaze(mode):
    check(Studio(PACKS, mode), LIBRARY.modes[mode], expect_marks=True)


@pytest.mark.parametrize(("mode", "style"), list(product(["cat", "astromech"], STYLES)))
def test_in_extreme_eye_styles(mode, style):
    styled = replace(LIBRARY.modes[mode], style=pack(STYLE_FIELDS, style), gaze_room=None)
    check(Studio(PACKS, mode), styled, expect_marks=False)


def test_a_mark_that_fits_stays_put_and_one_larger_than_the_screen_shrinks():
    heart = LIBRARY.glyphs["heart"]
    assert kept_clear(heart, 9000, 7000, -ONE, 40, []) == (9000, 7000, heart, -ONE, ONE, 40)
    assert is_on_screen(kept_clear(heart, 0, 0, 6 * ONE, 0, []))
