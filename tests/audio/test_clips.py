import tracemalloc
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mochiface.audio.clips import cut_clips, find_cuts, whole_clip
from mochiface.audio.cuts import Cut, find_sounds
from mochiface.audio.levels import frame_levels_db
from mochiface.core.model.errors import MochifaceError
from tests.audio.media import (
    RATE,
    floats,
    pitch_hz,
    rms_db,
    room_noise,
    session,
    silence,
    tone,
    write,
)


def sounds_in(*parts, noise_db=-55, **options):
    samples = np.concatenate(parts)
    return find_sounds(frame_levels_db(samples + room_noise(len(samples), noise_db)), **options)


@pytest.mark.parametrize("noise_db", [-200, -60, -36])
@pytest.mark.parametrize("gain", [0.02, 1, 3])
def test_import_trims_silence_and_evens_the_level(tmp_path, gain, noise_db):
    samples = np.concatenate([silence(1.3), tone(1), silence(2)])
    samples = gain * (samples + room_noise(len(samples), noise_db)) + 0.05
    clip = floats(whole_clip(write(tmp_path / "a.wav", samples)))
    assert 1 <= len(clip) / RATE <= 1.2
    assert rms_db(clip[RATE // 4 : RATE // 2]) == pytest.approx(-18, abs=0.5)
    assert abs(clip.mean()) < 0.001
    assert clip[0] == clip[-1] == 0


@pytest.mark.parametrize("seconds", [0.005, 0.1, 12])
def test_import_keeps_all_of_a_clip_that_has_no_silence(tmp_path, seconds):
    assert len(whole_clip(write(tmp_path / "a.wav", tone(seconds)))) == 2 * seconds * RATE


def test_import_keeps_the_pauses_inside_a_clip(tmp_path):
    clip = whole_clip(write(tmp_path / "a.wav", session([400, 600], pause_s=2)))
    assert len(floats(clip)) / RATE == pytest.approx(2.9, abs=0.1)


def test_evening_the_level_never_clips_a_peak(tmp_path):
    samples = tone(1, level=0.02)
    samples[8000] = 0.9
    assert 0.85 < floats(whole_clip(write(tmp_path / "a.wav", samples))).max() < 0.9


def test_a_silent_file_is_refused(tmp_path):
    with pytest.raises(MochifaceError, match="is silent"):
        whole_clip(write(tmp_path / "a.wav", silence(1)))


@settings(max_examples=40)
@given(
    plan=st.lists(
        st.tuples(st.integers(500, 3000), st.integers(80, 2000), st.integers(-28, -3)),
        min_size=1,
        max_size=8,
    ),
    noise_db=st.sampled_from([-200, -70, -48]),
)
def test_each_sound_gets_one_close_cut(plan, noise_db):
    parts, spans, at_ms = [], [], 0
    for pause_ms, sound_ms, level_db in plan:
        parts += [silence(pause_ms / 1000), tone(sound_ms / 1000, level=10 ** (level_db / 20))]
        at_ms += pause_ms + sound_ms
        spans.append((at_ms - sound_ms, at_ms))
    cuts = sounds_in(*parts, silence(0.5), noise_db=noise_db)
    assert len(cuts) == len(spans)
    for cut, (start_ms, end_ms) in zip(cuts, spans, strict=True):
        assert start_ms - 150 <= cut.start_ms <= start_ms
        assert end_ms <= cut.end_ms <= end_ms + 150


def test_a_short_pause_is_part_of_a_sound_unless_told_otherwise():
    parts = silence(1), tone(0.3), silence(0.08), tone(0.3), silence(1)
    assert len(sounds_in(*parts)) == 1
    first, second = sounds_in(*parts, pause_ms=60)
    assert first.end_ms <= second.start_ms


def test_a_faint_tick_is_passed_over_and_a_sharp_click_is_kept():
    tick, click = tone(0.02, level=0.012), tone(0.02)
    (cut,) = sounds_in(silence(1), tick, silence(1), click, silence(1))
    assert cut.start_ms < 2020 < cut.end_ms


def test_the_floor_follows_a_fan_that_starts_midway():
    samples = session([500] * 40)
    half = len(samples) // 2 + 3000
    samples[half:] += room_noise(len(samples) - half, -38, seed=1)
    cuts = find_sounds(frame_levels_db(samples))
    assert len(cuts) == 40
    assert max(cut.duration_ms for cut in cuts) < 800


def test_a_long_steady_purr_is_not_taken_for_background():
    (cut,) = sounds_in(silence(4), tone(25, 150), silence(4))
    assert cut.duration_ms == pytest.approx(25_000, abs=250)


@pytest.mark.parametrize("samples", [silence(3), room_noise(20 * RATE, -30), tone(0.001)])
def test_a_recording_of_background_alone_is_refused(tmp_path, samples):
    with pytest.raises(MochifaceError, match="stands out"):
        find_cuts(write(tmp_path / "a.wav", samples))


def test_cuts_of_a_compressed_recording_hold_the_right_sounds(tmp_path):
    pitches = [300, 500, 700, 900, 1100]
    path = write(tmp_path / "a.mp3", session(pitches)[: -int(0.71 * RATE)], "libmp3lame")
    survey = find_cuts(path)
    assert survey.noise_floor_db == pytest.approx(-57, abs=4)
    assert all(a.end_ms < b.start_ms for a, b in pairwise(survey.cuts))
    clips = [floats(pcm) for pcm in cut_clips(path, survey.cuts)]
    assert [pitch_hz(clip) for clip in clips] == pytest.approx(pitches, abs=3)
    assert [len(clip) for clip in clips] == [16 * cut.duration_ms for cut in survey.cuts]


@pytest.mark.parametrize(
    ("spans", "message"),
    [
        ([(-5, 100)], "out of order"),
        ([(100, 100)], "is empty"),
        ([(0, 500), (400, 900)], "overlaps"),
        ([(0, 300_001)], "over 5 minutes"),
        ([(900, 1100)], "ends before"),
    ],
)
def test_edited_cuts_that_cannot_be_taken_are_refused(tmp_path, spans, message):
    with pytest.raises(MochifaceError, match=message):
        list(cut_clips(write(tmp_path / "a.wav", tone(1)), [Cut(*span, 0) for span in spans]))


def test_a_long_recording_is_never_held_in_memory(tmp_path):
    path = write(tmp_path / "a.wav", np.tile(session([400], pause_s=4.8), 40))
    tracemalloc.start()
    try:
        count = sum(1 for _ in cut_clips(path, find_cuts(path).cuts))
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert count == 40
    assert peak < path.stat().st_size / 4
