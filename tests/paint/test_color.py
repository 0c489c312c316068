import math
import random

import numpy as np
import pytest
from PIL import Image

from mochiface.core.model.frames import ACCENT, CUT, EYE, ROUND, Frame, Glyph, Palette, Part
from mochiface.core.model.numbers import ONE, fixed
from mochiface.export.portraits import Studio
from mochiface.paint.cache import ByteCache
from mochiface.paint.color import ColorPainter
from mochiface.paint.films import read_film
from mochiface.paint.images import Painter

PLAIN = Palette(eye=0xFFFFFF, glow=0)
LENGTHS = ("pinch", "bend", "slope", "lid", "lid_slope", "lid_curve", "cheek", "cheek_curve")


def blob(x=64, y=32, width=34, height=34, corners=ROUND, angle=0, **more):
    lengths = [fixed(value) for value in (width, height, *(more.get(name, 0) for name in LENGTHS))]
    return fixed(x), fixed(y), (*lengths, corners, angle)


def random_blob(chance):
    def sometimes(low, high):
        return chance.randint(low, high) if chance.random() < 0.35 else 0

    height = 2 * chance.randint(7, 19)
    return blob(
        chance.randint(0, 128),
        chance.randint(10, 54),
        2 * chance.randint(7, 24),
        height,
        tuple(chance.randint(0, ONE) for _ in range(4)) if chance.random() < 0.5 else ROUND,
        sometimes(-200, 200),
        pinch=sometimes(0, height // 4),
        bend=sometimes(-8, 8),
        slope=sometimes(-5, 5),
        lid=sometimes(0, height // 4),
        lid_slope=sometimes(-3, 3),
        lid_curve=sometimes(-2, 3),
        cheek=sometimes(0, height // 4),
        cheek_curve=sometimes(-2, 4),
    )


def square(half, ink=EYE):
    return Part(points=[v * half * ONE for v in (-1, -1, 1, -1, 1, 1, -1, 1)], ink=ink)


def stamp(*parts, x=64, y=32, scale_x=ONE, scale_y=ONE, angle=0, is_text=False):
    return fixed(x), fixed(y), Glyph(parts=parts, is_text=is_text), scale_x, scale_y, angle


def levels(blobs, stamps=(), size=(512, 256), palette=PLAIN, **more):
    image = ColorPainter(size).paint(Frame(blobs, stamps, palette, **more))
    return np.asarray(image)[..., 2].astype(int)


def grown(lit, steps):
    for _ in range(steps):
        wide = np.pad(lit, 1)
        lit = np.any([wide[y : y + 64, x : x + 128] for x in range(3) for y in range(3)], axis=0)
    return lit


@pytest.mark.parametrize("size", [(128, 32), (240, 240), (135, 241), (768, 384), (1920, 1080)])
def test_a_circle_is_centred_true_to_size_and_smooth_within_a_pixel(size):
    drawn = levels([blob()], size=size)
    radius = 17 * min(size[0] / 128, size[1] / 64)
    ys, xs = np.indices(drawn.shape)
    beyond = np.hypot(xs + 0.5 - size[0] / 2, ys + 0.5 - size[1] / 2) - radius
    assert np.abs(drawn - 255 * np.clip(0.5 - beyond, 0, 1)).max() <= 2


def test_the_colour_and_one_bit_painters_agree_on_random_blobs():
    chance = random.Random(1)
    color, mono = ColorPainter((128, 64)), Painter()
    for _ in range(400):
        frame = Frame([random_blob(chance)], [], PLAIN)
        smooth = np.asarray(color.paint(frame))[..., 0] > 127
        bits = np.asarray(mono.image(frame))
        assert not (smooth & ~grown(bits, 1))[:, 2:-2].any(), frame.blobs
        # Only the colour painter rounds off the tips that a lid or a cheek leaves.
        assert not (bits & ~grown(smooth, 3))[:, 3:-3].any(), frame.blobs
        assert (smooth ^ bits).sum() <= 0.1 * bits.sum() + 12, frame.blobs


@pytest.mark.parametrize(("width", "height", "bend"), [(30, 8, 9), (14, 3, -3)])
def test_a_thin_bent_blob_has_an_edge_one_pixel_wide_all_round(width, height, bend):
    shape = [blob(width=width, height=height, bend=bend)]
    drawn = levels(shape, size=(256, 128))
    exact = levels(shape, size=(2048, 1024)).reshape(128, 8, 256, 8).mean(axis=(1, 3))
    assert np.abs(drawn - exact).max() < 50
    assert np.array_equal(drawn > 127, drawn[:, ::-1] > 127)


def test_the_corner_where_a_lid_meets_the_outline_is_rounded():
    drawn = levels([blob(corners=(0, 0, 0, 0), lid=17)])
    assert drawn[128, 256] == 255
    assert drawn[127, 256] == 0
    assert drawn[130, 190] == 0
    assert drawn[193, 190] == 255


def test_a_shut_or_empty_blob_draws_nothing():
    assert not levels([blob(lid=20, cheek=20), blob(width=0), blob(height=0)]).any()


@pytest.mark.parametrize("size", [(128, 64), (240, 240), (768, 384)])
@pytest.mark.parametrize("apart", [0, 20, 33, 34])
def test_overlapping_eyes_look_like_one_shape_glow_and_all(size, apart):
    box = {"corners": (0, 0, 0, 0), "height": 30}
    pair = [blob(64 - apart / 2, **box), blob(64 + apart / 2, **box)]
    merged = levels(pair, size=size, palette=Palette())
    single = levels([blob(width=34 + apart, **box)], size=size, palette=Palette())
    middle = np.s_[:, size[0] // 2 - 6 : size[0] // 2 + 6]
    difference = np.abs(merged - single)[middle]
    assert difference[size[1] // 2].max() == 0
    assert np.percentile(difference, 98) <= 4


def test_the_glow_fades_to_nothing_smoothly_and_grows_with_the_setting():
    def beside(glow):
        row = levels([blob()], size=(1024, 512), palette=Palette(glow=glow))[256]
        return row[512 + 17 * 8 + 1 :]

    assert not beside(0).any()
    steps = np.diff(beside(ONE // 2))
    assert np.abs(np.diff(steps)).max() <= 1
    assert steps[steps < 0][-1] == -1
    assert steps.max() == 0
    assert beside(ONE // 2)[-1] == 0
    assert beside(ONE)[0] > 1.8 * beside(ONE // 2)[0] > 70


def test_inks_cover_each_other_in_order_and_cut_restores_the_background():
    palette = Palette(eye=0x102030, accent=0x405060, background=0x010203)
    rings = stamp(square(12, ACCENT), square(9, 0xFF0000), square(6, CUT), square(3, EYE))
    image = ColorPainter((128, 64)).paint(Frame([blob()], [rings], palette))
    assert [image.getpixel((x, 32)) for x in (64, 68, 71, 74, 78, 120)] == [
        (16, 32, 48),
        (1, 2, 3),
        (255, 0, 0),
        (64, 80, 96),
        (16, 32, 48),
        (1, 2, 3),
    ]


def test_a_cut_takes_away_shapes_and_casts_no_shadow_on_the_glow():
    whole = levels([blob()], palette=Palette())
    bitten = levels([blob()], [stamp(square(4, CUT), x=81)], palette=Palette())
    rim = 4 * 81
    assert not bitten[128, rim - 16 : rim].any()
    assert bitten[128, rim] > 0
    assert np.array_equal(bitten[:, rim:], whole[:, rim:])


@pytest.mark.parametrize(
    ("pose", "x", "y", "radius"),
    [
        ({}, 74, 32, 2),
        ({"scale_x": -ONE}, 54, 32, 2),
        ({"angle": 256}, 64, 42, 2),
        ({"scale_x": 2 * ONE, "angle": -256}, 64, 12, 3),
    ],
)
def test_a_stamp_is_scaled_mirrored_and_turned_clockwise(pose, x, y, radius):
    drawn = levels([], [stamp(Part(points=[10 * ONE, 0], pen=4 * ONE), **pose)]) / 255
    ys, xs = np.indices(drawn.shape) + 0.5
    assert np.average(xs, weights=drawn) == pytest.approx(4 * x, abs=0.2)
    assert np.average(ys, weights=drawn) == pytest.approx(4 * y, abs=0.2)
    assert drawn.sum() == pytest.approx(math.pi * (4 * radius) ** 2, rel=0.03)


def test_text_keeps_one_pixel_to_the_unit_on_a_small_screen():
    assert (levels([], [stamp(square(5), is_text=True)], size=(128, 32)) > 127).sum() == 100
    assert (levels([], [stamp(square(4))], size=(128, 32)) > 127).sum() == 16


def test_brightness_dims_everything_and_lift_moves_shapes_down():
    palette = Palette(eye=0xC8C8C8, background=0x282828, glow=0)
    dim = levels([blob()], palette=palette, brightness=ONE // 2)
    assert (dim.min(), dim.max()) == (20, 100)
    shapes = [blob(40)], [stamp(square(5), x=100)]
    assert np.array_equal(levels(*shapes, lift=ONE // 2), np.roll(levels(*shapes), 2, axis=0))


def test_the_whole_design_space_fits_inside_a_round_screen():
    everything = Frame([blob(width=128, height=64, corners=(0, 0, 0, 0))], [], PLAIN)
    drawn = np.asarray(ColorPainter((240, 240), round_screen=True).paint(everything))[..., 0]
    ys, xs = np.nonzero(drawn > 127)
    assert 118 < np.hypot(xs - 119.5, ys - 119.5).max() <= 120


@pytest.mark.parametrize("size", [(128, 32), (240, 240), (321, 170)])
def test_update_always_equals_paint_and_names_every_changed_pixel(size, tmp_path):
    pages = [Image.new("RGB", (8, 8), color) for color in ("red", "blue")]
    pages[0].save(tmp_path / "film.gif", save_all=True, append_images=pages[1:])
    film = read_film(tmp_path / "film.gif")
    chance = random.Random(2)
    marks = [stamp(square(6, ink), x=60 + i) for i, ink in enumerate((CUT, ACCENT, 0xFF00FF))]
    choices = {
        "blobs": lambda: [*look["blobs"][-2:], random_blob(chance)][chance.randint(0, 1) :],
        "stamps": lambda: chance.choices(marks, k=chance.randint(0, 3)),
        "palette": lambda: chance.choice([PLAIN, Palette(), Palette(background=0x203040)]),
        "picture": lambda: chance.choice([None, None, (film, 0), (film, 1)]),
        "brightness": lambda: chance.choice([ONE, ONE, 90, 0]),
        "lift": lambda: chance.randint(-128, 128),
    }
    look = {"blobs": [], "stamps": [], "palette": Palette()}
    painter, fresh = ColorPainter(size), ColorPainter(size)
    screen = Image.new("RGB", size)
    for field in chance.choices(list(choices), [5, 5, 1, 1, 1, 2], k=250):
        look[field] = choices[field]()
        before = screen.tobytes()
        boxes = painter.update(Frame(**look))
        for box in boxes:
            assert 0 <= box[0] < box[2] <= size[0]
            assert 0 <= box[1] < box[3] <= size[1]
            screen.paste(painter.canvas.crop(box), box)
        assert screen.tobytes() == painter.canvas.tobytes() == fresh.paint(Frame(**look)).tobytes()
        assert bool(boxes) == (screen.tobytes() != before)


def test_both_painters_draw_every_built_in_expression_in_the_same_place(packs):
    color, mono = Painter((128, 65)), Painter()
    for name in packs.library.expressions:
        frame = Studio(packs, "mochi").expression(name).still(600)
        smooth, bits = np.asarray(color.image(frame))[:64], np.asarray(mono.image(frame))
        assert bits.any(), name
        assert not (smooth & ~grown(bits, 2)).any(), name
        assert not (bits & ~grown(smooth, 3)).any(), name


def test_a_moving_mouth_sends_only_the_mouth():
    painter = ColorPainter((240, 240))
    eyes = [blob(42, 20), blob(86, 20)]
    painter.update(Frame([*eyes, blob(64, 56, 14, 3)], [], Palette()))
    ((left, top, right, bottom),) = painter.update(
        Frame([*eyes, blob(64, 56, 14, 6)], [], Palette())
    )
    assert (right - left) * (bottom - top) < 2500


def test_a_painted_image_is_the_callers_to_keep():
    painter = ColorPainter((128, 64))
    first = painter.paint(Frame([blob()], [], PLAIN))
    kept = first.tobytes()
    painter.paint(Frame([blob(20)], [], PLAIN))
    painter.update(Frame([blob(20)], [], PLAIN))
    assert first.tobytes() == kept


def test_the_cache_forgets_what_was_used_longest_ago_to_stay_within_its_bytes():
    cache = ByteCache(100_000)
    for key in range(50):
        cache.put(key, str(key), 20_000)
        assert cache.get(0) == "0"
        assert cache.used_bytes <= 100_000
    assert [key for key in range(50) if cache.get(key)] == [0, 47, 48, 49]
