"""Fits the pictures of films to a screen, in colour or in 1-bit."""

import logging
from collections import Counter
from pathlib import Path

from PIL import Image, ImageChops

from mochiface.core.model.errors import MochifaceError
from mochiface.core.model.frames import Film, Frame

from .cache import ByteCache
from .films import Reel

_CACHE_BYTES = 16_000_000
_OPEN_REELS = 2
_LIVE_BUDGET_PX = 3_000_000
_FAINTEST = 24  # Of 255. A smaller difference from the background is noise.

_log = logging.getLogger(__name__)


class Projector:
    """Gives pictures of one size, in mode "RGB" if `color` and otherwise "1".

    It decodes only what is asked for, and keeps a bounded number of results.
    """

    def __init__(self, size: tuple[int, int], *, color: bool) -> None:
        self._size = size
        self._color = color
        self._cache: ByteCache[Image.Image] = ByteCache(_CACHE_BYTES)
        self._reels: dict[Film, Reel] = {}
        self._last = Image.new("RGB" if color else "1", size)
        self._reported: Film | None = None

    def picture(self, frame: Frame, *, live: bool = False) -> Image.Image | None:
        """The frame's picture, if it has one. The caller must not change it.

        When `live`, a leap far into a heavy film gives an earlier picture rather than a stall, and
        later calls catch up. If the file has gone bad, the last picture stays.
        """
        if frame.picture is None:
            return None
        film, index = frame.picture
        colors = (frame.palette.background, frame.palette.eye) if self._color else (0, 0xFFFFFF)
        picture = self._cache.get((film, index, colors))
        if picture is None:
            try:
                reel = self._reel(film)
                whole = reel.picture(index % len(reel.cels), _LIVE_BUDGET_PX if live else None)
            except MochifaceError as error:
                if film is not self._reported:
                    self._reported = film
                    _log.warning("%s", error)
                return self._last
            picture = self._fitted(whole, *colors)
            size_bytes = picture.width * picture.height * (4 if self._color else 1)
            self._cache.put((film, reel.index, colors), picture, size_bytes)
        self._last = picture
        return picture

    def _reel(self, film: Film) -> Reel:
        reel = self._reels.pop(film, None) or Reel(Path(film.source))
        self._reels[film] = reel
        if len(self._reels) > _OPEN_REELS:
            del self._reels[next(iter(self._reels))]
        return reel

    def _fitted(self, whole: Image.Image, background: int, eye: int) -> Image.Image:
        width, height = self._size
        scale = min(width / whole.width, height / whole.height)
        size = max(1, round(whole.width * scale)), max(1, round(whole.height * scale))
        if scale <= 0.25:  # Shrinking a large picture first makes every later step cheap.
            whole = whole.reduce(int(0.5 / scale))
        flat = _flattened(whole, rgb(background), rgb(eye))
        fitted = flat.resize(size, Image.Resampling.BICUBIC)
        if self._color:
            screen = Image.new("RGB", self._size, rgb(background))
        else:
            screen, fitted = Image.new("1", self._size), _one_bit(fitted, _background(flat))
        screen.paste(fitted, ((width - size[0]) // 2, (height - size[1]) // 2))
        return screen


def rgb(color: int) -> tuple[int, int, int]:
    return color >> 16, color >> 8 & 255, color & 255


def _flattened(
    picture: Image.Image, background: tuple[int, int, int], eye: tuple[int, int, int]
) -> Image.Image:
    """Black line art on transparency would vanish on a black screen, so it takes the eye colour."""
    flat = Image.new("RGB", picture.size, background)
    flat.paste(picture, mask=picture)
    alpha = picture.getchannel("A")
    if alpha.getpixel((0, 0)) == 0 and not any(_contrast(flat, background).histogram()[_FAINTEST:]):
        flat.paste(eye, mask=alpha)
    return flat


def _background(picture: Image.Image) -> tuple[int, ...]:
    """The colour of most of the picture's rim, or black if the rim has no one colour."""
    right, bottom = picture.width - 1, picture.height - 1
    rim = [(right * i // 7, y) for i in range(8) for y in (0, bottom)]
    rim += [(x, bottom * i // 7) for i in range(8) for x in (0, right)]
    colors = [color for at in rim if isinstance(color := picture.getpixel(at), tuple)]
    usual = Counter(colors).most_common(1)[0][0]
    alike = sum(all(abs(a - b) < _FAINTEST for a, b in zip(c, usual, strict=True)) for c in colors)
    return usual if 2 * alike > len(colors) else (0, 0, 0)


def _contrast(picture: Image.Image, background: tuple[int, ...]) -> Image.Image:
    """The largest difference in any channel. Luminance would lose blue and red against black."""
    plain = Image.new("RGB", picture.size, background)
    red, green, blue = ImageChops.difference(picture, plain).split()
    return ImageChops.lighter(ImageChops.lighter(red, green), blue)


def _one_bit(picture: Image.Image, background: tuple[int, ...]) -> Image.Image:
    """Lights what stands out from the background. Dithering would crawl from frame to frame."""
    contrast = _contrast(picture, background)
    level = max(_FAINTEST, _dividing_level(contrast.histogram()))
    return contrast.point([0] * level + [255] * (256 - level), "1")


def _dividing_level(histogram: list[int]) -> int:
    """The lowest level of the brighter of two groups, by Otsu's method."""
    count = sum(histogram)
    total = sum(level * pixels for level, pixels in enumerate(histogram))
    dark_count = dark_total = 0
    best_spread, best_level = 0.0, 0
    for level, pixels in enumerate(histogram):
        if pixels and dark_count:
            spread = (total * dark_count - dark_total * count) ** 2 / dark_count
            spread /= count - dark_count
            if spread > best_spread:
                best_spread, best_level = spread, level
        dark_count += pixels
        dark_total += level * pixels
    return best_level
