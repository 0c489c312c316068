"""Changes of several files, which end whole or not at all, and the lock that hides half of one."""

import errno
import logging
import os
import shutil
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from mochiface.disk.drafts import JOURNAL, clear_drafts, draft_folder, remove
from mochiface.disk.files import failing_as, flush
from mochiface.disk.journal import carry_out, settle
from mochiface.disk.locks import locked


class _Held(threading.local):
    def __init__(self) -> None:
        self.homes: set[Path] = set()


_held = _Held()


@contextmanager
def home_lock(home: Path) -> Iterator[None]:
    """Within this block no change is half made, by any thread or process. It may be nested.

    The change of a run that was killed is settled first. A missing home needs no lock.
    Do not wait in here for another thread or process that reads the home folder.
    """
    key = home.resolve()
    with ExitStack() as held:
        if key not in _held.homes and home.is_dir():
            with suppress(PermissionError):
                held.enter_context(locked(home))
                _settle_killed_changes(home)
            _held.homes.add(key)
            held.callback(_held.homes.remove, key)
        yield


def _settle_killed_changes(home: Path) -> None:
    # A change holds the lock for as long as it has a journal, so the owners of these are dead.
    for journal in list(home.glob(f".*.part/{JOURNAL}")):
        try:
            settle(journal.parent)
            remove(journal.parent)
        except (OSError, ValueError) as error:
            message = "A change was cut short, and cannot be finished yet. Its files are in %s. %s"
            logging.getLogger("mochiface").warning(message, journal.parent, error)


def clear_leftovers(home: Path) -> None:
    """Settles and clears what killed runs left. The work of a run that is alive is not touched."""
    with home_lock(home):
        clear_drafts(home)


class Change:
    """A list of things to do to files and folders. `changing` makes one, and carries it out.

    Everything leaves before anything arrives, so one thing may take another's place.
    """

    def __init__(self) -> None:
        self._leaving: list[Path] = []
        self._arriving: dict[Path, Path | bytes] = {}
        self._private: set[Path] = set()

    def write(self, place: Path, data: bytes, *, private: bool = False) -> None:
        """Writes a file, in the place of any that is there and with its permissions."""
        if os.path.lexists(place):
            self.delete(place)
        if private:
            self._private.add(place.absolute())
        self._arrive(place, data)

    def add(self, draft: Path, place: Path) -> None:
        """Moves a file or folder that was made in a draft folder to a free place."""
        self._arrive(place, draft.absolute())

    def move(self, path: Path, place: Path) -> None:
        """Moves one of the user's files or folders to a free place."""
        self.delete(path)
        self.add(path, place)

    def delete(self, path: Path) -> None:
        """Deletes a file or folder for good, but for what was moved out of it before."""
        self._leaving.append(path.absolute())

    def _arrive(self, place: Path, content: Path | bytes) -> None:
        if self._arriving.setdefault(place.absolute(), content) is not content:
            raise FileExistsError(errno.EEXIST, "Two files would have this name", str(place))

    def _commit(self, home: Path) -> None:
        if not (self._leaving or self._arriving):
            return
        with ExitStack() as held:
            with failing_as(home):
                folder = held.enter_context(draft_folder(home))
            kept = {path: folder / f"old{number}" for number, path in enumerate(self._leaving)}
            placing: dict[Path, Path] = {}
            for place, content in self._arriving.items():
                top = _first_missing(place, kept)
                staged = placing.setdefault(top, folder / f"new{len(placing)}")
                staged /= place.relative_to(top)
                if isinstance(content, Path) and content in kept:
                    kept[content] = staged
                else:
                    with failing_as(place):
                        self._stage(content, staged, place)
            carry_out(folder, list(kept.items()), list(placing.items()))

    def _stage(self, content: Path | bytes, staged: Path, place: Path) -> None:
        staged.parent.mkdir(parents=True, exist_ok=True)
        if isinstance(content, Path):
            shutil.move(content, staged)
        else:
            staged.touch(0o600 if place in self._private else 0o666)
            staged.write_bytes(content)
            if place.is_file() and place not in self._private:
                shutil.copymode(place, staged)
        flush(staged)


def _first_missing(place: Path, leaving: dict[Path, Path]) -> Path:
    """The outermost part of a path that has to be made. All that is in it arrives in one step."""
    for path in (*reversed(place.parents), place):
        if path in leaving or not os.path.lexists(path):
            return path
        if not path.is_dir():
            break
    raise FileExistsError(errno.EEXIST, "Something else is in the way", str(path))


@contextmanager
def changing(home: Path) -> Iterator[Change]:
    """Gives a change to fill in, and makes it when the block ends: all of it, or none.

    The home folder is locked throughout, so do slow work before, in a `draft_folder`. The files
    may be outside the home folder. Its next reader still settles the change after a kill.
    """
    home.mkdir(parents=True, exist_ok=True)
    with home_lock(home):
        change = Change()
        yield change
        change._commit(home.absolute())
