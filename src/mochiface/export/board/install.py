"""Copies an exported folder to a board. Whatever it would replace is backed up and asked about."""

from collections.abc import Callable, Sequence
from pathlib import Path

from mochiface.core.model.errors import MochifaceError
from mochiface.disk import draft_folder, write_atomically
from mochiface.export.board.bundle import CONFIG
from mochiface.export.board.manifest import MANIFEST, digest, read_manifest
from mochiface.export.board.remote import Remote, connect

OLDEST_RELEASE = (1, 24)


def install(
    folder: Path,
    port: str,
    backup: Path,
    agree: Callable[[Sequence[str]], bool],
    tell: Callable[[str], None],
) -> None:
    """Sends only what differs. The board's own `config.py` is never replaced.

    `agree` is given the files that would be replaced or removed, once they are safe in `backup`.
    """
    paths = [*read_manifest((folder / MANIFEST).read_bytes()), MANIFEST, CONFIG]
    # With main.py last, a first install that is cut short starts nothing.
    files = {path: (folder / path).read_bytes() for path in sorted(paths, key="main.py".__eq__)}
    with connect(port) as board:
        _check_version(board, files["lib/mochiboard/__init__.mpy"][1])
        listed = read_manifest(board.read(MANIFEST)) if board.size(MANIFEST) else {}
        sizes = {p: size for p in (*files, *listed) if (size := board.size(p)) is not None}
        digests = {path: board.digest(path) for path in sizes}
        wanted = {path: data for path, data in files.items() if digests.get(path) != digest(data)}
        if CONFIG in sizes and wanted.pop(CONFIG, None) is not None:
            tell(
                f"The board keeps its own {CONFIG}. To use the one in {folder}, run: "
                f"mpremote connect {port} cp {folder / CONFIG} :{CONFIG}"
            )
        stale = [path for path in listed if path not in files and digests.get(path) == listed[path]]
        losing = sorted(path for path in (*wanted, *stale) if path in sizes)
        is_tight = _is_tight(board, list(map(len, wanted.values())), [sizes[p] for p in losing])

        if losing:
            with draft_folder(backup.parent) as draft:
                for path in losing:
                    write_atomically(draft / path, board.read(path), private=True)
                draft.rename(backup)
            tell(f"What would be replaced is backed up in {backup}.")
            if not agree(losing):
                raise MochifaceError("The board is as it was.")
        for path in losing if is_tight else stale:
            board.remove(path)
        for count, (path, data) in enumerate(wanted.items(), 1):
            tell(f"Copying {count} of {len(wanted)}: {path}")
            board.write(path, data)
    tell("Installed. The board is starting." if wanted else "The board is up to date.")


def _check_version(board: Remote, bytecode: int) -> None:
    release, its_bytecode = board.version()
    if release < OLDEST_RELEASE or its_bytecode != bytecode:
        raise MochifaceError(
            f"The board has MicroPython {release[0]}.{release[1]}. It needs "
            f"{OLDEST_RELEASE[0]}.{OLDEST_RELEASE[1]} or later, with bytecode version {bytecode}."
        )


def _is_tight(board: Remote, coming: Sequence[int], going: Sequence[int]) -> bool:
    """Whether the old files must go first. Otherwise each stays until its successor is whole."""
    block_bytes, free = board.room()

    def blocks(sizes: Sequence[int]) -> int:
        return sum(-(-size // block_bytes) for size in sizes)

    if (short := blocks(coming) - blocks(going) - free) > 0:
        raise MochifaceError(
            f"The board needs {short * block_bytes // 1024} kB more room, and is as it was. "
            "Export with --no-sounds, or remove some of its files."
        )
    return blocks(coming) > free
