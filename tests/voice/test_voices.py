import io
import wave
from itertools import combinations

import httpx
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mochiface.audio.envelope import Envelope
from mochiface.audio.levels import to_pcm
from mochiface.audio.pitch import periods_of
from mochiface.packs.documents import validated
from mochiface.packs.modes import ModeSpec
from mochiface.packs.sharing import without_paths
from mochiface.packs.voices import VoiceSpec
from mochiface.voice.styling import styled
from tests.voice.rig import words

EFFECTS = ("metal", "buzz", "room", "chorus", "radio")


def vowel(from_hz, to_hz):
    """One second of pulses, through a resonance at 900 Hz."""
    pulses = np.diff(np.floor(np.cumsum(np.linspace(from_hz, to_hz, 16_001)) / 16_000))
    at = np.arange(160) / 16_000
    return to_pcm(
        0.4 * np.convolve(pulses, np.exp(-600 * at) * np.sin(2 * np.pi * 900 * at))[:16_000]
    )


def floats(pcm):
    return np.frombuffer(pcm, np.int16) / 32768


def hertz(pcm):
    periods = periods_of(floats(pcm))
    return 16_000 / periods[periods > 0]


def resonance(pcm):
    power = np.abs(np.fft.rfft(np.diff(floats(pcm), prepend=0))) ** 4
    return np.average(np.fft.rfftfreq(len(pcm) // 2, 1 / 16_000), weights=power)


@pytest.fixture(scope="module")
def voices(packs):
    specs = {name: entry.spec for name, entry in packs.entries["mode"].items()}
    return {name: spec.voice for name, spec in specs.items() if not spec.speech}


@pytest.mark.parametrize(("pitch", "pace", "size"), [(7, 1, 1), (-9, 0.8, 1.2), (0, 1.3, 0.8)])
def test_pitch_pace_and_size_change_each_without_the_others(pitch, pace, size):
    before = vowel(180, 220)
    after = styled(before, VoiceSpec(pitch=pitch, pace=pace, size=size))
    assert np.median(hertz(before)) == pytest.approx(200, rel=0.02)
    assert np.median(hertz(after)) == pytest.approx(200 * 2 ** (pitch / 12), rel=0.03)
    assert len(after) == pytest.approx(len(before) / pace, rel=0.01)
    assert resonance(after) == pytest.approx(900 / size, rel=0.06)


def test_no_melody_is_a_monotone_and_a_low_voice_is_not_made_a_growl():
    low, high = np.percentile(hertz(styled(vowel(150, 250), VoiceSpec(melody=0))), [10, 90])
    assert high / low < 1.03
    assert np.median(hertz(styled(vowel(95, 105), VoiceSpec(pitch=-12)))) == pytest.approx(80, 0.03)


def test_each_effect_is_its_own_and_the_mouth_still_shuts_in_a_pause():
    speech = vowel(180, 220) + bytes(16_000) + vowel(220, 180)
    sounds = [styled(speech, VoiceSpec(effect=effect)) for effect in (None, *EFFECTS)]
    for one, other in combinations(sounds, 2):
        assert np.corrcoef(floats(one)[:16_000], floats(other)[:16_000])[0, 1] < 0.998
    for mouth in map(Envelope, sounds):
        assert (mouth.at(20) > 0.3, mouth.at(1150), mouth.at(1520) > 0.3) == (True, 0, True)


@settings(max_examples=40, deadline=None, derandomize=True)
@given(
    st.sampled_from([vowel(60, 70), vowel(100, 520), bytes(4000), b"\xff\x7f\0\x80" * 999])
    | st.binary(min_size=2, max_size=2000),
    st.builds(
        VoiceSpec,
        pace=st.sampled_from([0.7, 1.4]),
        pitch=st.sampled_from([-12, 12]),
        melody=st.sampled_from([0, 2]),
        size=st.sampled_from([0.75, 1.3]),
        effect=st.sampled_from(EFFECTS),
        amount=st.just(1),
    ),
)
def test_no_sound_clips_at_the_ends_of_the_ranges(pcm, voice):
    assert np.abs(floats(styled(pcm[: len(pcm) // 2 * 2], voice))).max() < 0.9


def test_every_speaking_mode_sounds_unlike_the_rest(voices):
    assert len(voices) == 8
    for one, other in combinations(voices.values(), 2):
        assert (
            abs(one.pitch - other.pitch) >= 2
            or abs(one.melody - other.melody) >= 0.3
            or (abs(one.pace - other.pace) >= 0.2)
        )


def test_every_modes_voice_is_understood(voices, smallest, clearly):
    speech = clearly(text := "The weather tomorrow will be cloudy with light rain.")
    for name, voice in voices.items():
        heard = words(smallest.transcribe(styled(speech, voice)))
        assert len(set(words(text)) - set(heard)) <= 2, (name, heard)


def test_a_servers_voice_takes_the_modes_pace_and_respelling_unless_turned_off(start, wyoming):
    rig = start({"mode": "marvin"})
    rig.robot.say("It costs $3M, which is rather a lot.", wait=True)
    assert wyoming.said[0].startswith("It costs 3 million dollars")
    rig.robot.say("Hello there, you.", wait=True)
    slow = len(rig.speaker.clips[-1])
    rig.edit({"voice.styled": False})
    rig.robot.say("Hello there, you.", wait=True)
    assert slow > 1.2 * len(rig.speaker.clips[-1])


def test_a_mode_or_an_unsaved_voice_can_be_tried(start, wyoming):
    rig = start(serve=True, open_page=False)
    wyoming.ms_per_letter = 50

    def tried(**body):
        return httpx.post(f"{rig.robot.url}/api/brain/test/voice", json=body, timeout=30)

    def frames(**body):
        return wave.open(io.BytesIO(tried(**body).content)).getnframes()

    usual = frames()
    assert frames(mode="johnny5") == pytest.approx(usual / 1.2, rel=0.01)
    assert frames(voice={"name": "amy", "pace": 0.8}) == pytest.approx(usual / 0.8, rel=0.01)
    assert (wyoming.voices, rig.speaker.clips) == ([None, None, "amy"], [])
    assert "voice.pace" in tried(voice={"pace": 9}).text
    assert "marvin" in tried(mode="marvn").text


def test_a_voice_may_be_a_name_alone_and_is_shared_without_a_path(tmp_path):
    voice = validated(ModeSpec, {"name": "owl", "voice": "en_GB-cori-high"}).voice
    assert (voice.name, voice.changes_sound) == ("en_GB-cori-high", False)
    shared, notes = without_paths({"voice": {"name": "/home/me/a.onnx", "pitch": 2}}, tmp_path)
    assert (shared, len(notes)) == ({"voice": {"name": None, "pitch": 2}}, 1)
