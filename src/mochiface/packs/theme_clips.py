"""Finds the clips in a pack: each is one image file, or a run of numbered stills."""

import os
import re
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

from mochiface.core.model.errors import MochifaceError
from mochiface.paint.cels import MAX_FRAMES
from mochiface.paint.films import Reel

from .archives import MAX_FILES, is_clutter

IMAGE_SUFFIXES = (".gif", ".png", ".apng", ".webp", ".jpg", ".jpeg", ".bmp")
# Numbers that do not count frames: "128x64", "@2x", and a splitter's "delay-0.04s".
_DELAY = re.compile(r"delay-(\d{1,2}(?:\.\d+)?)s", re.IGNORECASE)
_SIZE = re.compile(r"\d+x\d+|\d+(?:x|px)(?![a-z])", re.IGNORECASE)


@dataclass(frozen=True)
class Clip:
    """`files` are in playing order, and relative to the pack."""

    files: tuple[Path, ...]

    @property
    def label(self) -> str:
        first, last = self.files[0], self.files[-1]
        label = first.as_posix()
        if len(self.files) > 1:
            label += f" to {last.name}"
        return "".join(letter if letter.isprintable() else "?" for letter in label)


def find_clips(pack: Path) -> list[Clip]:
    """Every clip under the folder, in natural order."""
    runs: dict[tuple[Path, str], list[Path]] = defaultdict(list)
    for file in sorted(_image_files(pack), key=_natural):
        runs[file.parent, _pattern(file)].append(file)
    clips = []
    for alike in runs.values():
        for run in _split_by_prefix(alike):
            if len(run) > 1 and _are_frames(pack, run):
                clips.append(Clip(tuple(run)))
            else:
                clips += [Clip((file,)) for file in run]
    return clips


def words(name: str) -> list[str]:
    """The lower-case words of a file's or folder's name, without numbers and sizes."""
    name = _SIZE.sub(" ", _DELAY.sub(" ", name))
    return re.findall(r"[^\W\d_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower())


def named_delay_ms(file: Path) -> int | None:
    """The delay that a GIF splitter wrote into the name, as in `frame_03_delay-0.04s.png`."""
    found = _DELAY.search(file.stem)
    return min(round(float(found[1]) * 1000), 60_000) if found else None


def _image_files(pack: Path) -> list[Path]:
    def refuse(error: OSError) -> None:
        raise MochifaceError(f"Cannot read {error.filename}: {error.strerror}.")

    images = []
    seen = 0
    for folder, folders, names in os.walk(pack, onerror=refuse):
        seen += len(folders) + len(names)
        if seen > MAX_FILES:
            raise MochifaceError(
                f"{pack} holds more than {MAX_FILES:,} files. Give the folder with the images."
            )
        folders[:] = [name for name in folders if not is_clutter(name)]
        inside = Path(folder).relative_to(pack)
        images += [
            inside / name
            for name in names
            if name.lower().endswith(IMAGE_SUFFIXES) and not is_clutter(name)
        ]
    return images


def _natural(file: Path) -> tuple[list[str | int], str]:
    """Sorts 2 before 10."""
    pieces = re.split(r"(\d+)", file.with_suffix("").as_posix().lower())
    return [int(piece) if i % 2 else piece for i, piece in enumerate(pieces)], file.name


def _counted(file: Path) -> str:
    """The part of a name whose numbers may count frames."""
    return _SIZE.sub("", _DELAY.sub("", file.stem)).lower()


def _pattern(file: Path) -> str:
    """What all the frames of one run have in common."""
    sizes = "".join(_SIZE.findall(file.stem))
    return re.sub(r"\d+", "#", _counted(file)) + sizes + file.suffix.lower()


def _split_by_prefix(files: list[Path]) -> list[list[Path]]:
    """`take1_01` and `take2_01` start two runs, but `01_layer_1` and `02_layer_2` are in one."""
    runs: dict[str, list[Path]] = defaultdict(list)
    for file in files:
        runs[re.sub(r"\d+\D*$", "", _counted(file))].append(file)
    return list(runs.values()) if len(runs) < len(files) else [files]


def _are_frames(pack: Path, files: list[Path]) -> bool:
    """Numbered animations are takes, and `happy_64` and `happy_128` of those widths are sizes."""
    if not re.search(r"\d", _counted(files[0])):
        return False
    if len(files) > MAX_FRAMES:
        return True
    named_for_width = True
    for file in files:
        try:
            reel = Reel(pack / file)
        except MochifaceError:
            return True  # The import reports it, if this run is used.
        if len(reel.cels) > 1:
            return False
        named_for_width &= str(reel.size[0]) in re.findall(r"\d+", file.stem)
    return not named_for_width
