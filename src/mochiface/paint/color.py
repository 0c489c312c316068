"""The colour painter: the same shapes as on a 1-bit screen, anti-aliased and glowing."""

from functools import lru_cache

import numpy as np
from PIL import Image, ImageChops

from mochiface.core.model.frames import ACCENT, CUT, EYE, Frame, Shading
from mochiface.core.model.numbers import ONE

from .cels import Box
from .fills import Color
from .glow import halo_color
from .patterns import Pattern
from .pictures import Projector, rgb
from .sprites import Sprite, Viewport, around, overlap

Layer = tuple[Sprite, Box, Color]

_ANY_AT_ALL = [0] + [255] * 255
_LARGEST_KEPT_PX = 20_000


class ColorPainter:
    """Draws frames at one size. Use each painter from one thread at a time.

    `canvas` is the RGB image that `update` keeps. It starts black. More `cache_bytes` than the
    default buy speed for a face that moves a lot.
    """

    def __init__(
        self, size: tuple[int, int], *, round_screen: bool = False, cache_bytes: int = 0
    ) -> None:
        self.size = size
        self.canvas = Image.new("RGB", size)
        self._viewport = Viewport(size, round_screen, cache_bytes, color=True)
        self._projector = Projector(size, color=True)
        self._shown_layers: list[Layer] = []
        self._shown_ground: tuple[int, int, Pattern | None] | None = None
        self._patterns = lru_cache(maxsize=1)(self._new_pattern)
        self._shown_picture: Image.Image | None = None

    def paint(self, frame: Frame, *, live: bool = False) -> Image.Image:
        """A new RGB image. If `live`, a heavy film may lag rather than hold up the caller."""
        picture = self._picture(frame, live)
        pattern = self._patterns(frame.palette.shading)
        return _tile((0, 0, *self.size), frame, picture, self._layers(frame), pattern)

    def update(self, frame: Frame) -> list[Box]:
        """Makes `canvas` what a live `paint` would give, and returns the boxes that changed.

        A box is (left, top, right, bottom), as for `Image.crop`. The first call compares with
        black, so a screen in an unknown state needs the whole canvas once.
        """
        picture = self._picture(frame, True)
        layers = self._layers(frame)
        pattern = self._patterns(frame.palette.shading)
        ground = frame.palette.background, frame.brightness, pattern
        screen = 0, 0, *self.size
        if ground != self._shown_ground or picture is not self._shown_picture:
            stale = [screen]
        elif layers == self._shown_layers:
            return []
        else:
            stale = _differing(self._shown_layers, layers)
            stale = _joined(list(map(pattern.whole_cells, stale)) if pattern else stale, screen)
        self._shown_layers, self._shown_ground, self._shown_picture = layers, ground, picture

        changed = []
        for box in stale:
            tile = _tile(box, frame, picture, layers, pattern)
            if moved := ImageChops.difference(tile, self.canvas.crop(box)).getbbox():
                x, y = box[:2]
                self.canvas.paste(tile, box)
                changed.append((x + moved[0], y + moved[1], x + moved[2], y + moved[3]))
        return changed

    def _new_pattern(self, shading: Shading | None) -> Pattern | None:
        if shading is None or shading.pattern is None:
            return None
        return Pattern(shading, self.size, self._viewport.scale)

    def _picture(self, frame: Frame, live: bool) -> Image.Image | None:
        picture = self._projector.picture(frame, live=live)
        return picture and self._viewport.picture_aside(picture, frame)

    def _layers(self, frame: Frame) -> list[Layer]:
        palette = frame.palette
        inks = {EYE: palette.eye, ACCENT: palette.accent, CUT: palette.background}
        placed = self._viewport.place(frame, frame.lift, palette.glow)
        return [
            (
                sprite,
                box,
                _shade(inks.get(sprite.ink, sprite.ink), frame.brightness, sprite.is_halo),
            )
            for sprite, box in placed
        ]


def rgb565(tile: Image.Image) -> bytes:
    """Two bytes a pixel, the high one first, as screens take them."""
    pixels = np.frombuffer(tile.tobytes("raw", "RGBX"), "<u4")
    packed = pixels << 8 & 0xF800 | pixels >> 5 & 0x07E0 | pixels >> 19 & 0x001F
    return bytes(packed.astype(">u2").tobytes())


@lru_cache(maxsize=256)
def _shade(ink: int, brightness: int, is_halo: bool) -> Color:
    color = _dimmed(ink, brightness)
    return halo_color(color) if is_halo else color


def _dimmed(color: int, brightness: int) -> Color:
    red, green, blue = rgb(color)
    if brightness >= ONE:
        return red, green, blue
    brightness = max(brightness, 0)
    return red * brightness // ONE, green * brightness // ONE, blue * brightness // ONE


def _tile(
    box: Box,
    frame: Frame,
    picture: Image.Image | None,
    layers: list[Layer],
    pattern: Pattern | None,
) -> Image.Image:
    if pattern is None:
        return _drawn(_ground(box, frame, picture), box, frame, layers)
    cells = pattern.whole_cells(box)
    shapes = [layer for layer in layers if not layer[0].is_crisp]
    tile = pattern.over(_drawn(_ground(cells, frame, picture), cells, frame, shapes), cells)
    if cells != box:
        tile = tile.crop(_within(box, cells))
    return _drawn(tile, box, frame, [layer for layer in layers if layer[0].is_crisp])


def _ground(box: Box, frame: Frame, picture: Image.Image | None) -> Image.Image:
    if picture:
        return _darkened(picture.crop(box), frame.brightness)
    background = _dimmed(frame.palette.background, frame.brightness)
    return Image.new("RGB", (box[2] - box[0], box[3] - box[1]), background)


def _darkened(image: Image.Image, brightness: int) -> Image.Image:
    return image if brightness >= ONE else image.point(_dimming(max(brightness, 0)))


@lru_cache(maxsize=2)
def _dimming(brightness: int) -> list[int]:
    return [level * brightness // ONE for level in range(256)] * 3


def _drawn(tile: Image.Image, box: Box, frame: Frame, layers: list[Layer]) -> Image.Image:
    """The tile, with the layers that reach its box drawn on it."""
    drawn: list[tuple[Image.Image, Box]] = []
    (left, top, right, bottom), paste = box, tile.im.paste
    for sprite, at, color in layers:
        if not (at[0] < right and left < at[2] and at[1] < bottom and top < at[3]):
            continue
        mask, at = sprite.mask, (at[0] - left, at[1] - top, at[2] - left, at[3] - top)
        if sprite.ink == CUT and frame.picture is None:
            mask = _on_shapes(mask, at, drawn)
        elif not sprite.is_halo:
            drawn.append((mask, at))
        # Pillow blends from a plain image nearly twice as fast as from a colour.
        if sprite.fill:
            source = _darkened(sprite.fill, frame.brightness)
        elif (size := mask.size)[0] * size[1] <= _LARGEST_KEPT_PX:
            source = _plain(size, color)
        else:
            source = Image.new("RGB", size, color)
        # This is all that `Image.paste` does, after checks that take as long as the blending.
        paste(source.im, at, mask.im)
    return tile


@lru_cache(maxsize=16)
def _plain(size: tuple[int, int], color: Color) -> Image.Image:
    return Image.new("RGB", size, color)


def _within(box: Box, outer: Box) -> Box:
    return box[0] - outer[0], box[1] - outer[1], box[2] - outer[0], box[3] - outer[1]


def _on_shapes(cut: Image.Image, box: Box, shapes: list[tuple[Image.Image, Box]]) -> Image.Image:
    """The part of a cut that lies on a shape. The rest would show as a shadow in the glow."""
    solid = Image.new("L", cut.size)
    for mask, at in shapes:
        if overlap(at, box):
            solid.paste(255, (at[0] - box[0], at[1] - box[1]), mask)
    return ImageChops.darker(cut, solid.point(_ANY_AT_ALL))


def _differing(old: list[Layer], new: list[Layer]) -> list[Box]:
    """The boxes of the layers that came or went, or of all if the others changed their order."""
    both = set(old).intersection(new)
    if [layer for layer in old if layer in both] != [layer for layer in new if layer in both]:
        both = set()
    return [layer[1] for layer in old + new if layer not in both]


def _joined(boxes: list[Box], screen: Box) -> list[Box]:
    """Clips boxes to the screen, and joins those that cost no more as one than as two."""
    joined: list[Box] = []
    for left, top, right, bottom in boxes:
        for other in joined:
            if other[0] <= left and other[1] <= top and right <= other[2] and bottom <= other[3]:
                break
        else:
            box = left, top, right, bottom
            if left < 0 or top < 0 or right > screen[2] or bottom > screen[3]:
                box = max(left, 0), max(top, 0), min(right, screen[2]), min(bottom, screen[3])
            if box[0] < box[2] and box[1] < box[3]:
                _join(box, joined)
    return joined


def _join(box: Box, joined: list[Box]) -> None:
    for other in [other for other in joined if overlap(box, other)]:
        both = around(box, other)
        if _area(both) <= _area(box) + _area(other):
            joined.remove(other)
            box = both
    joined.append(box)


def _area(box: Box) -> int:
    return (box[2] - box[0]) * (box[3] - box[1])
