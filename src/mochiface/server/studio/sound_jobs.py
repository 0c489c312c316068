"""The jobs that decode an upload. Each runs in a worker process, and imports the decoder there."""

from dataclasses import asdict
from pathlib import Path
from typing import Any

from mochiface.audio.wav import MAX_CLIP_MS, SAMPLES_PER_MS, wav_bytes
from mochiface.core.model.errors import MochifaceError

Span = tuple[int, int]

_PEAKS = 300
_STEP = 10 * SAMPLES_PER_MS


def find_sounds(path: Path, pause_ms: int) -> dict[str, Any]:
    """A recording's length, its peaks for a waveform, and where it would be cut."""
    import numpy as np

    from mochiface.audio.clips import find_cuts
    from mochiface.audio.decode import decode_blocks

    places, levels, count = [], [], 0
    for block in decode_blocks(path):
        starts = np.arange(0, len(block), _STEP)
        places.append(count + starts)
        levels.append(np.maximum.reduceat(np.abs(block), starts))
        count += len(block)
    bars = np.zeros(min(_PEAKS, max(count // _STEP, 1)))
    np.maximum.at(bars, np.concatenate(places) * len(bars) // count, np.concatenate(levels))
    peaks = [float(bar) for bar in bars]
    duration_ms, loudest = count // SAMPLES_PER_MS, max(*peaks, 1e-3)
    try:
        cuts = [asdict(cut) for cut in find_cuts(path, pause_ms=pause_ms).cuts]
    except MochifaceError:
        if duration_ms > MAX_CLIP_MS:
            raise
        cuts = []  # It can still be kept whole.
    return {
        "duration_ms": duration_ms,
        "peaks": [round(peak / loudest, 2) for peak in peaks],
        "cuts": cuts,
        "fits_whole": duration_ms <= MAX_CLIP_MS,
    }


def audition(path: Path, span: Span | None) -> bytes:
    """A WAV file of one cut, or of the whole, just as it would be saved."""
    from mochiface.audio.clips import cut_clips, whole_clip
    from mochiface.audio.cuts import Cut

    return wav_bytes(next(cut_clips(path, [Cut(*span, 0)])) if span else whole_clip(path))


def save_takes(home: Path, path: Path, sound: str, spans: list[Span] | None) -> int:
    """Saves the cuts, or else the whole, and says how many takes that made."""
    from mochiface.audio.cuts import Cut
    from mochiface.packs.recordings import save_cuts, save_import

    if spans is None:
        save_import(home, path, sound)
        return 1
    return len(save_cuts(home, path, sound, [Cut(*span, 0) for span in spans]))
