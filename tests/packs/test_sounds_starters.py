import subprocess
import sys

import numpy as np
import pytest
from numpy.lib.stride_tricks import sliding_window_view

from mochiface.core.model.errors import MochifaceError
from mochiface.core.model.sounds import Take
from mochiface.packs.sounds import load_samples
from mochiface.packs.starters import starter_takes
from tests.audio.media import floats, pitch_hz

NAMES = {
    "mochi": "wake fault giggle coo whee dizzy plop hello yawn chirp low attention",
    "cat": "purr question trill mew hiss grumble yawn fault attention",
    "wall-e": "motor name greeting happy sad curious alarm click yawn fault attention",
    "astromech": "beep greeting happy sad curious alarm raspberry yawn fault attention",
    "ring": "timer alarm reminder",
}
STARTERS = starter_takes()


def test_the_sets_have_the_names_that_the_modes_use():
    assert set(STARTERS) == {f"{s}/{name}" for s, names in NAMES.items() for name in names.split()}


@pytest.mark.parametrize("sound", STARTERS)
def test_takes_are_varied_soft_clean_and_matched(sound):
    takes = STARTERS[sound]
    assert len({load_samples(take) for take in takes}) == len(takes) >= 3
    for take in takes:
        samples = floats(load_samples(take))
        assert take.path is None
        assert len(samples) == 16 * take.duration_ms
        peak = np.abs(samples).max()
        assert peak < 0.9
        assert abs(samples.mean()) < 0.002
        assert np.abs(samples[:8]).max() < peak / 10
        assert np.abs(samples[-32:]).max() < peak / 20

        power = sliding_window_view(samples**2, 320)[::40].mean(axis=1)
        assert 10 * np.log10(power[power > power.max() / 100].mean()) == pytest.approx(-18, abs=1)

        # The synthesiser stops at 7 kHz, so anything near 8 kHz is a click or is about to alias.
        windows = sliding_window_view(np.pad(samples, 256), 256)[::64] * np.blackman(256)
        spectrogram = np.abs(np.fft.rfft(windows))
        assert spectrogram[:, -5:].max() < spectrogram.max() / 1000


@pytest.mark.parametrize("sound", ["wall-e/motor", "astromech/beep"])
def test_sounds_that_stand_for_speech_are_the_length_of_words(sound):
    assert len(STARTERS[sound]) >= 5
    assert all(300 <= take.duration_ms <= 800 for take in STARTERS[sound])


def test_the_wake_chime_is_brief_and_rises():
    for take in STARTERS["mochi/wake"]:
        samples = floats(load_samples(take))
        assert take.duration_ms < 250
        assert pitch_hz(samples[-1200:]) > 1.3 * pitch_hz(samples[:600])


def test_listing_imports_nothing_heavy_and_another_process_makes_the_same_samples(home):
    script = """
import pathlib, sys
from mochiface.packs.sounds import load_samples, scan_sounds
sounds, _ = scan_sounds(pathlib.Path(sys.argv[1]))
assert not {"numpy", "av"} & set(sys.modules)
sys.stdout.buffer.write(load_samples(sounds["cat/hiss"][0]))
assert "av" not in sys.modules
"""
    output = subprocess.check_output([sys.executable, "-c", script, home])
    assert output == load_samples(STARTERS["cat/hiss"][0])


def test_an_unknown_starter_is_refused():
    with pytest.raises(MochifaceError, match="Unknown starter 'cat/purr/9'"):
        load_samples(Take(sound="cat/purr", name="9", duration_ms=1))
