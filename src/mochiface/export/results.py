"""What every export gives back: its files, and a report that is plain data."""

import io
import re
import zipfile
from dataclasses import dataclass, field

from mochiface.core.model.errors import MochifaceError
from mochiface.export.next_steps import README, Step, readme
from mochiface.packs.archives import zip_entry

# Exported GIFs, zips and C files say where they came from.
SIGNATURE = "Exported by mochiface"

KB, MB = 1024, 1024 * 1024

# xiaozhi's usual assets partitions, by the board that has each.
ASSETS_PARTITIONS = {
    "4 MB flash": 1 * MB,
    "8 MB flash": 2 * MB,
    "16 MB flash, ESP32-C3": 4000 * KB,
    "16 MB flash": 8 * MB,
    "32 MB flash": 16 * MB,
}


@dataclass(frozen=True)
class Item:
    """One animation. `size_bytes` leaves out what it shares with an earlier one."""

    name: str
    frames: int
    duration_ms: int
    size_bytes: int


@dataclass(frozen=True)
class Fit:
    board: str
    partition_bytes: int
    fits: bool


@dataclass(frozen=True)
class Report:
    """`size_bytes` is what the export takes in flash. `states` names each state's animation.

    `steps` say what to do with the files.
    """

    mode: str
    size: tuple[int, int]
    animations: list[Item]
    states: dict[str, str]
    size_bytes: int
    partitions: list[Fit] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    steps: list[Step] = field(default_factory=list)


@dataclass(frozen=True)
class Export:
    """`files` maps relative paths, with forward slashes, to their contents."""

    files: dict[str, bytes]
    report: Report

    @property
    def files_with_readme(self) -> dict[str, bytes]:
        return self.files | {README: readme(self.report.steps)}

    def zipped(self) -> bytes:
        """All the files and a README as one download. The same files give the same bytes."""
        buffer = io.BytesIO()
        with zipfile.ZipFile(buffer, "w") as archive:
            archive.comment = SIGNATURE.encode()
            for name, data in self.files_with_readme.items():
                archive.writestr(zip_entry(name), data)
        return buffer.getvalue()


def against_partitions(size_bytes: int) -> list[Fit]:
    return [Fit(board, room, size_bytes <= room) for board, room in ASSETS_PARTITIONS.items()]


def amount(size_bytes: int) -> str:
    """In the units of a partition table, where 1 KB is 1,024 bytes."""
    if size_bytes >= MB:
        return f"{size_bytes / MB:.2f}".removesuffix(".00") + " MB"
    return f"{size_bytes / KB:.0f} KB" if size_bytes >= KB else f"{size_bytes} bytes"


def parse_amount(text: str) -> int:
    """Bytes, from a size as a partition table has it: 2M, 1.5 MB, 4000K or 0x200000."""
    lowered = text.strip().lower()
    size_bytes = 0
    if re.fullmatch(r"0x[0-9a-f]{1,9}", lowered):
        size_bytes = int(lowered, 16)
    elif match := re.fullmatch(r"(\d{1,10}(?:\.\d{1,9})?) *(?:([km])i?)?b?", lowered):
        size_bytes = int(float(match[1]) * {"k": KB, "m": MB, None: 1}[match[2]])
    if size_bytes < KB:
        raise MochifaceError(f"Give the size as in 2MB, 700KB or 0x200000, not {text[:40]!r}.")
    return size_bytes
