"""What an animated file is made of, whatever its format, and how large it may be."""

from dataclasses import dataclass
from enum import Enum, auto

from mochiface.core.model.errors import MochifaceError

MAX_SIDE_PX = 2048
MAX_FRAMES = 2000
MAX_FILE_BYTES = 200_000_000

Box = tuple[int, int, int, int]


class Disposal(Enum):
    """What becomes of a cel's box before the next cel is drawn."""

    KEEP = auto()
    CLEAR = auto()
    RESTORE = auto()


@dataclass(frozen=True, kw_only=True, slots=True)
class Cel:
    """One stored frame, which may cover only a part of the picture.

    `pieces`, joined, are a still image file: each is bytes, or a range of the source file. A cel
    that `blends` lets the earlier picture show through its transparent pixels.
    """

    box: Box
    delay_ms: int
    blends: bool
    disposal: Disposal
    pieces: tuple[bytes | range, ...]


def check_size(width: int, height: int) -> None:
    if max(width, height) > MAX_SIDE_PX:
        raise MochifaceError(
            f"it is {width:,}×{height:,} px, and the limit is {MAX_SIDE_PX:,} px a side. "
            "Scale it down."
        )
    if min(width, height) < 1:
        raise MochifaceError("it has no pixels.")


def check_count(frames: int) -> None:
    if frames > MAX_FRAMES:
        raise MochifaceError(f"it has more than {MAX_FRAMES:,} frames. Shorten it.")
