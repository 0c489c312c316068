"""Notes on screens of every shape."""

import math
import subprocess
import sys
from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from mochiface.core.face.lettering import set_text
from mochiface.core.face.note_layout import wrap
from mochiface.core.model.frames import Film, Frame, Palette
from mochiface.paint.color import ColorPainter
from mochiface.paint.images import Painter
from mochiface.testing import Simulation
from tests.driving import Driver, pixels

SCREENS = [
    ((128, 64), False, False),
    ((128, 32), False, False),
    ((128, 128), False, False),
    ((184, 96), True, False),
    ((240, 240), True, False),
    ((240, 240), True, True),
    ((135, 240), True, False),
    ((320, 72), True, False),
]
NOTES = [
    {"text": "4:59 pasta", "icon": "timer", "progress": 0.7},
    {"text": "Backing up the photos from last summer", "progress": 0.4},
    {"text": "Donaudampfschifffahrtsgesellschaftskapitän " * 90, "status": "waiting"},
    {"text": "会議は三時からです。資料を持ってきてください。", "status": "working"},
    {"icon": "sun"},
]
PAINTERS = [Painter((128, 64)), Painter((128, 32)), Painter((184, 96), color=True)]


def shown(packs, mode="cat", **fields):
    robot = Driver(packs, mode)
    robot.send("show", **fields)
    robot.wait(600)
    return robot.frame()


def lit(painter, frame):
    return np.asarray(painter.image(frame).convert("L")) > 100


def alone(frame, **changes):
    return Frame((), (), frame.palette, note=replace(frame.note, **changes))


@pytest.mark.parametrize(("size", "color", "is_round"), SCREENS)
@pytest.mark.parametrize("fields", NOTES)
@pytest.mark.parametrize("is_swapped", [False, True])
def test_the_face_and_the_note_are_both_whole_and_apart(
    packs, size, color, is_round, fields, is_swapped
):
    painter = Painter(size, color=color, round_screen=is_round)
    frame = shown(packs, **fields)
    note = lit(painter, alone(frame, is_swapped=is_swapped))
    hidden = replace(frame.note, presence=0, is_swapped=is_swapped)
    face = lit(painter, Frame(frame.blobs, frame.stamps, frame.palette, note=hidden))
    assert min(note.sum(), face.sum()) > 60
    assert not (note & face).any()
    if is_round:
        assert max(math.hypot(y - 119.5, x - 119.5) for y, x in np.argwhere(note | face)) < 120


@pytest.mark.parametrize("size", [(16, 16), (16, 400), (400, 16), (1920, 1080)])
@pytest.mark.parametrize("fields", NOTES)
def test_any_size_can_be_drawn(packs, size, fields):
    for is_round in (False, True):
        assert (
            Painter(size, color=True, round_screen=is_round).image(shown(packs, **fields)).getbbox()
        )


@pytest.mark.parametrize("color", [False, True])
def test_each_script_and_case_has_letters_of_its_own(packs, color):
    painter = Painter((128, 64), color=color)
    texts = [*"bBüu@?€жЖλΩ猫犬あ한🍕→", "\U0010fffd"]
    pictures = [painter.image(alone(shown(packs, text=text))) for text in texts]
    assert all(picture.getbbox() for picture in pictures)
    assert all(a != b for a, b in combinations(pictures, 2))


@settings(max_examples=60)
@given(
    st.text(st.characters() | st.sampled_from("W ⸻\u200d猫。-"), max_size=60),
    st.sampled_from(NOTES),
)
def test_any_text_can_be_drawn(packs, text, fields):
    frame = shown(
        packs, **fields | {"text": text.encode(errors="replace").decode(), "icon": "mail"}
    )
    for painter in PAINTERS:
        assert painter.image(alone(frame, read_ms=1000)).getbbox()


def test_text_from_any_keyboard_looks_the_same():
    def picture(text):
        with Simulation() as robot:
            robot.show(text)
            robot.advance(1)
            return robot.image()

    assert picture("Bu\u0308ro \u2764\ufe0f 👍🏽\r\n") == picture("Büro \u2764 👍")


def test_a_mark_keeps_its_capitals_and_draws_other_letters_as_typed(packs):
    def picture(text):
        return pixels(
            Frame((), [(16384, 8192, set_text(text, packs.library), 256, 256, 0)], Palette())
        )

    assert picture("hello") == picture("HELLO")
    assert picture("Büro") not in (picture("B?ro"), picture("BÜRO"), picture("Bäro"))


def test_every_icon_is_different_and_fits_inside_a_ring(packs):
    ring = pixels(alone(shown(packs, progress=1)))
    icons = [
        pixels(alone(shown(packs, icon=name, progress=1))) - ring for name in packs.library.icons
    ]
    assert all(icons)
    assert max(math.hypot(x - 63.5, y - 49.5) for icon in icons for x, y in icon) < 12
    assert len(set(map(frozenset, icons))) >= len(icons) - 3, "dots of several sizes look alike"


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        ("one two three", ["one two", "three"]),
        ("pytest -x tests", ["pytest", "-x tests"]),
        ("a abcdefghijk", ["a", "abcdefgh", "ijk"]),
        ("src/core/notes", ["src/", "core/", "notes"]),
        ("一二三四五六七八。九", ["一二三四五六七", "八。九"]),
    ],
)
def test_lines_break_where_a_reader_expects(text, lines):
    assert wrap(text, 8, lambda letter: 1) == lines


def test_a_panel_that_is_sent_only_changes_ends_up_right(packs):
    robot, painter = Driver(packs), ColorPainter((240, 240))
    for fields in NOTES:
        robot.send("show", id=str(fields)[:50], **fields)
        for frame in robot.frames(700):
            painter.update(frame)
        assert painter.canvas == ColorPainter((240, 240)).paint(frame)


@pytest.mark.parametrize("color", [False, True])
def test_an_image_themes_picture_makes_room_too(packs, tmp_path, color):
    picture = Image.new("RGB", (128, 64))
    picture.paste("white", (8, 4, 120, 60))
    picture.save(tmp_path / "face.png")
    film = Film(source=str(tmp_path / "face.png"), ends_ms=[100])
    note = alone(shown(packs, text="Hello"))
    painter = Painter((128, 64), color=color)
    both = lit(painter, Frame((), (), note.palette, (film, 0), note=note.note))
    assert (both[38:] == lit(painter, note)[38:]).all()
    assert 1800 < both[:38].sum() < 2600


def test_fonts_are_loaded_only_for_a_note():
    program = """
import sys
from mochiface.testing import Simulation
robot = Simulation()
for _ in range(2):
    robot.advance(1)
    robot.image(), robot.image((240, 240), color=True)
    print(any(word in name for name in sys.modules for word in ("font", "note_bits", "paint.text")))
    robot.show("Hello")
print("noto_cjk_sans_jp_regular" in sys.modules)
"""
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert done.stdout.split() == ["False", "True", "False"], done.stderr
