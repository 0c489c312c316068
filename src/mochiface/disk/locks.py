"""Locks on files and folders, which the system lets go of when their holder dies."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

if sys.platform == "win32":

    @contextmanager
    def locked(path: Path, *, wait: bool = True) -> Iterator[None]:
        """Windows cannot lock a folder, so a file in the temporary folder stands for the path."""
        from hashlib import sha256
        from tempfile import gettempdir

        from filelock import FileLock

        path.stat()
        name = sha256(os.fsencode(path.resolve())).hexdigest()[:16]
        with FileLock(Path(gettempdir(), f"mochiface-{name}.lock"), timeout=-1 if wait else 0):
            yield

else:
    import fcntl

    @contextmanager
    def locked(path: Path, *, wait: bool = True) -> Iterator[None]:
        """Keeps out other threads and processes. Without `wait`, a lock in use is an OSError.

        The lock is on the path itself and writes nothing, so a full or read-only disk will do.
        """
        descriptor = os.open(path, os.O_RDONLY | os.O_NONBLOCK)
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | (0 if wait else fcntl.LOCK_NB))
            yield
        finally:
            os.close(descriptor)
