"""Turns a user's file into clips: trimmed, faded at the ends and at the common level.

A long recording is read twice, once to find its cuts and once to take them, so that it is never in
memory and the cuts can be shown or changed in between.
"""

from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from mochiface.audio.cuts import PAUSE_MS, Cut, find_sounds, find_whole, noise_floor_db
from mochiface.audio.decode import Progress, decode_blocks, decode_clip
from mochiface.audio.levels import FRAME, Floats, evened, faded, frame_levels_db, to_pcm
from mochiface.audio.wav import MAX_CLIP_MS, SAMPLES_PER_MS
from mochiface.core.model.errors import MochifaceError


@dataclass(frozen=True)
class Survey:
    """What a recording holds. `noise_floor_db` is the typical level of its background."""

    duration_ms: int
    noise_floor_db: float
    cuts: tuple[Cut, ...]


def whole_clip(path: Path) -> bytes:
    """A file as one clip of 16-bit samples, without the silence before and after."""
    samples = decode_clip(path)
    cut = find_whole(frame_levels_db(samples))
    if cut is None:
        raise MochifaceError(f"{path} is silent. Check the microphone and record it again.")
    return _finished(samples[cut.start_ms * SAMPLES_PER_MS : cut.end_ms * SAMPLES_PER_MS])


def find_cuts(path: Path, *, pause_ms: int = PAUSE_MS, progress: Progress | None = None) -> Survey:
    """Finds each sound in a recording of any length, and writes nothing.

    Raises MochifaceError if there is none, or if one is too long for a clip.
    """
    parts, count = [], 0
    rest: Floats = np.empty(0, np.float32)
    for block in decode_blocks(path, progress):
        count += len(block)
        ready, rest = np.split(np.append(rest, block), [(len(rest) + len(block)) // FRAME * FRAME])
        parts.append(frame_levels_db(ready))
    levels_db = np.concatenate([*parts, frame_levels_db(rest)])
    duration_ms = count // SAMPLES_PER_MS
    cuts = tuple(
        Cut(cut.start_ms, min(cut.end_ms, duration_ms), cut.peak_db)
        for cut in find_sounds(levels_db, pause_ms)
    )
    if not cuts:
        raise MochifaceError(
            f"No sound in {path} stands out from its background. Record closer, with pauses "
            "between the sounds, or keep the whole file with `mochiface sound import`."
        )
    _check(path, cuts)
    return Survey(duration_ms, round(float(np.median(noise_floor_db(levels_db))), 1), cuts)


def cut_clips(path: Path, cuts: Sequence[Cut], progress: Progress | None = None) -> Iterator[bytes]:
    """The 16-bit samples of each cut, one at a time. Cuts must be in order and not overlap."""
    _check(path, cuts)
    block: Floats = np.empty(0, np.float32)
    block_start = 0
    with closing(decode_blocks(path, progress)) as blocks:
        for cut in cuts:
            start, end = cut.start_ms * SAMPLES_PER_MS, cut.end_ms * SAMPLES_PER_MS
            parts = []
            while True:
                if block_start + len(block) > start:
                    parts.append(block[max(0, start - block_start) : end - block_start])
                if block_start + len(block) >= end:
                    break
                block_start += len(block)
                block = next(blocks, block[:0])
                if not len(block):
                    raise MochifaceError(
                        f"{path} ends before the cut at {clock(cut.start_ms)} does. "
                        "Find its cuts again."
                    )
            yield _finished(np.concatenate(parts))
    if progress:
        progress(1.0)


def clock(at_ms: int) -> str:
    """A place in a recording as a player shows it: `1:02.50`."""
    return f"{at_ms // 60_000}:{at_ms // 1000 % 60:02}.{at_ms // 10 % 100:02}"


def _check(path: Path, cuts: Sequence[Cut]) -> None:
    reached_ms = 0
    for cut in cuts:
        if not reached_ms <= cut.start_ms < cut.end_ms:
            raise MochifaceError(
                f"The cut from {cut.start_ms} to {cut.end_ms} ms is empty, out of order or "
                "overlaps the one before."
            )
        if cut.duration_ms > MAX_CLIP_MS:
            raise MochifaceError(
                f"The sound at {clock(cut.start_ms)} in {path} runs for over "
                f"{MAX_CLIP_MS // 60_000} minutes, the limit for one clip. "
                "Split at shorter pauses, or remove it from the recording."
            )
        reached_ms = cut.end_ms


def _finished(samples: Floats) -> bytes:
    return to_pcm(evened(faded(samples - samples.mean(), in_ms=3, out_ms=15)))
