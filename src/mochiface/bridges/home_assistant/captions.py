"""Pairs the sentences of a text with the stretches of a sound that says it.

Home Assistant gives the two whole, with no timing. A sentence's share of the letters says roughly
where it ends, and the nearest pause says exactly.
"""

from bisect import bisect_right
from dataclasses import replace
from itertools import accumulate, groupby, pairwise

from mochiface.audio.wav import SAMPLES_PER_MS
from mochiface.core.model.rules import MAX_TEXT
from mochiface.core.model.sounds import reading_ms
from mochiface.runtime.runtime import Runtime
from mochiface.voice.feelings import NEUTRAL
from mochiface.voice.generation import Cleaner
from mochiface.voice.reply import Sentence
from mochiface.voice.sentences import split

Part = tuple[Sentence, bytes]

_FRAME_MS = 20  # As `frame_levels_db` measures.
_FRAME_BYTES = 2 * SAMPLES_PER_MS * _FRAME_MS
_PAUSE_DB = 30
_LEAST_PAUSE_FRAMES = 120 // _FRAME_MS
_MOST_ERROR_FRAMES = 1200 // _FRAME_MS


def sentences_with_feelings(text: str, runtime: Runtime) -> list[Sentence]:
    language = runtime.settings.language
    cleaner = Cleaner(runtime.packs.expression_called, language)
    cleaned = filter(None, map(cleaner.clean, split([text[:MAX_TEXT]], language=language)))
    return [replace(each, text=each.text[:MAX_TEXT]) for each in cleaned]


def joined(sentences: list[Sentence]) -> Sentence:
    """As one caption, with the first feeling that there is."""
    feeling = next((each.feeling for each in sentences if each.feeling != NEUTRAL), NEUTRAL)
    return Sentence(" ".join(each.text for each in sentences)[:MAX_TEXT], feeling)


def paired(sentences: list[Sentence], samples: bytes) -> list[Part]:
    """The whole sound, cut only in pauses. Sentences with none between them share a caption."""
    if not samples:
        return [(each, b"") for each in sentences]
    pauses, ends = _pauses(_levels(samples)), list(accumulate(len(s.text) for s in sentences))
    cuts = [(0, 0)]  # Each is a count of sentences and one of frames.
    for count, letters in enumerate(ends[:-1], 1):
        guess = len(samples) // _FRAME_BYTES * letters / ends[-1]
        near = [p for p in pauses if p[0] > cuts[-1][1] and abs(p[0] - guess) <= _MOST_ERROR_FRAMES]
        if near:
            # A comma's pause is shorter than a full stop's.
            cuts.append((count, max(near, key=lambda p: 3 * p[1] - abs(p[0] - guess))[0]))
    return [
        (joined(sentences[first:last]), samples[start * _FRAME_BYTES : end * _FRAME_BYTES])
        for (first, start), (last, end) in pairwise([*cuts, (len(sentences), len(samples))])
    ]


def sentence_at(sentences: list[Sentence], at_ms: int) -> Sentence:
    """A guess by the usual pace of speech, for a sound whose length is not known yet."""
    ends = list(accumulate(reading_ms(each.text) for each in sentences))
    return sentences[min(bisect_right(ends, at_ms), len(sentences) - 1)]


def quietest_cut(samples: bytes) -> int:
    """The place in the last half of a sound where a break would be noticed least."""
    levels = _levels(samples)
    late = levels[len(levels) // 2 :][::-1]
    return min(len(samples), (len(levels) - late.index(min(late))) * _FRAME_BYTES)


def _levels(samples: bytes) -> list[float]:
    import numpy as np

    from mochiface.audio.levels import frame_levels_db

    return list(frame_levels_db(np.frombuffer(samples, np.int16) / np.float32(32768)))


def _pauses(levels: list[float]) -> list[tuple[int, int]]:
    """The middle and the length of each, in frames. Silence at either end is no pause."""
    pauses, at, quiet_db = [], 0, max(levels) - _PAUSE_DB
    for is_quiet, run in groupby(level < quiet_db for level in levels):
        length = len(list(run))
        if is_quiet and length >= _LEAST_PAUSE_FRAMES and at > 0 and at + length < len(levels):
            pauses.append((at + length // 2, length))
        at += length
    return pauses
