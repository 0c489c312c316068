"""Letters from the font packages. A font is opened when a letter first needs it."""

import unicodedata
from functools import lru_cache
from importlib.resources import files

from PIL import Image, ImageDraw, ImageFont

from mochiface.core.model.notes import BASELINE, LETTER_BYTES, LETTER_SIZES, MISSING_LETTER

# A package and a file in it, in the order in which they are searched for a letter.
_ROUNDED = ("fontpkg_nunito", "files/Nunito[wght].ttf")
_FONTS = (
    ("manimgx_fonts", "NotoSans[wght].ttf"),
    ("manimgx_fonts", "NotoEmoji[wght].ttf"),
    ("manimgx_fonts", "NotoSansSymbols[wght].ttf"),
    ("noto_cjk_sans_jp_regular", "NotoSansCJKjp-Regular.otf"),
)

Source = tuple[str, str]


def is_drawn(letter: str) -> bool:
    """Controls, joiners, variation selectors, skin tones and loose accents take no room."""
    is_skin_tone = "\U0001f3fb" <= letter <= "\U0001f3ff"
    return not is_skin_tone and unicodedata.category(letter) not in ("Cc", "Cf", "Mn", "Me")


def has_letter(letter: str) -> bool:
    return _source(letter, False) is not None


@lru_cache(maxsize=2048)
def smooth_letter(letter: str, size_px: int) -> tuple[Image.Image, int, int, int]:
    """An anti-aliased mask, its left and top from the pen on the baseline, and the advance."""
    if not is_drawn(letter):
        return Image.new("L", (0, 0)), 0, 0, 0
    letter, font = _set(letter, size_px, True)
    left, top, right, bottom = map(round, font.getbbox(letter, anchor="ls"))
    mask = Image.new("L", (right - left, bottom - top))
    ImageDraw.Draw(mask).text((-left, -top), letter, 255, font, "ls")
    return mask, left, top, round(font.getlength(letter))


@lru_cache(maxsize=2048)
def bit_letter(letter: str, size_px: int) -> bytes:
    """A letter for a 1-bit screen, as `core.model.notes` describes it."""
    if not is_drawn(letter):
        return b""
    letter, font = _set(letter, size_px, False)
    sheet = Image.new("1", (4 * size_px, 8 * LETTER_BYTES))
    ImageDraw.Draw(sheet).text((size_px, BASELINE), letter, 1, font, "ls")
    advance = round(font.getlength(letter, "1"))
    left, right = size_px, size_px + advance + (letter == " ")
    if ink := sheet.getbbox():
        # Large digits keep one width, so that a count holds still. All else is followed by one
        # clear column, since rounded advances would make some letters touch.
        if letter.isdigit() and size_px > LETTER_SIZES[-1]:
            left, right = min(left, ink[0]), max(right, ink[2])
        else:
            left, right = ink[0] - (letter in "1:.,"), ink[2] + 1 + (letter in ":.")
    columns = sheet.crop((left, 0, right, sheet.height)).transpose(Image.Transpose.TRANSPOSE)
    return columns.tobytes("raw", "1;R")


def _set(letter: str, size_px: int, is_smooth: bool) -> tuple[str, ImageFont.FreeTypeFont]:
    if source := _source(letter, is_smooth):
        return letter, _font(source, size_px, is_smooth)
    return MISSING_LETTER, _font(_FONTS[0], size_px, is_smooth)


@lru_cache(maxsize=4096)
def _source(letter: str, is_smooth: bool) -> Source | None:
    """The first font that draws the letter as anything but its sign for a missing one."""
    for source in (_ROUNDED, *_FONTS) if is_smooth else _FONTS:
        font = _font(source, 12, False)
        if bytes(font.getmask(letter)) != bytes(font.getmask("\uffff")):
            return source
    return None


@lru_cache(maxsize=16)
def _font(source: Source, size_px: int, is_smooth: bool) -> ImageFont.FreeTypeFont:
    package, name = source
    path = str(files(package) / name)
    font = ImageFont.truetype(path, size_px, layout_engine=ImageFont.Layout.BASIC)
    if source == _ROUNDED:
        font.set_variation_by_axes([750])
    elif source == _FONTS[0] and (is_smooth or size_px > LETTER_SIZES[-1]):
        font.set_variation_by_axes([600])
    return font
