"""Keeps a process that is ours alone from holding on to memory that it has freed."""

import sys

_M_ARENA_MAX = -8


def share_one_heap() -> None:
    """Call it before starting threads. It does nothing where the C library is not glibc.

    glibc gives each thread a heap of its own, and what one frees the others cannot use. Python's
    threads take turns anyway, so they lose nothing by sharing.
    """
    if sys.platform == "linux":
        import ctypes

        if mallopt := getattr(ctypes.CDLL(None), "mallopt", None):
            mallopt(_M_ARENA_MAX, 1)
