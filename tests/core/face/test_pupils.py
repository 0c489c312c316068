"""Pupils and highlights, in 1-bit and in colour."""

import json
from dataclasses import replace

import numpy as np
import pytest

from mochiface.core.model.frames import Frame
from mochiface.export.portraits import Studio
from mochiface.packs.library import load_packs
from mochiface.paint.images import Painter
from tests.driving import Driver, bits, box, islands, pixels

PUPIL = {"size": 0.4, "color": "#400000"}
LIGHT = {"size": 0.15, "color": "#00ff00"}


@pytest.fixture
def owl(home):
    def make(**eyes):
        (home / "modes/owl").mkdir(parents=True, exist_ok=True)
        (home / "modes/owl/mode.json").write_text(json.dumps({"name": "owl", "eyes": eyes}))
        packs = load_packs(home)
        assert not packs.problems
        return packs

    return make


def holes(frame):
    """What is dark inside the left eye."""
    return pixels(Frame(frame.blobs[:1], (), frame.palette)) - pixels(frame)


def inked(frame, color):
    """Where the left half has that colour, in design pixels from the left eye's centre."""
    image = np.asarray(Painter((512, 256), color=True).image(frame))
    ys, xs = np.nonzero((image[:, : sum(b[0] for b in frame.blobs[:2]) // 128] == color).all(2))
    return xs / 4 - frame.blobs[0][0] / 256, ys / 4 - frame.blobs[0][1] / 256


def looking(packs, x, y, ms=200):
    robot = Driver(packs, "owl")
    robot.send("look_at", x=x, y=y)
    robot.wait(ms)
    return robot.frame()


@pytest.mark.parametrize(("shape", "width"), [("round", 12), ("slit", 4)])
def test_a_pupil_has_its_size_and_shape_on_both_kinds_of_screen(owl, shape, width):
    frame = Studio(owl(pupil=PUPIL | {"shape": shape}), "owl").pose({}).still()
    assert box(holes(frame))[2:] == pytest.approx((width, 12), abs=2)
    assert list(map(np.ptp, inked(frame, (64, 0, 0)))) == pytest.approx([width, 12], abs=1.5)


def test_pupils_lead_the_gaze_and_highlights_stay_with_the_light(owl):
    packs = owl(pupil=PUPIL, highlight=LIGHT)
    left, right, setting_off = looking(packs, -1, 1), looking(packs, 1, -1), looking(packs, 1, 0, 5)
    assert inked(left, (64, 0, 0))[0].mean() < -4 < 4 < inked(right, (64, 0, 0))[0].mean()
    assert setting_off.gaze[0] < 0.1
    assert inked(setting_off, (64, 0, 0))[0].mean() > 4
    lights = [[axis.mean() for axis in inked(frame, (0, 255, 0))] for frame in (left, right)]
    assert lights[0] == pytest.approx(lights[1], abs=0.3)
    assert max(lights[0]) < -4
    assert box(holes(right))[0] - box(holes(left))[0] > 32 + 8


def test_pupils_widen_with_feeling(owl):
    studio = Studio(owl(pupil=PUPIL), "owl")
    areas = [len(holes(studio.expression(n).still())) for n in ("angry", "neutral", "surprised")]
    assert 1.4 * areas[0] < areas[1] < areas[2] / 1.4


def test_lids_cover_them(owl):
    packs = owl(pupil=PUPIL | {"size": 0.7}, highlight=LIGHT | {"size": 0.4})
    for pose in ({"lid": 0.6}, {"cheek": 0.6}, {"shut": 0.6}, {"shut": 1}):
        frame = Studio(packs, "owl").pose(pose).still()
        bare = Frame(frame.blobs, (), replace(frame.palette, spots=(), glow=0))
        full = Frame(frame.blobs, (), replace(frame.palette, glow=0), eyes=frame.eyes)
        eye, drawn = (np.asarray(Painter((256, 128), color=True).image(f)) for f in (bare, full))
        assert not drawn[~eye.any(2)].any()
        assert not bits(frame) & ~bits(bare)
        is_shut = pose == {"shut": 1}
        assert ((eye == drawn).all(), bits(frame) == bits(bare)) == (is_shut, is_shut)


def test_one_bit_shows_a_highlight_with_any_pupil_or_none(owl):
    for pupil in (None, PUPIL, PUPIL | {"shape": "slit"}, PUPIL | {"color": "#ffffff"}):
        with_it, without = (
            bits(Studio(owl(pupil=pupil, highlight=light), "owl").pose({}).still())
            for light in (LIGHT, LIGHT | {"color_only": True})
        )
        assert (with_it ^ without).bit_count() > 8


def test_mochi_is_solid_in_one_bit_and_hal_has_a_lit_core(packs):
    assert not holes(Studio(packs, "mochi").state("idle").still())
    assert len(islands(pixels(Studio(packs, "hal").state("idle").still()))) == 4


def test_an_expression_with_pupils_of_its_own_gets_no_second_pair(owl):
    plain = bits(Studio(owl(), "owl").expression("silly").still())
    assert bits(Studio(owl(pupil=PUPIL), "owl").expression("silly").still()) == plain


def test_pupils_move_aside_for_a_note(owl):
    robot = Driver(owl(pupil=PUPIL), "owl")
    robot.send("show", text="Hi")
    robot.wait(900)
    image = np.asarray(Painter((512, 256), color=True).image(robot.frame()))
    rows = np.nonzero((image == (64, 0, 0)).all(2))[0]
    assert 20 < np.ptp(rows) < 36
    assert rows.max() < 128


def test_a_chosen_eye_colour_beats_the_modes_usual_one(home):
    (home / "themes/amber").mkdir(parents=True)
    (home / "themes/amber/theme.json").write_text('{"eye_color": "#ffb347"}')
    packs = load_packs(home)

    def color(mode, **settings):
        return Driver(packs, mode, **settings).frame().palette.eye

    assert len({color(mode) for mode in packs.library.modes}) == 10
    assert color("cat", theme="glossy") == color("cat")
    assert color("cat", theme="amber") == 0xFFB347
    assert color("cat", theme="amber", eye_color="#123456") == 0x123456
    assert color("hal", eye_color="#123456") == 0xFF2A1F
