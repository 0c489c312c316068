"""Plays an image theme's film. A board has none, and never loads this."""

from ..model.frames import Film
from ..model.numbers import NEVER


def picture_at(film: Film, elapsed_ms: int, loop: bool) -> tuple[int, int]:
    """Which picture of a film is up, and for how many more milliseconds."""
    ends = film.ends_ms
    if len(ends) == 1 or (not loop and elapsed_ms >= ends[-1]):
        return len(ends) - 1, NEVER
    into_ms = elapsed_ms % ends[-1]
    low, high = 0, len(ends) - 1
    while low < high:
        middle = (low + high) // 2
        if into_ms < ends[middle]:
            high = middle
        else:
            low = middle + 1
    return low, ends[low] - into_ms
