"""The geometry of the eyes, in pixels."""

from collections import Counter

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from mochiface.core.face.layout import Layout, Offsets
from mochiface.core.model.poses import POSE_FIELDS, STOCK_STYLE, STYLE_FIELDS, pack
from mochiface.export.portraits import Studio
from mochiface.packs.library import load_packs
from tests.driving import box, islands, pixels

SHELF = load_packs()
MODES = list(SHELF.library.modes)


def eyes(mode="mochi", **pose):
    return pixels(Studio(SHELF, mode).pose(pose).still())


def heights(points):
    return [count for _, count in sorted(Counter(x for x, _ in points).items())]


def test_the_default_eyes_are_circles_at_their_centres():
    left, right = islands(eyes())
    assert (box(left), box(right)) == ((25, 11, 30, 30), (73, 11, 30, 30))
    square = [(x, y) for x in range(128) for y in range(64)]
    assert left == {(x, y) for x, y in square if (x - 39.5) ** 2 + (y - 25.5) ** 2 <= 225}


@settings(max_examples=150)
@given(st.integers(1, 46), st.integers(1, 52))
def test_an_eye_is_exactly_as_asked_and_mirror_symmetric(width, height):
    both = eyes(width=width, height=height)
    eye = {point for point in both if point[0] < 64}
    left, top, *size = box(eye)
    assert size == [width, height]
    assert eye == {(2 * left + width - 1 - x, y) for x, y in eye}
    assert eye == {(x, 2 * top + height - 1 - y) for x, y in eye}
    assert both == {(127 - x, y) for x, y in both}


def test_gaze_and_spread_move_the_eyes_by_their_own_amounts():
    left, right = islands(eyes(x=5, y=-3, spread=4))
    assert (box(left)[:2], box(right)[:2]) == ((26, 8), (82, 8))


@pytest.mark.parametrize("mode", MODES)
def test_the_eyes_are_apart_at_rest_and_meet_at_minus_nine_in_every_style(mode):
    assert len(islands(eyes(mode, pupil=0))) == 2
    assert len(islands(eyes(mode, pupil=0, spread=-9))) == 1


def test_default_eyes_do_not_meet_sooner():
    assert len(islands(eyes(spread=-8))) == 2


@settings(max_examples=200)
@given(st.integers(16, 120), st.integers(10, 50), st.integers(1, 64))
def test_a_waist_is_smooth_flush_and_never_cut_through(width, height, pinch):
    shape = eyes(width=width, height=height, pinch=pinch, spread=-24)
    columns = heights(shape)
    assert (len(islands(shape)), box(shape)[2:]) == (1, (width, height))
    assert columns == columns[::-1]
    half = columns[: (width + 1) // 2]
    crest = half.index(height)
    assert half[: crest + 1] == sorted(half[: crest + 1])
    assert half[crest:] == sorted(half[crest:], reverse=True)
    triples = zip(columns, columns[1:], columns[2:], strict=False)
    assert not any(before > here < after for before, here, after in triples)


def test_a_waist_is_as_deep_as_asked_and_leaves_the_caps_round():
    plain, pinched = (heights(eyes(width=80, pinch=p, spread=-24)) for p in (0, 8))
    assert (pinched[40], pinched[:15]) == (14, plain[:15])


@pytest.mark.parametrize("turn", [-1, 1])
def test_a_turn_slides_the_pair_and_slims_the_distant_eye(turn):
    near, far = (box(eye) for eye in islands(eyes(turn=turn)))
    assert far[2] < 20 < near[2] == 30
    assert (far[0] - near[0]) * turn > 0
    left, _, width, _ = box(eyes(turn=turn))
    assert (left + width / 2 - 64) * turn > 5


def test_squash_counter_scales():
    (*_, wide, flat), (*_, thin, tall) = (box(islands(eyes(squash=s))[0]) for s in (1, -1))
    assert wide > 30 > flat
    assert tall > 30 > thin


def test_brows_follow_vertical_gaze_at_half_weight():
    def tops(gaze_y):
        offsets = Offsets()
        offsets.gaze_y = gaze_y * 256
        layout = Layout(pack(POSE_FIELDS, {"brows": 1}), STOCK_STYLE, offsets)
        return layout.blobs[0][1] / 256, layout.blobs[2][1] / 256

    assert [moved - rest for moved, rest in zip(tops(6), tops(0), strict=True)] == [6, 3]


def within(fields):
    return st.fixed_dictionaries({}, optional={f[0]: st.floats(f[2], f[3]) for f in fields})


@settings(max_examples=300)
@example({"width": 64, "size_left": 2, "spread": -10, "turn": 1}, {}, 0)
@given(within(POSE_FIELDS), within(STYLE_FIELDS), st.integers(0, 256))
def test_whatever_is_composed_stays_on_screen_with_its_pinch_clamped(pose, style, blink):
    offsets = Offsets()
    offsets.blink = blink
    layout = Layout(pack(POSE_FIELDS, pose | {"brows": 0}), pack(STYLE_FIELDS, style), offsets)
    for x, y, (width, height, pinch, *_, lid, _, _, cheek, _, _, _) in layout.blobs:
        assert 0 <= pinch < height / 2
        assert -2 <= x - width / 2 <= x + width / 2 <= 128 * 256 + 2
        assert y - height / 2 + lid >= -2
        assert y + height / 2 - cheek <= 64 * 256 + 2
