"""The face on screens of every shape, and in every shaded theme."""

from itertools import combinations

import numpy as np
import pytest

from mochiface.export.portraits import Studio
from mochiface.packs.library import load_packs
from mochiface.paint.color import ColorPainter
from mochiface.paint.images import Painter
from tests.driving import Driver

PACKS = load_packs()
LIBRARY = PACKS.library
SHADED = [name for name, theme in LIBRARY.themes.items() if theme.shading]


def lit(painter, frame):
    return np.nonzero(np.asarray(painter.image(frame).convert("RGB")).max(2) > 140)


@pytest.mark.parametrize("color", [True, False])
@pytest.mark.parametrize(
    ("size", "is_round"), [((240, 240), True), ((128, 128), False), ((170, 320), False)]
)
def test_every_mode_at_rest_spans_70_percent_of_the_width(size, is_round, color):
    painter = Painter(size, color=color, round_screen=is_round)
    for mode in LIBRARY.modes:
        _, xs = lit(painter, Studio(PACKS, mode).state("idle").still())
        assert np.ptp(xs) + 1 >= 0.7 * size[0], mode


def test_a_wide_screen_is_filled_to_its_height():
    ys, _ = lit(Painter((640, 172), color=True), Studio(PACKS, "mochi").state("idle").still())
    assert np.ptp(ys) > 0.78 * 172


@pytest.mark.parametrize("mode", ["mochi", "astromech", "k9"])
@pytest.mark.parametrize(("size", "is_round"), [((120, 120), True), ((96, 160), False)])
def test_nothing_reaches_the_edge_in_any_look_or_gaze(mode, size, is_round):
    painter, robot = Painter(size, round_screen=is_round), Driver(PACKS, mode)
    robot.send("clock", time="20:08")
    looks = [("express", name) for name in LIBRARY.expressions]
    for index, (event, name) in enumerate(
        looks + [("scene", n) for n in [*LIBRARY.scenes, "clock"]]
    ):
        robot.send(event, name=name)
        robot.send("look_at", x=index % 2 * 2 - 1, y=index % 3 - 1)
        for frame in robot.frames(1000, 330):
            ys, xs = lit(painter, frame)
            if is_round:
                assert np.hypot(xs - 59.5, ys - 59.5).max() < 60, name
            else:
                # Only at the size of the design space itself may a shape touch the edge.
                assert (xs == 0).sum() + (xs == 95).sum() < 16, name


def test_the_size_holds_while_a_mark_pulses():
    painter, portrait = (
        Painter((240, 240), round_screen=True),
        Studio(PACKS, "mochi").state("thinking"),
    )
    left_halves = {
        painter.image(portrait.still(ms)).crop((0, 0, 120, 240)).tobytes() for ms in (0, 300, 900)
    }
    assert len(left_halves) == 1


def test_the_shaded_themes_differ_in_colour_and_are_all_flat_in_one_bit():
    assert len(SHADED) >= 4
    frames = [
        Studio(PACKS, "cat", {"theme": t}).state("idle").still() for t in ["default", *SHADED]
    ]
    images = [np.asarray(Painter((240, 240), color=True).image(f), int) for f in frames]
    for one, other in combinations(images, 2):
        assert (np.abs(one - other).max(2) > 24).sum() > 1500
    assert len({Painter((128, 128)).image(frame).tobytes() for frame in frames}) == 1


@pytest.mark.parametrize("theme", SHADED)
def test_repainting_only_what_changed_gives_the_whole_picture(theme):
    robot, painter = Driver(PACKS, "cat", theme=theme), ColorPainter((173, 141))
    for event, fields in [("wake_word", {}), ("say", {"text": "Hi"}), ("show", {"text": "Hi"})]:
        robot.send(event, **fields)
        for frame in robot.frames(500, 100):
            painter.update(frame)
            assert painter.canvas.tobytes() == painter.paint(frame).tobytes()
