"""Finds the sounds in the home folder, and loads a take.

Names that differ only in spelling, such as `Purr.WAV`, `purr.mp3` and the folder `purr`, are takes
of one sound. NumPy and PyAV are imported only for a file that needs converting.
"""

from collections import defaultdict
from collections.abc import Container, Iterator
from functools import lru_cache
from itertools import count
from pathlib import Path

from mochiface.audio.wav import SAMPLES_PER_MS, native_pcm
from mochiface.core.model.errors import MochifaceError
from mochiface.core.model.sounds import Take
from mochiface.packs.names import name_from_file, shortened, spelled_as_name
from mochiface.packs.starters import starter_samples, starter_takes

# What systems, editors and download sites leave beside recordings. Any other file is tried.
JUNK_FOLDERS = {"__macosx", "@eadir"}
_JUNK_FILES = {"icon\r", "readme", "license", "licence", "copying"}
_JUNK_SUFFIXES = {
    *(".txt", ".md", ".rtf", ".pdf", ".html", ".json", ".toml", ".csv", ".xml", ".nfo", ".url"),
    *(".jpg", ".jpeg", ".png", ".gif", ".webp", ".m3u", ".m3u8", ".pls", ".cue", ".zip"),
    *(".db", ".ini", ".lnk", ".bak", ".tmp", ".part", ".crdownload"),
    *(".asd", ".aup", ".aup3", ".pk", ".pkf", ".reapeaks", ".sfk", ".xmp"),
}


def scan_sounds(
    home: Path, *, starters: bool = True
) -> tuple[dict[str, tuple[Take, ...]], list[str]]:
    """The takes of each sound by "SET/NAME", and one message for each file that was skipped.

    A readable recording replaces every take of the starter of its name.
    """
    files, problems = recording_files(home)
    sounds = starter_takes() if starters else {}
    for sound, paths in files.items():
        takes: dict[str, Take] = {}
        # A file that is already spelled as its name keeps that name.
        for path in sorted(paths, key=lambda path: path.stem != name_from_file(path.stem)):
            try:
                duration_ms = _duration_ms(path)
            except MochifaceError as error:
                problems.append(str(error))
                continue
            name = _free_name(name_from_file(path.stem) or "take", takes)
            takes[name] = Take(sound=sound, name=name, duration_ms=duration_ms, path=str(path))
        if takes:
            sounds[sound] = tuple(takes[name] for name in sorted(takes))
    return dict(sorted(sounds.items())), problems


def load_samples(take: Take) -> bytes:
    """A take as 16 kHz mono 16-bit samples. Raises MochifaceError if it cannot be read."""
    if take.path is None:
        return starter_samples(take.sound, take.name)
    return _file_samples(Path(take.path))


def recording_files(home: Path) -> tuple[dict[str, list[Path]], list[str]]:
    """The user's files for each "SET/NAME", unread, and a message for each that is misplaced."""
    files: dict[str, list[Path]] = {}
    problems: list[str] = []
    root = home / "sounds"
    sets, sounds = _LongNames(), defaultdict[str, _LongNames](_LongNames)
    for path in _walk(root, problems, depth=3):
        parts = path.relative_to(root).with_suffix("").parts
        names = [sets.name_of(parts[0])]
        names += [sounds[names[0]].name_of(part) for part in parts[1:2]]
        if len(parts) == 1:
            problems.append(f"{path} is in no sound set. Move it into a folder, such as cat/.")
        elif not all(names):
            problems.append(
                f"{path} has no usable name. Rename {parts[names.index('')]!r} "
                "with some letters or digits."
            )
        else:
            files.setdefault("/".join(names), []).append(path)
    return files, problems


def is_junk(path: Path, is_folder: bool) -> bool:
    name = path.name.lower()
    if name.startswith(".") or is_folder:
        return name.startswith(".") or name in JUNK_FOLDERS
    return name in _JUNK_FILES or path.suffix.lower() in _JUNK_SUFFIXES or name.endswith("~")


class _LongNames:
    """Names files, and numbers those that differ only beyond the longest that a name may be."""

    def __init__(self) -> None:
        self._names: dict[str, str] = {}
        self._taken: set[str] = set()

    def name_of(self, stem: str) -> str:
        whole = spelled_as_name(stem)
        if whole and whole not in self._names:
            self._names[whole] = _free_name(shortened(whole), self._taken)
            self._taken.add(self._names[whole])
        return self._names.get(whole, "")


def _walk(folder: Path, problems: list[str], depth: int) -> Iterator[Path]:
    try:
        entries = [(path, path.is_dir()) for path in sorted(folder.iterdir())]
    except FileNotFoundError:
        return
    except OSError as error:
        problems.append(f"Cannot read the folder {folder}: {error.strerror}.")
        return
    for path, is_folder in entries:
        if is_junk(path, is_folder):
            continue
        if not is_folder:
            yield path
        elif depth > 1:
            yield from _walk(path, problems, depth - 1)
        else:
            problems.append(f"{path} is a folder inside a sound. Move its takes up into {folder}.")


def _free_name(name: str, taken: Container[str]) -> str:
    numbered = (shortened(name, f"_{number}") for number in count(2))
    return next(other for other in numbered if other not in taken) if name in taken else name


def _duration_ms(path: Path) -> int:
    try:
        status = path.stat()
    except OSError as error:
        raise MochifaceError(f"Cannot read {path}: {error.strerror}.") from error
    return _measured_ms(path, (status.st_size, status.st_mtime_ns, status.st_ctime_ns))


@lru_cache(maxsize=16_384)
def _measured_ms(path: Path, version: tuple[int, ...]) -> int:
    """Headers misstate lengths and hide damage, so each `version` of a file is read whole, once."""
    return max(1, round(len(_file_samples(path)) / 2 / SAMPLES_PER_MS))


def _file_samples(path: Path) -> bytes:
    if pcm := native_pcm(path):
        return pcm
    from mochiface.audio.decode import decode_clip
    from mochiface.audio.levels import to_pcm

    return to_pcm(decode_clip(path))
