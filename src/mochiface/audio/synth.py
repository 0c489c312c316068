"""A small additive synthesiser.

Every partial is a sine wave that is faded out before it reaches half the sample rate, so nothing
aliases, and every note rises from zero and returns to it, so nothing clicks.
"""

import numpy as np

from mochiface.audio.levels import Floats, evened, faded, to_pcm
from mochiface.audio.recipes import Contour, Note, Recipe, length_ms, starts_ms
from mochiface.audio.wav import SAMPLE_RATE, SAMPLES_PER_MS

_ROLL_OFF_HZ, _TOP_HZ = 5000, 7000
_MAX_HARMONICS = 64
_JITTER_HZ = 25


def synthesise(recipe: Recipe, seed: int) -> bytes:
    """A take as 16-bit samples at the common level. The same seed gives the same samples."""
    random = np.random.default_rng(seed)
    mix = np.zeros(length_ms(recipe) * SAMPLES_PER_MS)
    for start_ms, note in zip(starts_ms(recipe), recipe, strict=True):
        samples = _note(note, random)
        mix[start_ms * SAMPLES_PER_MS :][: len(samples)] += samples
    return to_pcm(evened(mix))


def _note(note: Note, random: np.random.Generator) -> Floats:
    count = note.ms * SAMPLES_PER_MS
    seconds = np.arange(count) / SAMPLE_RATE
    semitones = note.vibrato[1] * np.sin(2 * np.pi * note.vibrato[0] * seconds)
    semitones += note.jitter * _noise(count, _JITTER_HZ, random)
    pitch_hz = _glide(note.hz, count) * 2 ** (semitones / 12)
    formants_hz = [_glide(formant, count) for formant in note.formants]

    samples = np.sqrt(1 - note.breath) * _tone(note, pitch_hz, formants_hz)
    if note.breath:
        samples += np.sqrt(note.breath) * _breath(formants_hz or [pitch_hz], note.formant_q, random)

    samples *= _curve(note.level, count)
    samples *= 1 - note.tremolo[1] * np.sin(np.pi * note.tremolo[0] * seconds) ** 2
    if note.ring_ms:
        samples *= np.exp(-1000 * seconds / note.ring_ms)
    return faded(samples, note.attack_ms, note.release_ms)


def _tone(note: Note, pitch_hz: Floats, formants_hz: list[Floats]) -> Floats:
    """The pitched part, at a steady power of 1 however its partials cross the formants."""
    harmonics = range(1, min(_MAX_HARMONICS, int(_TOP_HZ / pitch_hz.min())) + 1)
    partials = note.partials or [(n, n ** (-note.slope_db / 6)) for n in harmonics]
    phase = _phase(pitch_hz)
    tone, power = np.zeros(len(phase)), np.full(len(phase), 1e-12)
    for index, (multiple, strength) in enumerate(partials):
        hz = multiple * pitch_hz
        gain = strength * np.interp(hz, (_ROLL_OFF_HZ, _TOP_HZ), (1, 0)) ** 2
        if formants_hz:
            gain *= sum(1 / np.hypot(1, note.formant_q * (hz / f - f / hz)) for f in formants_hz)
        # Partials in step would pile up into spikes, and leave no room to match the level.
        tone += gain * np.sin(multiple * phase + 0.6 * index**2)
        power += gain**2 / 2
    tone /= np.sqrt(power)
    return tone


def _breath(bands_hz: list[Floats], q: float, random: np.random.Generator) -> Floats:
    """Noise at a power of 1, in bands that can move: slow noise carried up to each band's pitch."""
    breath = np.zeros(len(bands_hz[0]))
    for hz in bands_hz:
        width_hz = min(hz.mean() / q / 2, (_TOP_HZ - hz.max()) / 3)
        for carrier in (np.sin(_phase(hz)), np.cos(_phase(hz))):
            breath += carrier * _noise(len(hz), width_hz, random)
    return breath / float(np.sqrt(len(bands_hz)))


def _noise(count: int, width_hz: float, random: np.random.Generator) -> Floats:
    """Noise at a power of 1, with little above `width_hz`."""
    size = max(count, SAMPLE_RATE // 4)
    shape = np.exp(-0.5 * (np.fft.rfftfreq(size, 1 / SAMPLE_RATE) / width_hz) ** 2)
    noise = np.fft.irfft(np.fft.rfft(random.standard_normal(size)) * shape, size)
    return noise[:count] / float(noise.std())


def _phase(hz: Floats) -> Floats:
    return 2 * np.pi * np.cumsum(hz) / SAMPLE_RATE


def _glide(contour_hz: Contour, count: int) -> Floats:
    """The ear hears ratios, so a frequency moves evenly in octaves."""
    return np.exp2(_curve(np.log2(contour_hz).tolist(), count))


def _curve(contour: Contour, count: int) -> Floats:
    """Passes through each value without a corner or an overshoot: a monotone cubic."""
    if len(contour) == 1:
        return np.full(count, float(contour[0]))
    values = np.array(contour, float)
    steps = np.diff(values)
    slopes = np.zeros(len(values))
    product = steps[:-1] * steps[1:]
    np.divide(2 * product, steps[:-1] + steps[1:], out=slopes[1:-1], where=product > 0)
    slopes[[0, -1]] = steps[[0, -1]]
    place = np.linspace(0, len(steps), count, endpoint=False)
    index = place.astype(int)
    t = place - index
    bend = (1 - t) * slopes[index] - t * slopes[index + 1]
    curve: Floats = values[index] + steps[index] * t * t * (3 - 2 * t) + t * (1 - t) * bend
    return curve
