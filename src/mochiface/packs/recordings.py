"""Saves a user's recordings into the home folder.

Nothing is ever overwritten: a sound that already has recordings gains takes. New files are written
in a hidden folder first and moved in only when all are whole, so a failure adds none of them.
"""

import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

from mochiface.audio.clips import cut_clips, whole_clip
from mochiface.audio.cuts import Cut
from mochiface.audio.decode import Progress
from mochiface.audio.wav import wav_bytes
from mochiface.core.model.errors import MochifaceError
from mochiface.disk import write_atomically
from mochiface.packs.names import checked_name
from mochiface.packs.sounds import recording_files


def sound_parts(sound: str) -> tuple[str, str]:
    """The two halves of "SET/NAME". Refuses anything that could lead outside the sounds folder."""
    parts = sound.split("/")
    if len(parts) != 2:
        raise MochifaceError(f"Name the sound as SET/NAME, such as cat/purr, not {sound[:200]!r}.")
    return checked_name(parts[0], "set"), checked_name(parts[1], "sound")


def save_import(home: Path, source: Path, sound: str) -> Path:
    """Converts, trims and levels a file, and returns where it was saved.

    A new sound becomes `SET/NAME.wav`; otherwise the clip is one more take in `SET/NAME/`.
    """
    sound_parts(sound)
    return _save(home, sound, [whole_clip(source)], alone=True)[0]


def save_cuts(
    home: Path, source: Path, sound: str, cuts: Sequence[Cut], progress: Progress | None = None
) -> list[Path]:
    """Saves cuts from `audio.clips.find_cuts`, or some of them, as takes in `SET/NAME/`.

    Returns the new files. A take that the sound already has is not saved twice.
    """
    if not cuts:
        raise MochifaceError("There are no cuts to save. Keep at least one.")
    return _save(home, sound, cut_clips(source, cuts, progress), alone=False)


def _save(home: Path, sound: str, clips: Iterable[bytes], *, alone: bool) -> list[Path]:
    folder = home.joinpath("sounds", *sound_parts(sound))
    existing = recording_files(home)[0].get(sound, [])
    places = _places(folder, existing, alone=alone)
    saved: list[Path] = []
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(prefix=".", suffix=".part", dir=folder.parent) as hidden:
            drafts = _write_drafts(Path(hidden), clips, existing)
            if not drafts:
                raise MochifaceError(f"{sound} already has this recording. Nothing was changed.")
            for draft in drafts:
                saved.append(next(place for place in places if _move(draft, place)))
    except BaseException as error:
        for path in saved:
            path.unlink(missing_ok=True)
        for emptied in (folder, folder.parent):
            with suppress(OSError):
                emptied.rmdir()
        if isinstance(error, OSError):
            raise MochifaceError(
                f"Cannot save {sound} in {folder.parent}: {error.strerror}. Nothing was changed."
            ) from error
        raise
    return saved


def _write_drafts(hidden: Path, clips: Iterable[bytes], existing: list[Path]) -> list[Path]:
    by_size: dict[int, list[Path]] = {}
    for path in filter(Path.is_file, existing):
        by_size.setdefault(path.stat().st_size, []).append(path)
    drafts: list[Path] = []
    for data in map(wav_bytes, clips):
        if all(path.read_bytes() != data for path in by_size.get(len(data), ())):
            drafts.append(hidden / str(len(drafts)))
            write_atomically(drafts[-1], data)
    return drafts


def _places(folder: Path, existing: list[Path], *, alone: bool) -> Iterator[Path]:
    """Where new files may go, in order. Takes are numbered on from the highest there is."""
    if alone and not existing:
        yield folder.with_suffix(".wav")
    numbers = [int(path.stem) for path in existing if path.stem.isdecimal() and len(path.stem) < 6]
    folder.mkdir(exist_ok=True)
    for number in count(max([len(existing), *numbers]) + 1):
        yield folder / f"{number:03}.wav"


def _move(draft: Path, place: Path) -> bool:
    """Puts a file in place in one step. False if the place is taken, even a moment ago."""
    try:
        os.link(draft, place)
    except OSError:
        if os.path.lexists(place):
            return False
        draft.rename(place)  # FAT, as on a memory card, has no hard links
    return True
