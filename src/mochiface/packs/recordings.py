"""Saves a user's recordings into the home folder.

Nothing is ever overwritten: a sound that already has recordings gains takes. The takes of one
recording are all added, or none are.
"""

import os
from collections.abc import Iterable, Iterator, Sequence
from itertools import count, filterfalse, islice
from pathlib import Path

from mochiface.audio.clips import cut_clips, whole_clip
from mochiface.audio.cuts import Cut
from mochiface.audio.decode import Progress
from mochiface.audio.wav import wav_bytes
from mochiface.core.model.errors import MochifaceError
from mochiface.disk import changing, digest_of, draft_folder
from mochiface.packs.names import checked_name
from mochiface.packs.sounds import JUNK_FOLDERS, recording_files


def sound_parts(sound: str) -> tuple[str, str]:
    """The two halves of "SET/NAME". Refuses anything that could lead outside the sounds folder."""
    parts = sound.split("/")
    if len(parts) != 2:
        raise MochifaceError(f"Name the sound as SET/NAME, such as cat/purr, not {sound[:200]!r}.")
    for part in JUNK_FOLDERS.intersection(parts):
        raise MochifaceError(f"A folder called {part} is never read. Choose another name.")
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
    sound = "/".join(sound_parts(sound))
    folder = home / "sounds" / sound
    try:
        with draft_folder(home) as work:
            drafts = []
            for number, clip in enumerate(clips):
                drafts.append(work / str(number))
                drafts[-1].write_bytes(wav_bytes(clip))
            with changing(home) as change:
                existing = recording_files(home)[0].get(sound, [])
                digests = {digest_of(path) for path in existing if path.is_file()}
                drafts = [draft for draft in drafts if digest_of(draft) not in digests]
                if not drafts:
                    raise MochifaceError(
                        f"{sound} already has this recording. Nothing was changed."
                    )
                places = filterfalse(os.path.lexists, _places(folder, existing, alone=alone))
                saved = list(islice(places, len(drafts)))
                for draft, place in zip(drafts, saved, strict=True):
                    change.add(draft, place)
    except OSError as error:
        raise MochifaceError(
            f"Cannot save {sound} in {folder.parent}: {error.strerror}. Nothing was changed."
        ) from error
    return saved


def _places(folder: Path, existing: list[Path], *, alone: bool) -> Iterator[Path]:
    """Where new files may go, in order. Takes are numbered on from the highest there is."""
    if alone and not existing:
        yield folder.with_suffix(".wav")
    numbers = [int(path.stem) for path in existing if path.stem.isdecimal() and len(path.stem) < 6]
    for number in count(max([len(existing), *numbers]) + 1):
        yield folder / f"{number:03}.wav"
