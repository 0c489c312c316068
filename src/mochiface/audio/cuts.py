"""Finds where the sounds are in a recording, from its level alone.

A sound is a stretch that stays clear of the noise floor and somewhere stands well above it. Two
thresholds keep a soft beginning and a fading tail without letting the noise itself count.
"""

from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from mochiface.audio.levels import FRAME_MS, Floats

PAUSE_MS = 300
_CLEAR_DB = 5
_WELL_ABOVE_DB = 11
_INAUDIBLE_DB = -80
_RANGE_DB = 60
_LEAD_MS, _TAIL_MS = 40, 80
_BLIP_MS, _BLIP_DB = 60, 20
_BLOCK = 200 // FRAME_MS
_STEADY_BLOCKS = 51
_FOREGROUND_DB = 20


@dataclass(frozen=True)
class Cut:
    """Where one sound lies in a recording, and the level of its loudest 20 ms."""

    start_ms: int
    end_ms: int
    peak_db: float

    @property
    def duration_ms(self) -> int:
        return self.end_ms - self.start_ms


def noise_floor_db(levels_db: Floats) -> Floats:
    """The background's level at each frame: whatever lasts ten seconds without a dip.

    So it follows a fan that starts midway. A long sound that is nearly as loud as the loudest is
    not background, unless the recording has nothing quieter.
    """
    padded = np.pad(levels_db, (0, -len(levels_db) % _BLOCK), mode="reflect")
    blocks = np.median(padded.reshape(-1, _BLOCK), axis=1)
    # A sliding minimum and then a sliding maximum remove every bump, and leave steps in place.
    reach = _STEADY_BLOCKS // 2
    lows = sliding_window_view(np.pad(blocks, reach, mode="edge"), _STEADY_BLOCKS).min(axis=1)
    steady = sliding_window_view(np.pad(lows, reach, mode="edge"), _STEADY_BLOCKS).max(axis=1)
    # The block in which the background steps up belongs to the louder side.
    steady = sliding_window_view(np.pad(steady, 1, mode="edge"), 3).max(axis=1)
    peak = levels_db.max()
    floor = np.minimum(steady, max(np.percentile(steady, 10), peak - _FOREGROUND_DB))
    return np.repeat(np.maximum(floor, peak - _RANGE_DB), _BLOCK)[: len(levels_db)]


def find_sounds(levels_db: Floats, pause_ms: int = PAUSE_MS) -> list[Cut]:
    """One cut for each sound, in order and never overlapping. A shorter pause is part of a sound.

    Faint ticks are passed over.
    """
    floor = noise_floor_db(levels_db)
    spans: list[tuple[int, int]] = []
    for start, end in _stretches(levels_db, floor):
        if spans and (start - spans[-1][1]) * FRAME_MS < pause_ms:
            start = spans.pop()[0]
        spans.append((start, end))
    above = levels_db - floor
    kept = [
        (start, end)
        for start, end in spans
        if (end - start) * FRAME_MS >= _BLIP_MS or above[start:end].max() >= _BLIP_DB
    ]
    return _with_margins(kept, levels_db)


def find_whole(levels_db: Floats) -> Cut | None:
    """The cut from a clip's first sound to its last, or None if it is silent."""
    peak = levels_db.max()
    # A clip that is already tight has no background to measure, and must not lose its own ends.
    floor = np.minimum(noise_floor_db(levels_db), peak - _FOREGROUND_DB)
    spans = _stretches(levels_db, floor)
    return _with_margins([(spans[0][0], spans[-1][1])], levels_db)[0] if spans else None


def _stretches(levels_db: Floats, floor_db: Floats) -> list[tuple[int, int]]:
    clear = np.pad(levels_db > floor_db + _CLEAR_DB, 1)
    loud = levels_db > np.maximum(floor_db + _WELL_ABOVE_DB, _INAUDIBLE_DB)
    edges = np.flatnonzero(clear[1:] != clear[:-1]).reshape(-1, 2)
    return [(start, end) for start, end in edges.tolist() if loud[start:end].any()]


def _with_margins(spans: list[tuple[int, int]], levels_db: Floats) -> list[Cut]:
    cuts: list[Cut] = []
    for index, (start, end) in enumerate(spans):
        earliest_ms = cuts[-1].end_ms if cuts else 0
        latest = (end + spans[index + 1][0]) // 2 if index + 1 < len(spans) else len(levels_db)
        cuts.append(
            Cut(
                start_ms=max(start * FRAME_MS - _LEAD_MS, earliest_ms),
                end_ms=min(end * FRAME_MS + _TAIL_MS, latest * FRAME_MS),
                peak_db=round(float(levels_db[start:end].max()), 1),
            )
        )
    return cuts
