"""Changes the pitch and the pace of speech, each without the other.

The method is pitch-synchronous overlap-add: the speech is cut into its single vibrations, which
are laid down again closer together or further apart. So the vowels keep their colour.
"""

from bisect import bisect
from functools import cache
from itertools import groupby
from random import Random

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from mochiface.audio.levels import Floats
from mochiface.audio.wav import SAMPLE_RATE

_HOP, _WINDOW = 160, 640
_SHORTEST, _LONGEST = SAMPLE_RATE // 520, SAMPLE_RATE // 60
_VOICED = 0.55
_QUIET = 0.001
# A sound repeats as well over two periods as over one, so the shorter must be favoured.
_OCTAVE_COST = 0.04
_LEAP_COST = 0.12
# What has no pitch is cut at this spacing.
_NOISE_SPACING = 80
# A low voice is not made a growl, nor a high one a whistle.
_LOWEST_HZ, _HIGHEST_HZ = 80, 420
_ONES = np.ones(_LONGEST)


def periods_of(samples: Floats) -> Floats:
    """The length in samples of one vibration at each 10 ms, or 0 where there is no pitch."""
    frames = sliding_window_view(np.pad(samples, _WINDOW // 2), _WINDOW)[::_HOP]
    window = np.hanning(_WINDOW)
    likeness = _autocorrelation((frames - frames.mean(axis=1, keepdims=True)) * window)
    power = likeness[:, :1] + 1e-12
    taper = _autocorrelation(window)
    likeness = (likeness / power / (taper / taper[0]))[:, _SHORTEST:]
    lags = np.arange(_SHORTEST, _LONGEST)
    scores = likeness - _OCTAVE_COST * np.log2(lags / _SHORTEST)
    is_voiced = (likeness.max(axis=1) > _VOICED) & (power[:, 0] > _QUIET * power.max())
    if not is_voiced.any():
        return np.zeros(len(frames))
    usual = np.median(lags[scores[is_voiced].argmax(axis=1)])
    best = lags[(scores - _LEAP_COST * np.abs(np.log2(lags / usual))).argmax(axis=1)]
    periods = np.where(is_voiced & (best > max(_SHORTEST, usual / 2.5)), best, 0)
    smooth: Floats = np.median(sliding_window_view(np.pad(periods, 1, "edge"), 3), axis=1)
    return smooth


def reshaped(samples: Floats, pitch: float, melody: float, pace: float) -> Floats:
    """`pitch` and `pace` are factors. `melody` scales the rise and fall, and 0 is a monotone."""
    periods = periods_of(samples)
    usual = float(np.median(periods[periods > 0])) if periods.any() else _NOISE_SPACING
    lowest, highest = max(SAMPLE_RATE / _LOWEST_HZ, usual), min(SAMPLE_RATE / _HIGHEST_HZ, usual)
    wanted = min(max(usual / pitch, highest), lowest)
    margin = 2 * _LONGEST
    padded = np.pad(samples, margin)
    marks, is_voiced = _marks(padded, margin, periods)
    gaps = np.diff(marks).tolist()
    middles = [mark + gap / 2 for mark, gap in zip(marks, gaps, strict=False)]
    length = round(len(samples) / pace)
    result, at = np.zeros(length + 2 * margin), 0.0
    chance, last = Random(0), -1
    while at < length:
        index = min(max(bisect(middles, margin + at * pace), 1), len(marks) - 2)
        mark, before, after = marks[index], gaps[index - 1], gaps[index]
        step = float(after)
        if is_voiced[index] and is_voiced[index + 1]:
            step = min(max(wanted * (after / usual) ** melody, _SHORTEST * 0.8), _LONGEST)
            before, after = min(before, round(step)), min(after, round(step))
        elif index == last and not is_voiced[index]:
            # The same noise twice would be heard as a buzz.
            mark += chance.randint(-_NOISE_SPACING // 2, _NOISE_SPACING // 2)
        place = margin + round(at)
        result[place - before : place] += padded[mark - before : mark] * _rise(before)
        result[place : place + after] += padded[mark : mark + after] * (1 - _rise(after))
        at, last = at + step, index
    return result[margin : margin + length]


@cache
def _rise(length: int) -> Floats:
    rise: Floats = np.sin(np.arange(length) * (np.pi / 2 / length)) ** 2
    return rise


def _autocorrelation(frames: Floats) -> Floats:
    return np.fft.irfft(np.abs(np.fft.rfft(frames.astype(np.float32), 1024)) ** 2)[..., :_LONGEST]


def _marks(padded: Floats, margin: int, periods: Floats) -> tuple[list[int], list[bool]]:
    """Where to cut, and whether each place is a vibration of the voice."""
    marks, is_voiced, frame = [margin - _NOISE_SPACING], [False], 0

    def fill_to(end: int) -> None:
        count = round((end - marks[-1]) / _NOISE_SPACING)
        between = np.linspace(marks[-1], end, count + 1)[1:-1].round().astype(int).tolist()
        marks.extend(between)
        is_voiced.extend([False] * len(between))

    for has_pitch, run in groupby(periods > 0):
        first, frame = frame, frame + len(list(run))
        if has_pitch:
            start = max(margin + first * _HOP - _HOP // 2, marks[-1] + _SHORTEST)
            end = min(margin + frame * _HOP - _HOP // 2, len(padded) - margin)
            if start < end:
                pulses = _pulses(padded, start, end, periods[first:frame])
                fill_to(pulses[0])
                marks.extend(pulses)
                is_voiced.extend([True] * len(pulses))
    fill_to(len(padded) - margin + 3 * _NOISE_SPACING)
    return marks, is_voiced


def _pulses(padded: Floats, start: int, end: int, periods: Floats) -> list[int]:
    """From the strongest vibration outwards, each is where the sound is most like the last."""
    strongest = start + int(np.abs(padded[start:end]).argmax())
    pulses = [strongest]
    for direction in (-1, 1):
        at = strongest
        while True:
            period = int(periods[min((at - start) // _HOP, len(periods) - 1)])
            half, slack, guess = period // 2, period // 6, at + direction * period
            near = padded[guess - slack - half : guess + slack + half]
            likeness = np.correlate(near, padded[at - half : at + half])
            power = np.correlate(near * near, _ONES[: 2 * half])
            at = guess - slack + int((likeness / np.sqrt(power + 1e-9)).argmax())
            if not start <= at < end:
                break
            pulses.append(at)
    return sorted(pulses)
