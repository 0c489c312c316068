"""Lays a frame out on a screen as sprites: masks that are drawn once and then only moved."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING

from PIL import Image

from mochiface.core.face.note_layout import moved_aside
from mochiface.core.face.pupils import spot_place
from mochiface.core.model.frames import ACCENT, CUT, EYE, HEIGHT, WIDTH
from mochiface.core.model.numbers import ONE, TURN

from .blobs import Cover, blob_cover, union
from .cache import ByteCache
from .cels import Box
from .fills import PlacedSpot, fill, line_color
from .framing import UNMOVED, Framing, Place
from .glow import halo
from .stamps import stamp_masks

if TYPE_CHECKING:
    from collections.abc import Sequence

    from mochiface.core.model.frames import Blob, Form, Frame, Palette, Stamp

    from .notes import NotePainter

    # A blob on the screen: its whole pixel, then its form and its fraction of a pixel.
    Spot = tuple[int, int, tuple[Form, float, float]]


@dataclass(frozen=True, eq=False, slots=True)
class Sprite:
    """A mask in one ink. Its box is measured from the shape's own pixel.

    `fill` holds its colours if it has more than one. One that `is_crisp` is small writing, which no
    shading or pattern may blur.
    """

    ink: int
    mask: Image.Image
    box: Box
    is_halo: bool = False
    is_crisp: bool = False
    fill: Image.Image | None = None


Placed = tuple[Sprite, Box]


class Viewport:
    """Lays frames out on one screen. At `scale`, all of the design space is on it."""

    def __init__(
        self, size: tuple[int, int], round_screen: bool, cache_bytes: int = 0, color: bool = False
    ) -> None:
        width, height = size
        if round_screen:
            self.scale = min(size) / math.hypot(WIDTH, HEIGHT)
        else:
            self.scale = min(width / WIDTH, height / HEIGHT)
        self._size, self._round_screen = size, round_screen
        self._is_color = color
        self._last: tuple[object, list[Placed]] = None, []
        self._framed: tuple[object, Place, Frame] | None = None
        self._framing = Framing(size, round_screen, self.scale)
        self._unit = self.scale / ONE
        # Whole pixels move smoothly enough once they are well under a design pixel.
        self._steps_a_pixel = 1 if self.scale >= 1.5 else 4
        # Lengths snap to about half a screen pixel, so that a slow tween finds its sprites again.
        self._grain = ONE >> max(2, math.ceil(math.log2(self.scale)) + 1) or 1
        # The least is room for the sprites of a resting face, which is most frames.
        limit_bytes = max(cache_bytes, min(7 * width * height, 48_000_000), 2_000_000)
        self._covers: ByteCache[Cover] = ByteCache(limit_bytes // 6)
        self._sprites: ByteCache[list[Sprite]] = ByteCache(limit_bytes // 2)
        self._filled: ByteCache[Sprite] = ByteCache(limit_bytes // 3)

    def place(self, frame: Frame, lift: int, glow: int) -> list[Placed]:
        """The sprites in the order of drawing, each with its box on the screen."""
        # Most frames of a resting face differ only by a breath too small to see.
        lift -= lift % self._grain
        shapes = frame.blobs, frame.stamps, frame.eyes, frame.palette, frame.note, frame.outfits
        if self._framed is None or shapes != self._framed[0]:
            where = self._framing.place(frame)
            if frame.note:
                where = self._notes.face_place(frame.note, where)
            self._framed = shapes, where, frame if where == UNMOVED else moved_aside(frame, where)
            self._last = None, []
        if (lift, glow) != self._last[0]:
            _, where, framed = self._framed
            notes = self._notes.place(frame.note, frame.palette) if frame.note else []
            self._last = (lift, glow), self._place(framed, lift * where[0] // ONE, glow, notes)
        return self._last[1]

    def _place(self, frame: Frame, lift: int, glow: int, placed: list[Placed]) -> list[Placed]:
        """Adds the face's sprites to those that are `placed`."""
        palette = frame.palette
        is_shaded = self._is_color and palette.shading is not None
        spots = self._spots(frame, lift) if self._is_color and palette.spots else []
        for group in self._touching(frame.blobs, lift):
            x, y, _ = group[0]
            sprites = self._blob_sprites(group, glow)
            pixels = [each[:2] for each in group]
            own = [spot for eye, spot in spots if eye in pixels]
            if own or is_shaded:
                sprites = [self._fill(sprite, palette, own, x, y) for sprite in sprites]
            placed += moved(sprites, x, y)
        for stamp in frame.stamps:
            if stamp[2].is_spot and self._is_color:
                continue
            x, part_x = self._snap(stamp[0], WIDTH, self._size[0])
            y, part_y = self._snap(stamp[1] + lift, HEIGHT, self._size[1])
            origin = (0.0, 0.0) if stamp[2].is_text else (part_x, part_y)
            sprites = self._stamp_sprites(stamp, origin, glow)
            if is_shaded:
                sprites = [self._fill(sprite, palette, [], x, y) for sprite in sprites]
            placed += moved(sprites, x, y)
        # Every halo lies under every shape, so that none tints its neighbour.
        return sorted(placed, key=lambda item: not item[0].is_halo)

    def picture_aside(self, picture: Image.Image, frame: Frame) -> Image.Image:
        """The frame's picture, out of the way of its note if it has one."""
        if frame.note is None:
            return picture
        return self._notes.picture_aside(picture, frame.note, frame.palette.background)

    @cached_property
    def _notes(self) -> NotePainter:
        from .notes import NotePainter

        return NotePainter(self._size, self._round_screen, self.scale)

    def _spots(self, frame: Frame, lift: int) -> list[tuple[tuple[int, int], PlacedSpot]]:
        """Each pupil and highlight on the screen, with the pixel of its eye."""
        spots = []
        unit, steps, last_form = self._unit, self._steps_a_pixel, None
        for design_x, design_y, form in frame.blobs[: frame.eyes[0]]:
            x, part_x = self._snap(design_x, WIDTH, self._size[0])
            y, part_y = self._snap(design_y + lift, HEIGHT, self._size[1])
            if form != last_form:
                last_form = form
                ovals = [
                    (spot, [round(v * unit * steps) / steps for v in oval])
                    for spot in frame.palette.spots
                    if (oval := spot_place(form, frame.eyes, spot))
                ]
            for spot, (across, down, wide, high) in ovals:
                at_x, at_y = x + part_x + across, y + part_y + down
                spots.append(((x, y), (spot, at_x, at_y, max(wide, 1), max(high, 1))))
        return spots

    def _fill(
        self, sprite: Sprite, palette: Palette, spots: list[PlacedSpot], x: int, y: int
    ) -> Sprite:
        """The sprite, which is to go at x, y, with its shading and these spots in it."""
        if sprite.is_halo or sprite.ink == CUT:
            return sprite
        x, y = x + sprite.box[0], y + sprite.box[1]
        inside = tuple([(spot, at_x - x, at_y - y, w, h) for spot, at_x, at_y, w, h in spots])
        ink = {EYE: palette.eye, ACCENT: palette.accent}.get(sprite.ink, sprite.ink)
        shading = palette.shading
        if sprite.is_crisp:
            ink, shading = line_color(palette) if sprite.ink == EYE else ink, None
        key = sprite, ink, shading, inside
        filled = self._filled.get(key)
        if filled is None:
            filled = replace(sprite, fill=fill(sprite.mask, ink, shading, inside, self.scale))
            self._filled.put(key, filled, 5 * sprite.mask.width * sprite.mask.height)
        return filled

    def _snap(self, position: int, design_length: int, length_px: int) -> tuple[int, float]:
        """A whole pixel and a fraction. Rounding from the centre keeps a face symmetrical."""
        steps = round((position - design_length * ONE // 2) * self._unit * self._steps_a_pixel)
        position_px = length_px / 2 + steps / self._steps_a_pixel
        return math.floor(position_px), position_px % 1

    def _touching(self, blobs: Sequence[Blob], lift: int) -> list[list[Spot]]:
        """Groups the blobs whose boxes meet. Each group gets one outline and one glow."""
        groups: list[tuple[Box, list[Spot]]] = []
        for design_x, design_y, exact in blobs:
            form = _snapped(exact, self._grain)
            if form[0] <= 0 or form[1] <= 0:
                continue
            x, part_x = self._snap(design_x, WIDTH, self._size[0])
            y, part_y = self._snap(design_y + lift, HEIGHT, self._size[1])
            shape = form, part_x, part_y
            levels, left, top = self._cover(shape)
            box = x + left, y + top, x + left + levels.shape[1], y + top + len(levels)
            spots, wider = [(x, y, shape)], (box[0] - 1, box[1], box[2] + 1, box[3])
            for other in [group for group in groups if overlap(group[0], wider)]:
                groups.remove(other)
                box, spots = around(box, other[0]), other[1] + spots
            groups.append((box, spots))
        return [spots for _, spots in groups]

    def _cover(self, shape: tuple[Form, float, float]) -> Cover:
        cover = self._covers.get(shape)
        if cover is None:
            cover = blob_cover(shape[0], self.scale, shape[1], shape[2])
            self._covers.put(shape, cover, cover.levels.nbytes)
        return cover

    def _blob_sprites(self, group: list[Spot], glow: int) -> list[Sprite]:
        first_x, first_y, _ = group[0]
        spots = tuple([(x - first_x, y - first_y, shape) for x, y, shape in group])
        sprites = self._sprites.get((spots, glow))
        if sprites is not None:
            return sprites
        covers = []
        for x, y, shape in spots:
            levels, left, top = self._cover(shape)
            covers.append(Cover(levels, left + x, top + y))
        levels, left, top = union(covers) if len(covers) > 1 else covers[0]
        mask = Image.frombytes("L", (levels.shape[1], len(levels)), levels.data)
        return self._keep((spots, glow), [(EYE, mask, left, top)], glow)

    def _stamp_sprites(self, stamp: Stamp, origin: tuple[float, float], glow: int) -> list[Sprite]:
        glyph, wide, high, angle = stamp[2:]
        if self._framing.adapts and not glyph.is_text and glyph.bounds:
            # As with blobs, steps of about half a screen pixel let a slow motion find its sprites.
            # Only an enlarged face needs the saving.
            reach_px = max(map(abs, glyph.bounds)) * self._unit
            grain = ONE >> min(max(math.ceil(math.log2(reach_px + 1)) + 1, 4), 8)
            wide, high, angle = (round(value / grain) * grain for value in (wide, high, angle))
        key = glyph, wide, high, angle, origin, glow
        sprites = self._sprites.get(key)
        if sprites is not None:
            return sprites
        scale_x, scale_y = wide * self._unit, high * self._unit
        if glyph.is_text:
            scale_x, scale_y = (math.copysign(max(abs(s), 1), s) for s in (scale_x, scale_y))
        turn = angle * math.tau / TURN
        masks = stamp_masks(glyph, scale_x, scale_y, turn, origin, 2 * max(self._size))
        return self._keep(key, list(masks), glow, glyph.is_text and high < 2 * ONE)

    def _keep(
        self,
        key: tuple[object, ...],
        masks: list[tuple[int, Image.Image, int, int]],
        glow: int,
        is_crisp: bool = False,
    ) -> list[Sprite]:
        sprites = []
        for ink, mask, left, top in masks:
            sprites += _trimmed(ink, mask, left, top, is_crisp=is_crisp)
            if glow > 0 and ink != CUT:
                light, margin_px = halo(mask, self.scale, min(glow, ONE) / ONE)
                sprites += _trimmed(ink, light, left - margin_px, top - margin_px, is_halo=True)
        size_bytes = sum(sprite.mask.width * sprite.mask.height for sprite in sprites)
        return self._sprites.put(key, sprites, size_bytes)


@lru_cache(maxsize=16)
def _snapped(exact: Form, grain: int) -> Form:
    half = grain // 2
    lengths = [
        (length + half) // grain * grain if length >= 0 else (half - length) // grain * -grain
        for length in exact[:10]
    ]
    return (*lengths, *exact[10:])  # type: ignore[return-value]


def overlap(a: Box, b: Box) -> bool:
    return a[0] < b[2] and b[0] < a[2] and a[1] < b[3] and b[1] < a[3]


def around(a: Box, b: Box) -> Box:
    return min(a[0], b[0]), min(a[1], b[1]), max(a[2], b[2]), max(a[3], b[3])


def _trimmed(
    ink: int, mask: Image.Image, x: int, y: int, *, is_halo: bool = False, is_crisp: bool = False
) -> list[Sprite]:
    lit = mask.getbbox()
    if lit is None:
        return []
    if lit != (0, 0, *mask.size):
        mask = mask.crop(lit)
    return [Sprite(ink, mask, (x + lit[0], y + lit[1], x + lit[2], y + lit[3]), is_halo, is_crisp)]


def moved(sprites: list[Sprite], x: int, y: int) -> list[Placed]:
    return [(s, (s.box[0] + x, s.box[1] + y, s.box[2] + x, s.box[3] + y)) for s in sprites]
