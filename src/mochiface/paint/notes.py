"""Draws a note on a screen of any size, as sprites."""

import cmath
import math
from collections.abc import Callable, Hashable

from PIL import Image, ImageChops, ImageDraw

from mochiface.core.face.note_layout import (
    face_place,
    scrolled,
    share_screen,
)
from mochiface.core.model.frames import CUT, EYE, Glyph, Palette
from mochiface.core.model.notes import NoteView
from mochiface.core.model.numbers import ONE, TURN

from .cache import ByteCache
from .fills import line_color
from .framing import Place
from .pictures import rgb
from .sprites import Placed, Sprite, moved
from .stamps import stamp_masks
from .text import TextBlock, set_text, text_mask

_STATUS_INKS = {"waiting": 0xFFC94D, "done": 0x6FF0A0, "failed": 0xFF6B6B}
_ICON_UNITS = 16
_TRACK_LEVEL = 56  # Of 255. A 1-bit screen leaves it dark.
_FINENESS = 4

Masks = list[tuple[int, Image.Image, int, int]]


class NotePainter:
    """`zoom` is the screen's pixels to one of the design's."""

    def __init__(self, size: tuple[int, int], round_screen: bool, zoom: float) -> None:
        self._size, self._round_screen, self._zoom = size, round_screen, zoom
        self._sprites: ByteCache[list[Sprite]] = ByteCache(max(2 * size[0] * size[1], 200_000))

    def face_place(self, note: NoteView, usual: Place) -> Place:
        """Where the face is on its way from its usual place to the one beside the note."""
        scale, across, down = self._face_place(note)
        left = ONE - note.room
        return (
            scale + (usual[0] - ONE) * left // ONE,
            across + usual[1] * left // ONE,
            down + usual[2] * left // ONE,
        )

    def picture_aside(self, picture: Image.Image, note: NoteView, ground: int) -> Image.Image:
        return picture_aside(picture, self._face_place(note), self._zoom, ground)

    def place(self, note: NoteView, palette: Palette) -> list[Placed]:
        """The note's sprites, each with its box on the screen. Their inks are colours."""
        left, top, width, height = share_screen(*self._size, self._round_screen, note.is_swapped)[1]
        margin = 0 if self._round_screen else width // 28
        left, width = left + margin, width - 2 * margin
        has_badge = bool(note.icon or (note.arc and not note.has_bar))
        is_stacked = 3 * height > 2 * width and bool(note.text)
        most = width * 3 // 10 if is_stacked or not note.text else width * 2 // 7
        badge = min(height * 7 // 8, most) if has_badge else 0
        lead = badge + (badge // 5 if note.text else 0)
        indent, above = (0, lead) if is_stacked else (lead, 0)
        bar = max(min(height // 8, width // 20), 3) if note.has_bar else 0
        text = set_text(
            note.text, width - indent, height - above - 2 * bar, min(height, width // 2)
        )

        text_height = text.rows * text.pitch_px
        fade = note.presence
        rise = (ONE - fade) * height // (3 * ONE) * (-1 if note.is_swapped else 1)
        x = left + (width - indent - text.width_px) // 2
        y = top + rise + (height - above - text_height - 2 * bar) // 2
        tint = line_color(palette) if _is_light(palette.background) else None
        tint = _STATUS_INKS.get(note.status or "", palette.eye) if tint is None else tint
        placed: list[Placed] = []
        if badge:
            at = (
                (left + (width - badge) // 2, y)
                if is_stacked
                else (x, top + rise + (height - badge) // 2)
            )
            if note.icon:
                placed += self._put(at, tint, fade, _icon, note.icon, badge, bool(note.arc))
            if note.arc:
                placed += self._put(at, tint, fade, _ring, badge, note.arc)
        if note.text:
            scroll = scrolled(text.times, note.read_ms) * text.pitch_px // ONE
            at = x + indent, y + above
            placed += self._put(at, _text_ink(palette), fade, _lines, text, scroll, not indent)
        if note.arc and bar:
            length = width * 7 // 8
            at = left + (width - length) // 2, y + text_height + bar // 2
            placed += self._put(at, tint, fade, _bar, length, bar, note.arc[1])
        return placed

    def _face_place(self, note: NoteView) -> tuple[int, int, int]:
        box = share_screen(*self._size, self._round_screen, note.is_swapped)[0]
        return face_place(box, *self._size, round(self._zoom * ONE), note.room)

    def _put(
        self, at: tuple[int, int], ink: int, fade: int, draw: Callable[..., Masks], *what: Hashable
    ) -> list[Placed]:
        """A mask whose own ink is not a colour takes `ink`."""
        key = ink, fade, draw, what
        sprites = self._sprites.get(key)
        if sprites is None:
            sprites = []
            for own, mask, left, top in draw(*what):
                if fade < ONE:
                    mask = mask.point([level * fade // ONE for level in range(256)])
                box = left, top, left + mask.width, top + mask.height
                sprites.append(Sprite(own if own >= 0 else ink, mask, box, is_crisp=True))
            self._sprites.put(key, sprites, sum(s.mask.width * s.mask.height for s in sprites))
        return moved(sprites, *at)


def picture_aside(
    picture: Image.Image, place: tuple[int, int, int], zoom: float, ground: int
) -> Image.Image:
    """An image theme's picture, moved as the face's shapes would be."""
    scale, across, down = place
    size = max(picture.width * scale // ONE, 1), max(picture.height * scale // ONE, 1)
    is_color = picture.mode == "RGB"
    small = picture.convert("RGB" if is_color else "L").resize(size, Image.Resampling.BILINEAR)
    screen = Image.new(picture.mode, picture.size, rgb(ground) if is_color else 0)
    left = round((picture.width - size[0]) / 2 + across * zoom / ONE)
    top = round((picture.height - size[1]) / 2 + down * zoom / ONE)
    screen.paste(small.convert(picture.mode, dither=Image.Dither.NONE), (left, top))
    return screen


def _is_light(color: int) -> bool:
    red, green, blue = rgb(color)
    return 3 * red + 6 * green + blue > 900


def _text_ink(palette: Palette) -> int:
    """The eyes' colour, taken most of the way to white or black, whichever reads better."""
    end = 0 if _is_light(palette.background) else 255
    red, green, blue = ((level + 2 * end) // 3 for level in rgb(line_color(palette)))
    return red << 16 | green << 8 | blue


def _lines(text: TextBlock, scroll_px: int, is_centred: bool) -> Masks:
    return [(EYE, *text_mask(text, scroll_px, is_centred), 0)]


def _icon(icon: Glyph, side_px: int, is_in_ring: bool) -> Masks:
    scale = side_px / _ICON_UNITS * (0.54 if is_in_ring else 0.82)
    masks: Masks = []
    for ink, mask, left, top in stamp_masks(icon, scale, scale, 0, (side_px / 2,) * 2, side_px):
        sheet = Image.new("L", (side_px, side_px))
        sheet.paste(mask, (left, top))
        if ink == CUT:
            masks = [(own, ImageChops.subtract(under, sheet), 0, 0) for own, under, _, _ in masks]
        else:
            masks.append((ink, sheet, 0, 0))
    return masks


def _ring(side_px: int, arc: tuple[int, int]) -> Masks:
    side = side_px * _FINENESS
    pen = max(side // 11, 2 * _FINENESS)
    sheet = Image.new("L", (side, side))
    draw, box = ImageDraw.Draw(sheet), (0, 0, side - 1, side - 1)
    draw.ellipse(box, outline=_TRACK_LEVEL, width=pen)
    if arc[1]:
        ends = [360 * angle / TURN - 90 for angle in (arc[0], arc[0] + arc[1])]
        draw.arc(box, ends[0], ends[1], 255, pen)
        for end in ends:
            tip = cmath.rect((side - pen) / 2, math.radians(end)) + (side - 1) / 2 * (1 + 1j)
            draw.circle((tip.real, tip.imag), (pen - 1) / 2, 255)
    return [(EYE, sheet.reduce(_FINENESS), 0, 0)]


def _bar(width_px: int, height_px: int, progress: int) -> Masks:
    width, height = width_px * _FINENESS, height_px * _FINENESS
    sheet = Image.new("L", (width, height))
    draw = ImageDraw.Draw(sheet)
    draw.rounded_rectangle((0, 0, width - 1, height - 1), height // 2, _TRACK_LEVEL)
    if progress:
        end = height + (width - height) * progress // TURN
        draw.rounded_rectangle((0, 0, end - 1, height - 1), height // 2, 255)
    return [(EYE, sheet.reduce(_FINENESS), 0, 0)]
