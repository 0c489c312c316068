import subprocess
import sys

import numpy as np
import pytest
from PIL import Image, ImageDraw

from mochiface.core.face.mono import MonoPainter
from mochiface.core.model.errors import MochifaceError
from mochiface.core.model.frames import CUT, ROUND, Frame, Glyph, Palette, Part
from mochiface.core.model.numbers import ONE
from mochiface.paint.films import read_film
from mochiface.paint.images import BitPainter, Painter

EYE = 30 * ONE, 20 * ONE, (30 * ONE, 20 * ONE, 0, 0, 0, 0, 0, 0, 0, 0, ROUND, 0)
FACE = Frame([EYE], [], Palette())


def eyes(path, ink="white", background="black", glint=None):
    picture = Image.new("RGBA", (256, 256), background)
    draw = ImageDraw.Draw(picture)
    for x in (40, 152):
        draw.rectangle((x, 64, x + 63, 127), ink)
        if glint:
            draw.rectangle((x + 8, 72, x + 19, 83), glint)
    picture.save(path)
    return read_film(path)


def showing(film, index=0, stamps=(), palette=None):
    return Frame([], stamps, palette or Palette(), (film, index))


def bits_of(image):
    return sum(1 << int(x) * image.height + int(y) for y, x in np.argwhere(np.asarray(image)))


@pytest.mark.parametrize("height", [64, 32])
def test_an_oled_sized_image_has_the_core_painters_bits(height):
    image = Painter((128, height)).image(FACE)
    assert (image.mode, image.size) == ("1", (128, height))
    assert bits_of(image) == BitPainter(height).paint(FACE) == MonoPainter(height).paint(FACE) > 0


def test_other_one_bit_sizes_are_drawn_at_that_size_whatever_the_colours():
    dark = Frame([EYE], [], Palette(eye=0x000010, background=0xFFFFFF, glow=ONE), brightness=9)
    image = Painter((256, 200)).image(dark)
    assert (image.mode, image.getbbox()) == ("1", (30, 56, 90, 96))
    doubled = Painter().image(dark).resize((256, 128))
    assert image.crop((0, 36, 256, 164)).tobytes() != doubled.tobytes()


@pytest.mark.parametrize("size", [(15, 64), (128, 4097), (0, 0), (-128, 64), (128.5, 64)])
def test_an_absurd_size_is_refused(size):
    with pytest.raises(MochifaceError, match="16 to 4096"):
        Painter(size, color=True)


def test_the_one_bit_path_does_not_import_numpy(tmp_path):
    eyes(tmp_path / "a.png")
    script = """if True:
        import pathlib, sys
        from mochiface.core.model.frames import Frame, Palette
        from mochiface.paint.films import read_film
        from mochiface.paint.images import Painter
        picture = read_film(pathlib.Path(sys.argv[1])), 0
        print(Painter().image(Frame([], [], Palette(), picture)).getbbox(), "numpy" in sys.modules)
    """
    printed = subprocess.check_output([sys.executable, "-c", script, tmp_path / "a.png"], text=True)
    assert printed == "(42, 16, 86, 32) False\n"


@pytest.mark.parametrize(
    ("ink", "background", "glint"),
    [
        ("white", "black", None),
        ("#000060", "black", None),
        ("#000060", "black", "white"),
        ("red", "black", None),
        ("black", "white", None),
        ("cyan", "navy", None),
        ("yellow", (255, 255, 255, 0), None),
        ("black", (0, 0, 0, 0), None),
    ],
)
def test_the_eyes_light_up_in_one_bit_and_the_background_does_not(tmp_path, ink, background, glint):
    expected = Image.new("1", (128, 64))
    for x in (42, 70):
        expected.paste(1, (x, 16, x + 16, 32))
    frame = showing(eyes(tmp_path / "a.png", ink, background, glint))
    assert bits_of(Painter().image(frame)) == BitPainter().paint(frame) == bits_of(expected)


def test_a_picture_is_fitted_to_the_screen_on_the_themes_background(tmp_path):
    film = eyes(tmp_path / "a.png", "red", (0, 0, 0, 0))
    frame = showing(film, palette=Palette(background=0x0000FF))
    drawn = np.asarray(Painter((128, 200), color=True).image(frame))
    ys, xs = np.nonzero(drawn[..., 0] > 127)
    assert (xs.min(), ys.min(), xs.max(), ys.max()) == (20, 68, 107, 99)
    assert drawn[0, 0].tolist() == drawn[100, 2].tolist() == [0, 0, 255]


@pytest.mark.parametrize(("size", "color"), [((128, 64), 0), ((256, 128), 0), ((128, 64), 1)])
def test_stamps_are_drawn_over_a_picture(tmp_path, size, color):
    film, zoom = eyes(tmp_path / "a.png"), size[0] // 128
    dots = [
        Part(points=[50 * ONE, 24 * ONE], pen=6 * ONE, ink=CUT),
        Part(points=[10 * ONE, 50 * ONE], pen=6 * ONE),
    ]
    frame = showing(film, stamps=[(0, 0, Glyph(parts=dots), ONE, ONE, 0)])
    image = Painter(size, color=color).image(frame).convert("L")
    lit = [image.getpixel((x * zoom, y * zoom)) > 127 for x, y in [(50, 24), (78, 24), (10, 50)]]
    assert lit == [False, True, True]


def test_a_live_painter_catches_up_with_a_leap_in_steps_and_others_are_exact(tmp_path):
    pages = [Image.new("L", (128, 64)) for _ in range(700)]
    for index, page in enumerate(pages):
        page.putpixel((index % 128, index // 128 + 9), 255)
    pages[0].save(tmp_path / "a.gif", save_all=True, append_images=pages[1:])
    last = showing(read_film(tmp_path / "a.gif"), 699)
    assert Painter().image(last).getbbox() == (59, 14, 60, 15)
    live = Painter(live=True)
    seen = [live.image(last).getbbox() for _ in range(6)]
    assert seen[0] != seen[1] != seen[-1] == (59, 14, 60, 15)


def test_a_file_that_goes_bad_leaves_the_last_picture_and_one_warning(tmp_path, caplog):
    good, bad = eyes(tmp_path / "a.png"), eyes(tmp_path / "b.png", "red")
    painter = Painter(color=True)
    shown = painter.image(showing(good)).tobytes()
    (tmp_path / "b.png").unlink()
    assert [painter.image(showing(bad)).tobytes() for _ in range(2)] == [shown, shown]
    assert caplog.text.count("b.png") == 1
