import io
import random
import struct

import pytest
from PIL import Image, ImageDraw, ImageSequence

from mochiface.core.model.errors import MochifaceError
from mochiface.paint.films import Reel, read_film

COLORS = {"r": (255, 0, 0, 255), "g": (0, 255, 0, 255), "b": (0, 0, 255, 255), ".": (0, 0, 0, 0)}


def gif(path, width, cels, height=1):
    """A GIF of one-row cels, each `(x, pixels, disposal)` and with a palette of its own."""
    data = struct.pack("<6sHHxxx", b"GIF89a", width, height)
    for x, pixels, disposal in cels:
        data += struct.pack("<3sBHBx", b"!\xf9\x04", disposal << 2 | ("." in pixels), 0, 3)
        data += struct.pack("<cHHHHB", b",", x, 0, len(pixels), 1, 0x81)
        data += bytes([255, 0, 0, 0, 255, 0, 0, 0, 255, 255, 0, 255])
        # With a code size of 7, each code is one byte: clear, the pixels, and end.
        codes = bytes([128, *("rgb.".index(pixel) for pixel in pixels), 129])
        data += bytes([7, len(codes)]) + codes + b"\0"
    path.write_bytes(data + b";")
    return path


def row(picture):
    names = {color: name for name, color in COLORS.items()}
    pixels = (picture.getpixel((x, 0)) for x in range(picture.width))
    return "".join(names[pixel] if pixel[3] else "." for pixel in pixels)


def moving_dot(path, count=6, background=(0, 0, 0, 0), **options):
    pages = [Image.new("RGBA", (40, 20), background) for _ in range(count)]
    for index, page in enumerate(pages):
        ImageDraw.Draw(page).ellipse((4 * index, 4, 4 * index + 9, 13), (40 * index, 200, 0, 255))
    pages[0].save(path, save_all=True, append_images=pages[1:], **options)
    return pages


def on_grey(picture):
    return Image.alpha_composite(Image.new("RGBA", picture.size, "grey"), picture).tobytes()


def test_every_gif_disposal_composites_as_specified_in_any_order_of_play(tmp_path):
    chance = random.Random(3)
    for _ in range(60):
        cels, expected, screen = [], [], "...."
        for _ in range(8):
            x = chance.choice([0, 0, 1, 2])
            pixels = "".join(chance.choices("rgb.", k=chance.choice([1, 2, 4 - x])))
            disposal = chance.randrange(4)
            cels.append((x, pixels, disposal))
            drawn = (screen[x + i] if pixel == "." else pixel for i, pixel in enumerate(pixels))
            shown = screen[:x] + "".join(drawn) + screen[x + len(pixels) :]
            expected.append(shown)
            cleared = shown[:x] + "." * len(pixels) + shown[x + len(pixels) :]
            screen = (shown, shown, cleared, screen)[disposal]
        reel = Reel(gif(tmp_path / "a.gif", 4, cels))
        for index in [*range(8), *chance.choices(range(8), k=8)]:
            assert row(reel.picture(index)) == expected[index], cels


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("a.gif", {"disposal": 2}),
        ("a.gif", {"background": (9, 9, 9, 255)}),
        ("a.png", {}),
        ("a.png", {"disposal": 1, "blend": 1}),
        ("a.png", {"disposal": 2, "blend": 0}),
        ("a.webp", {"lossless": True}),
        ("a.webp", {"lossless": True, "background": (9, 9, 9, 255), "minimize_size": True}),
    ],
)
def test_each_format_gives_back_its_pictures_and_timing(tmp_path, name, options):
    pages = moving_dot(tmp_path / name, duration=[20, 30, 40, 500, 60, 70], **options)
    assert read_film(tmp_path / name).ends_ms == (20, 50, 90, 590, 650, 720)
    reel = Reel(tmp_path / name)
    for index in (0, 1, 2, 5, 3, 4, 0):
        assert on_grey(reel.picture(index)) == on_grey(pages[index])


def test_a_lossy_webp_with_transparency_matches_pillow(tmp_path):
    moving_dot(tmp_path / "a.webp", duration=50, quality=60)
    reel = Reel(tmp_path / "a.webp")
    with Image.open(tmp_path / "a.webp") as whole:
        for index, page in enumerate(ImageSequence.Iterator(whole)):
            assert on_grey(reel.picture(index)) == on_grey(page.convert("RGBA"))


def test_the_poster_of_an_apng_is_not_played(tmp_path):
    pages = moving_dot(tmp_path / "a.png", default_image=True, duration=50)
    assert len(read_film(tmp_path / "a.png").ends_ms) == 5
    assert on_grey(Reel(tmp_path / "a.png").picture(0)) == on_grey(pages[1])


def test_zero_delays_play_at_a_browsers_pace(tmp_path):
    assert read_film(gif(tmp_path / "a.gif", 1, [(0, "r", 0)] * 3)).ends_ms == (100, 200, 300)


@pytest.mark.parametrize(
    ("mode", "white", "kind"),
    [("1", 1, "PNG"), ("LA", (255, 255), "PNG"), ("RGB", "white", "WEBP"), ("L", 255, "JPEG")],
)
def test_a_still_is_one_picture_whatever_its_suffix(tmp_path, mode, white, kind):
    Image.new(mode, (8, 8), white).save(tmp_path / "a.gif", kind)
    assert len(read_film(tmp_path / "a.gif").ends_ms) == 1
    assert Reel(tmp_path / "a.gif").picture(0).getpixel((4, 4)) == (255, 255, 255, 255)


def test_sixteen_bit_grey_is_scaled_not_clipped(tmp_path):
    Image.new("I;16", (8, 8), 100 * 257).save(tmp_path / "a.png")
    assert Reel(tmp_path / "a.png").picture(0).getpixel((0, 0)) == (100, 100, 100, 255)


def test_the_limits_are_inclusive_and_named(tmp_path):
    dot = [(0, "r", 0)]
    assert len(read_film(gif(tmp_path / "a.gif", 2048, dot * 2000)).ends_ms) == 2000
    with pytest.raises(MochifaceError, match=r"a\.gif.*2,000 frames"):
        read_film(gif(tmp_path / "a.gif", 1, dot * 2001))
    with pytest.raises(MochifaceError, match="2,048 px"):
        read_film(gif(tmp_path / "a.gif", 1, dot, height=2049))
    with pytest.raises(MochifaceError, match="2,048 px"):
        read_film(gif(tmp_path / "a.gif", 1, [*dot, (60_000, "r", 0)]))
    for name in ("a.png", "a.webp"):
        Image.new("L", (2049, 1)).save(tmp_path / name)
        with pytest.raises(MochifaceError, match="2,048 px"):
            read_film(tmp_path / name)


def test_a_missing_file_a_folder_and_a_text_are_refused(tmp_path):
    (tmp_path / "text.gif").write_text("<html>Not found</html>")
    for path, reason in [("no.gif", "no such file"), (".", "not a file"), ("text.gif", "damaged")]:
        with pytest.raises(MochifaceError, match=reason):
            read_film(tmp_path / path)


@pytest.mark.parametrize("kind", ["GIF", "PNG", "WEBP"])
def test_a_damaged_file_plays_or_is_refused_but_never_crashes(tmp_path, kind):
    whole = io.BytesIO()
    moving_dot(whole, format=kind)
    chance, path, refused = random.Random(4), tmp_path / "a", 0
    for _ in range(300):
        data = bytearray(whole.getvalue())
        data[chance.randrange(len(data))] = chance.randrange(256)
        path.write_bytes(data[: chance.choice([None, None, chance.randrange(len(data))])])
        try:
            reel = Reel(path)
            for index in range(len(reel.cels)):
                assert reel.picture(index).size == reel.size
        except MochifaceError:
            refused += 1
    assert 50 < refused < 300
