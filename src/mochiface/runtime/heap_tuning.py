"""Tunes memory in a process that is ours alone. A program's own `Robot` does none of this."""

import gc
import sys
from collections.abc import Iterator
from contextlib import contextmanager

_M_ARENA_MAX = -8


@contextmanager
def without_collection() -> Iterator[None]:
    """For start-up, whose objects nearly all live for good: searching them for garbage is waste."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()


def share_one_heap() -> None:
    """Call it before starting threads. It does nothing where the C library is not glibc.

    glibc gives each thread a heap of its own, and what one frees the others cannot use. Python's
    threads take turns anyway, so they lose nothing by sharing.
    """
    if sys.platform == "linux":
        import ctypes

        if mallopt := getattr(ctypes.CDLL(None), "mallopt", None):
            mallopt(_M_ARENA_MAX, 1)
