"""The inside of a shape in colour: a theme's shading, and an eye's pupil and highlight."""

from dataclasses import replace
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageChops, ImageFilter

from mochiface.core.model.frames import Palette, Shading, Spot

from .glow import halo_color
from .pictures import rgb

Color = tuple[int, int, int]
# Its centre from the corner of the shape's mask, and its width and height, in screen pixels.
PlacedSpot = tuple[Spot, float, float, float, float]

_WHITE = (255, 255, 255)
_RING_REACH = 1.55  # Of a round pupil's radius.
_LEAST_SOLID = 120  # Of 255, over the box around a shape.
_OUTLINE, _BEVEL, _LID_LINE = 1.3, 3.2, 1.1  # In design pixels.
_BEYOND_OUTLINE = bytes(min(max(level - 222, 0) * 12, 255) for level in range(256))


def fill(
    mask: Image.Image,
    ink: int,
    shading: Shading | None,
    spots: tuple[PlacedSpot, ...],
    scale: float,
) -> Image.Image:
    """The colours to paste through a mask. `scale` is screen pixels to the design pixel."""
    color = rgb(ink)
    image = Image.new("RGB", mask.size, color)
    # Lines would be all edge, and so all shadow.
    if shading and shading.depth and _is_solid(mask):
        _tint(image, _deep(color, 0.5), _shadow(mask, scale, shading.depth))
    for spot, x, y, width, height in spots:
        (left, part_x), (top, part_y) = divmod(x, 1), divmod(y, 1)
        picture = _spot_picture(spot, color, width, height, part_x, part_y)
        image.paste(
            picture, (int(left) - picture.width // 2, int(top) - picture.height // 2), picture
        )
    if spots:
        # A line along the lid keeps the eye's shape where a dark pupil meets a dark ground.
        rim = max(round(_LID_LINE * scale), 1)
        lid = ImageChops.invert(mask.crop((0, -rim, mask.width, mask.height - rim)))
        _tint(image, color, lid)
    if shading and shading.gloss:
        _tint(image, _WHITE, _sheen(mask, scale, shading.gloss))
    if shading and shading.outline is not None:
        # The pen is heavier at the lower right, as a hand's would be.
        lean = round(0.3 * scale)
        inside = _blurred(mask, _OUTLINE * scale, -lean, -lean, _BEYOND_OUTLINE)
        image = Image.composite(image, Image.new("RGB", mask.size, rgb(shading.outline)), inside)
    return image


def line_color(palette: Palette) -> int:
    """The colour of thin lines and writing: the outline's if there is one, and else the eyes'."""
    shading = palette.shading
    return palette.eye if shading is None or shading.outline is None else shading.outline


def _tint(image: Image.Image, color: Color, mask: Image.Image) -> None:
    """Pillow blends from a plain image nearly twice as fast as from a colour."""
    image.paste(Image.new("RGB", mask.size, color), None, mask)


def _deep(color: Color, brightness: float) -> Color:
    red, green, blue = (round(level * brightness) for level in halo_color(color))
    return red, green, blue


def _is_solid(mask: Image.Image) -> bool:
    mean = mask.reduce(mask.size).getpixel((0, 0))
    return isinstance(mean, int) and mean > _LEAST_SOLID


def _blurred(
    mask: Image.Image, radius: float, across: int, down: int, levels: bytes, rows: int = 0
) -> Image.Image:
    """The mask, or its first `rows`, moved and blurred, with nothing beyond its edges.

    Each level is then replaced by its entry in `levels`, which `Image.point` is slow to do.
    """
    margin = int(2 * radius) + 1
    width, height = mask.width, rows or mask.height
    sheet = mask.crop(
        (-margin - across, -margin - down, width + margin - across, height + margin - down)
    )
    blur = ImageFilter.BoxBlur(radius * 0.75)
    pixels = sheet.filter(blur).filter(blur).tobytes().translate(levels)
    inner = pixels[margin * (sheet.width + 1) :]
    return Image.frombuffer("L", (width, height), inner, "raw", "L", sheet.width, 1)


def _shadow(mask: Image.Image, scale: float, depth: float) -> Image.Image:
    """Darkest at the lower edge, and narrower in a small shape."""
    radius = min(_BEVEL * scale, min(mask.size) / 8)
    return _blurred(mask, radius, 0, -round(radius * 0.7), _falling(depth))


def _sheen(mask: Image.Image, scale: float, gloss: float) -> Image.Image:
    """A window's reflection across the upper part, fading downwards."""
    inset = max(round(min(1.6 * scale, mask.height / 8)), 1)
    light = _window_light(*mask.size, gloss)
    inside = _blurred(mask, inset, 0, 0, _BEYOND_OUTLINE, light.height)
    return ImageChops.multiply(light, inside)


@lru_cache(maxsize=128)
def _window_light(width: int, height: int, gloss: float) -> Image.Image:
    """It ends at the middle row, below which there is none."""
    x, y = _steps(-1, width), _steps(0, height)[: height // 2 + 1, None]
    edge = np.minimum(np.maximum((0.47 - 0.16 * x * x - y) * height / 1.5, 0), 1)
    light = (edge * np.maximum(1 - 1.6 * y, 0) * (215 * gloss)).astype(np.uint8)
    return Image.frombytes("L", (width, len(y)), light.data)


@lru_cache(maxsize=256)
def _steps(start: int, count: int) -> NDArray[np.float32]:
    return np.linspace(start, 1, count, dtype=np.float32)


@lru_cache(maxsize=8)
def _falling(depth: float) -> bytes:
    return bytes(min(round((255 - level) * 1.5 * depth), 255) for level in range(256))


@lru_cache(maxsize=12)
def _spot_picture(
    spot: Spot, eye: Color, width: float, height: float, part_x: float, part_y: float
) -> Image.Image:
    """An RGBA picture whose middle, plus the parts of a pixel, is the spot's centre."""
    if spot.suits is not None and rgb(spot.suits) != eye:
        spot = replace(spot, color=None, ring_color=None)
    ring = 0 if spot.ring_color is None else (_RING_REACH - 1) * height / 2
    reach_x, reach_y = int(width / 2 + ring) + 2, int(height / 2 + ring) + 2
    x = np.arange(0.5 - reach_x, reach_x, dtype=np.float32) - part_x
    y = np.arange(0.5 - reach_y, reach_y, dtype=np.float32)[:, None] - part_y
    if spot.is_slit and width < height:
        # Two arcs that meet in a point above and below.
        radius = (width * width + height * height) / (4 * width)
        distance = np.hypot(np.abs(x) + (radius - width / 2), y) - radius
    else:
        distance = np.hypot(x, y) - height / 2
    size = 2 * reach_x, 2 * reach_y
    color = _deep(eye, 0.13) if spot.color is None else rgb(spot.color)
    cover = _levels(0.5 - distance)
    picture = Image.new("RGB", size, color)
    if spot.ring_color is not None:
        picture = Image.composite(picture, Image.new("RGB", size, rgb(spot.ring_color)), cover)
        near = np.clip(1 - distance / ring, 0, 1)
        cover = _levels(near * near * (3 - 2 * near))
    picture.putalpha(cover)
    return picture


def _levels(shares: NDArray[np.floating]) -> Image.Image:
    return Image.fromarray((np.clip(shares, 0, 1) * 255).astype(np.uint8))
