import numpy as np
import pytest

from mochiface.audio.recipes import Note, length_ms, read_recipes
from mochiface.audio.synth import synthesise
from tests.audio.media import RATE, floats, pitch_hz


def render(*notes):
    return floats(synthesise(notes, seed=1))


def test_a_note_beats_its_sound_which_beats_its_voice():
    voices = {"soft": {"attack_ms": 1, "release_ms": 1, "slope_db": 1}}
    sound = {"voice": "soft", "release_ms": 2, "slope_db": 2, "takes": [[{"ms": 9, "slope_db": 3}]]}
    recipes = read_recipes({"voices": voices, "sounds": {"coo": sound}})
    assert recipes == {"coo": ((Note(ms=9, attack_ms=1, release_ms=2, slope_db=3),),)}


def test_rests_separate_notes_and_negative_ones_overlap_them():
    notes = Note(ms=100), Note(ms=300, rest_ms=50), Note(ms=50, rest_ms=-200)
    samples = render(*notes)
    assert length_ms(notes) == len(samples) / 16 == 450
    assert not samples[1600:2400].any()


def test_pitch_passes_through_its_contour():
    samples = render(Note(ms=3000, hz=[400, 400, 1600, 1600]))
    assert pitch_hz(samples[:RATE]) == 400
    assert pitch_hz(samples[23_800:24_200]) == 800
    assert pitch_hz(samples[-RATE:]) == 1600


def test_a_formant_brings_out_the_harmonic_under_it():
    assert pitch_hz(render(Note(ms=500, hz=[200], slope_db=0, formants=[[1400]]))) == 1400


@pytest.mark.parametrize("timbre", [{"slope_db": 0}, {"partials": [[1, 1], [3, 1], [5, 1]]}])
def test_partials_past_half_the_sample_rate_do_not_fold_back(timbre):
    samples = render(Note(ms=1000, hz=[2300], **timbre))
    spectrum = np.abs(np.fft.rfft(samples * np.blackman(RATE)))
    stray = np.abs((np.arange(len(spectrum)) + 1150) % 2300 - 1150) > 100
    assert spectrum[stray].max() < spectrum.max() / 10_000


def test_noise_depends_on_the_seed_alone():
    hiss = (Note(ms=100, breath=1, formants=[[3000]]),)
    assert synthesise(hiss, 1) == synthesise(hiss, 1) != synthesise(hiss, 2)
