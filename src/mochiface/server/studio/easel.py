"""Draws previews one at a time on a thread of its own, and keeps the latest within a bound."""

import asyncio
import io
from collections.abc import Callable, Hashable
from concurrent.futures import ThreadPoolExecutor

from mochiface.export.gif import encode_gif
from mochiface.export.portraits import Portrait
from mochiface.paint.cache import ByteCache
from mochiface.paint.images import Painter

SIZE = (256, 128)
_CACHE_BYTES = 1_500_000
_FRAME_MS, _MOST_FRAMES = 80, 60
_COLORS = 48


class Easel:
    """Call it from the server's event loop alone."""

    def __init__(self) -> None:
        self._thread = ThreadPoolExecutor(1, "mochiface previews")
        self._kept: ByteCache[bytes] = ByteCache(_CACHE_BYTES)
        self._painter: Painter | None = None

    async def draw(self, key: Hashable | None, picture: Callable[[Painter], bytes]) -> bytes:
        """A picture with a `key` is drawn once, for as long as it is kept."""
        if kept := self._kept.get(key):
            return kept
        data = await asyncio.wrap_future(self._thread.submit(self._paint, picture))
        return data if key is None else self._kept.put(key, data, len(data))

    def _paint(self, picture: Callable[[Painter], bytes]) -> bytes:
        self._painter = self._painter or Painter(SIZE, color=True)
        return picture(self._painter)


def still(portrait: Portrait, painter: Painter, at_ms: int | None = None) -> bytes:
    """A JPEG."""
    buffer = io.BytesIO()
    painter.image(portrait.still(at_ms)).save(buffer, "JPEG", quality=93, subsampling=0)
    return buffer.getvalue()


def moving(portrait: Portrait, painter: Painter) -> bytes:
    """A GIF. A long scene gets fewer frames a second, and a long film shows only its start."""
    frames = portrait.loop(max(_FRAME_MS, portrait.loop_ms // _MOST_FRAMES))
    return encode_gif(frames[: 2 * _MOST_FRAMES], painter, _COLORS).data
