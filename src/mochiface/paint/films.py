"""Reads the animations of image themes: their timing at once, and their pictures on demand."""

import struct
import warnings
from io import BytesIO
from itertools import accumulate
from pathlib import Path
from stat import S_ISREG
from typing import BinaryIO

from PIL import Image

from mochiface.core.model.errors import MochifaceError
from mochiface.core.model.frames import Film

from .cels import MAX_FILE_BYTES, MAX_SIDE_PX, Cel, Disposal, check_count, check_size
from .containers import Size, split

# Browsers give this to a frame that asks for 10 ms or less, so it is what the artist saw.
USUAL_DELAY_MS = 100

_FORMATS = ("GIF", "PNG", "WEBP", "JPEG", "BMP")
_DAMAGE = (OSError, ValueError, EOFError, SyntaxError, struct.error, Image.DecompressionBombError)
_UNREADABLE = "it is damaged, or is not a GIF, PNG, WebP, JPEG or BMP image."


def read_film(path: Path) -> Film:
    """The timing of a GIF, PNG, APNG or WebP, read without decoding it. A still is one picture.

    Raises MochifaceError if the file is unreadable or over the limits.
    """
    delays_ms = (cel.delay_ms if cel.delay_ms > 10 else USUAL_DELAY_MS for cel in Reel(path).cels)
    return Film(source=str(path), ends_ms=tuple(accumulate(delays_ms)))


class Reel:
    """Composites a file's cels as a browser does. It holds one picture, and no open file.

    A MochifaceError from it calls the file by `label`, which is its path unless given.
    """

    def __init__(self, path: Path, label: str | None = None) -> None:
        self._path = path
        self._label = label or str(path)
        try:
            self.size, self.cels = _scan(path)
        except _DAMAGE as error:
            raise self._refusal(error) from error
        self.rewind()

    def rewind(self) -> None:
        """Lets go of the picture."""
        self.index = -1
        self._canvas = self._beneath = Image.new("RGBA", (0, 0))

    def picture(self, index: int, budget_px: int | None = None) -> Image.Image:
        """The RGBA picture at `index`, which is the caller's only until the next call.

        Given a budget, it stops after decoding about that many pixels. `self.index` says which
        picture it has reached, and the next call goes on from there.
        """
        first = index
        while first != self.index and first > 0 and not self._starts_afresh(first):
            first -= 1
        if first == self.index:
            first += 1
        else:
            self._canvas = Image.new("RGBA", self.size)
            self.index = -1
        spent_px = 0
        for at in range(first, index + 1):
            spent_px += self._draw(at)
            if budget_px is not None and spent_px >= budget_px:
                break
        return self._canvas

    def _starts_afresh(self, index: int) -> bool:
        """Whether this picture and all later ones owe nothing to earlier cels."""
        whole = (0, 0, *self.size)
        before, cel = self.cels[index - 1], self.cels[index]
        if before.box == whole and before.disposal is Disposal.CLEAR:
            return True
        return cel.box == whole and not cel.blends and cel.disposal is not Disposal.RESTORE

    def _draw(self, index: int) -> int:
        """Draws the next cel, and returns the cost in pixels. A damaged one changes nothing."""
        cel = self.cels[index]
        patch = self._decode(cel)
        if self.index >= 0:
            before = self.cels[self.index]
            if before.disposal is Disposal.CLEAR:
                self._canvas.paste(0, before.box)
            elif before.disposal is Disposal.RESTORE:
                self._canvas.paste(self._beneath, before.box)
        if cel.disposal is Disposal.RESTORE:
            self._beneath = self._canvas.crop(cel.box)
        if cel.blends:
            self._canvas.alpha_composite(patch, cel.box[:2])
        else:
            self._canvas.paste(patch, cel.box[:2])
        self.index = index
        return patch.width * patch.height + 10_000  # Opening even a tiny cel costs this much.

    def _decode(self, cel: Cel) -> Image.Image:
        try:
            with self._path.open("rb") as file:
                data = b"".join(_read(file, piece) for piece in cel.pieces)
            with Image.open(BytesIO(data), formats=_FORMATS) as still:
                check_size(*still.size)
                if still.mode.startswith("I"):
                    # Converting 16-bit grey would clip it to white, not scale it.
                    return still.point(lambda level: level / 257).convert("L").convert("RGBA")
                return still.convert("RGBA")
        except _DAMAGE as error:
            raise self._refusal(error) from error

    def _refusal(self, error: Exception) -> MochifaceError:
        if isinstance(error, MochifaceError):
            reason = str(error)
        elif isinstance(error, Image.DecompressionBombError):
            reason = f"it is far over the limit of {MAX_SIDE_PX:,} px a side. Scale it down."
        elif isinstance(error, OSError) and error.strerror:
            reason = f"{error.strerror.lower()}."
        else:
            reason = _UNREADABLE
        return MochifaceError(f"Cannot use {self._label}: {reason}")


def _scan(path: Path) -> tuple[Size, list[Cel]]:
    status = path.stat()
    if not S_ISREG(status.st_mode):
        raise MochifaceError("it is not a file.")
    if status.st_size > MAX_FILE_BYTES:
        raise MochifaceError(f"it is over {MAX_FILE_BYTES // 1_000_000} MB. Shorten it.")
    with path.open("rb") as file:
        animation = split(file, status.st_size)
        if animation is None:
            return _scan_still(file, status.st_size)
        size, stored = animation
        check_size(*size)
        cels: list[Cel] = []
        for cel in stored:
            check_size(*cel.box[2:])
            cels.append(cel)
            check_count(len(cels))
    if not cels:
        raise MochifaceError(_UNREADABLE)
    return size, cels


def _scan_still(file: BinaryIO, length: int) -> tuple[Size, list[Cel]]:
    # Our own limit is far lower than the one that Pillow warns of.
    with warnings.catch_warnings(action="ignore", category=Image.DecompressionBombWarning):
        size = Image.open(file, formats=_FORMATS).size
    check_size(*size)
    whole = (range(length),)
    return size, [
        Cel(box=(0, 0, *size), delay_ms=0, blends=False, disposal=Disposal.KEEP, pieces=whole)
    ]


def _read(file: BinaryIO, piece: bytes | range) -> bytes:
    if isinstance(piece, bytes):
        return piece
    file.seek(piece.start)
    return file.read(len(piece))
