"""Makes several moves as one, in a way that the next run can settle if this one is killed.

The moves pass through a draft folder, in two rounds. First all that leaves its place is gathered
there. Then all that arrives is put in place. A journal in the folder lists both rounds, and a
mark beside it says that the second has begun. After a kill, the first round is taken back and the
second is finished. Neither deletes anything outside the draft folder.
"""

import errno
import filecmp
import json
import os
import shutil
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from itertools import count
from pathlib import Path

from mochiface.disk.drafts import JOURNAL, remove
from mochiface.disk.files import failing_as, flush, flush_names, write_atomically

# A path outside the draft folder, and the path inside it that it is moved to or from.
Move = tuple[Path, Path]

_PLACING = "placing"


def carry_out(folder: Path, gathering: Sequence[Move], placing: Sequence[Move]) -> None:
    """`folder` is a draft folder in a locked home. After an OSError, all is where it was.

    Ctrl-C is settled at once, in the same way as a kill.
    """
    home = folder.parent
    rounds = [
        [[_written(path, home) for path in move] for move in moves]
        for moves in (gathering, placing)
    ]
    with ExitStack() as undo:
        undo.callback(settle, folder)
        with failing_as(home):
            write_atomically(folder / JOURNAL, json.dumps(rounds).encode())
        for each in (folder, home):
            flush_names(each)
        for place, kept in gathering:
            with failing_as(place):
                _move(place, kept, folder)
        with failing_as(home):
            (folder / _PLACING).touch()
        flush_names(folder)
        _place(placing, folder)
        for parent in {place.parent for place, _ in (*gathering, *placing)}:
            flush_names(parent)
        (folder / JOURNAL).unlink()


def _place(placing: Sequence[Move], folder: Path) -> None:
    """The second round. If the disk refuses, it is taken back, and so the first will be too."""
    for done, (place, kept) in enumerate(placing):
        try:
            with failing_as(place):
                _move(kept, place, folder)
        except OSError:
            for placed, origin in placing[:done]:
                if os.path.lexists(origin):
                    remove(placed)
                else:
                    placed.rename(origin)
            (folder / _PLACING).unlink()
            raise


def settle(folder: Path) -> None:
    """Takes back or finishes the moves in a draft folder's journal. It is safe to repeat."""
    if not (folder / JOURNAL).exists():
        return
    gathering, placing = json.loads((folder / JOURNAL).read_bytes())
    for place, kept in placing if (folder / _PLACING).exists() else reversed(gathering):
        _merge(folder.parent / kept, folder.parent / place, folder)
    (folder / JOURNAL).unlink()


def _written(path: Path, home: Path) -> str:
    """Relative where it can be, so that a home folder may be moved before it is next opened."""
    return str(path.relative_to(home) if path.is_relative_to(home) else path)


def _merge(kept: Path, place: Path, folder: Path) -> None:
    """Moves what is kept to its place, or beside whatever else has been put there since."""
    with suppress(NotADirectoryError):
        remove(_draft_of_copy(place, folder))
    if not os.path.lexists(kept):
        return
    if not os.path.lexists(place):
        _move(kept, place, folder)
    elif kept.is_dir() and place.is_dir() and not kept.is_symlink():
        for child in list(kept.iterdir()):
            _merge(child, place / child.name, folder)
    elif not (kept.is_file() and place.is_file() and filecmp.cmp(kept, place, shallow=False)):
        others = (place.with_stem(f"{place.stem}_recovered_{number}") for number in count(1))
        _move(kept, next(other for other in others if not os.path.lexists(other)), folder)


def _move(source: Path, target: Path, folder: Path) -> None:
    """The target appears in one step. Between two disks it is a copy.

    The source then goes a moment later, or stays if it is in the draft folder.
    """
    if os.path.lexists(target):
        raise FileExistsError(errno.EEXIST, "Something else is in the way", str(target))
    target.parent.mkdir(parents=True, exist_ok=True)
    try:
        source.rename(target)
    except OSError as error:
        if error.errno != errno.EXDEV:
            raise
        _copy(source, target, _draft_of_copy(target, folder))
        if not source.is_relative_to(folder):
            remove(source)


def _draft_of_copy(target: Path, folder: Path) -> Path:
    """Named after the draft folder, so that `settle` can find it."""
    return target.with_name(f".copy_{folder.name[1:]}")


def _copy(source: Path, target: Path, draft: Path) -> None:
    try:
        remove(draft)
        if source.is_dir() and not source.is_symlink():
            shutil.copytree(source, draft, symlinks=True)
        else:
            shutil.copy2(source, draft, follow_symlinks=False)
        flush(draft)
        draft.rename(target)
    except BaseException:
        remove(draft)
        raise
