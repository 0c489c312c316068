"""The one door for everything that wants a picture of a frame.

NumPy is slow to import, so only the painters that need it do so, when they are made.
"""

import io

from PIL import Image

from mochiface.core.face.mono import MonoPainter
from mochiface.core.model.errors import MochifaceError
from mochiface.core.model.frames import CUT, HEIGHT, WIDTH, Frame

from .pictures import Projector

MIN_SIDE_PX = 16
MAX_SIDE_PX = 4096

_TRANSPOSE = Image.Transpose.TRANSPOSE


def encode_png(image: Image.Image) -> bytes:
    buffer = io.BytesIO()
    image.save(buffer, "PNG")
    return buffer.getvalue()


def encode_jpeg(image: Image.Image) -> bytes:
    buffer = io.BytesIO()
    image.save(buffer, "JPEG", quality=93, subsampling=0)
    return buffer.getvalue()


class BitPainter:
    """Draws frames, pictures included, for a 1-bit screen of 128×64 or 128×32.

    While `live`, a heavy film may lag rather than hold up the caller.
    """

    def __init__(self, height: int = 64, *, live: bool = True) -> None:
        self._shapes = MonoPainter(height=height)
        self._projector = Projector((WIDTH, height), color=False)
        self._live = live

    def paint(self, frame: Frame) -> int:
        """One integer, whose bit `x * height + y` is the pixel."""
        if frame.picture is None:
            return self._shapes.paint(frame)
        picture = self._projector.picture(frame, live=self._live)
        if picture and frame.note:
            from .notes import picture_aside

            place = self._shapes.notes.face_place(frame.note)
            picture = picture_aside(picture, place, picture.height / HEIGHT, 0)
        columns = picture.transpose(_TRANSPOSE).tobytes("raw", "1;R") if picture else b""
        return self._shapes.paint(frame, under=int.from_bytes(columns, "little"))


class Painter:
    """Draws frames as Pillow images of one size. Use each painter from one thread at a time.

    A stream to a viewer should be `live`: a heavy film may then lag rather than hold it up.
    """

    def __init__(
        self,
        size: tuple[int, int] = (128, 64),
        *,
        color: bool = False,
        round_screen: bool = False,
        live: bool = False,
    ) -> None:
        width, height = size
        if not all(type(side) is int and MIN_SIDE_PX <= side <= MAX_SIDE_PX for side in size):
            raise MochifaceError(
                f"Cannot draw at {width}×{height}: each side must be a whole number of pixels "
                f"from {MIN_SIDE_PX} to {MAX_SIDE_PX}."
            )
        self.size = size = width, height
        self._live = live
        if color:
            from .color import ColorPainter

            self._color = ColorPainter(size, round_screen=round_screen)
            self._draw = self._draw_color
        elif size in ((WIDTH, 64), (WIDTH, 32)) and not round_screen:
            self._bits = BitPainter(height, live=live)
            self._draw = self._draw_bits
        else:
            from .sprites import Viewport

            self._viewport = Viewport(size, round_screen)
            self._projector = Projector(size, color=False)
            self._draw = self._draw_coverage

    def image(self, frame: Frame) -> Image.Image:
        """A new image, in mode "RGB" for a colour painter and otherwise "1"."""
        return self._draw(frame)

    def _draw_color(self, frame: Frame) -> Image.Image:
        return self._color.paint(frame, live=self._live)

    def _draw_bits(self, frame: Frame) -> Image.Image:
        width, height = self.size
        columns = self._bits.paint(frame).to_bytes(width * height // 8, "little")
        return Image.frombytes("1", (height, width), columns, "raw", "1;R").transpose(_TRANSPOSE)

    def _draw_coverage(self, frame: Frame) -> Image.Image:
        picture = self._projector.picture(frame, live=self._live)
        picture = picture and self._viewport.picture_aside(picture, frame)
        levels = picture.convert("L") if picture else Image.new("L", self.size)
        for sprite, box in self._viewport.place(frame, lift=0, glow=0):
            levels.paste(0 if sprite.ink == CUT else 255, box, sprite.mask)
        return levels.convert("1", dither=Image.Dither.NONE)
