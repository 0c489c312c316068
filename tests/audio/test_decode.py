import os

import av
import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from mochiface.audio.decode import decode_blocks, decode_clip
from mochiface.core.model.errors import MochifaceError
from tests.audio.media import RATE, pitch_hz, rms_db, silence, tone, write


@pytest.mark.parametrize(
    ("name", "codec", "rate", "layout"),
    [
        ("a.wav", "pcm_u8", 8000, "stereo"),
        ("a.wav", "pcm_s24le", 96000, "7.1"),
        ("a.wav", "pcm_f32le", 44100, "stereo"),
        ("a.wav", "pcm_mulaw", 8000, "mono"),
        ("a.aiff", "pcm_s16be", 22050, "mono"),
        ("a.flac", "flac", 48000, "5.1"),
        ("a.mp3", "libmp3lame", 44100, "stereo"),
        ("a.ogg", "libopus", 48000, "mono"),
        ("a.m4a", "aac", 44100, "stereo"),
        ("a.webm", "libopus", 48000, "stereo"),
        ("a.mp4", "aac", 48000, "stereo"),
    ],
)
def test_every_format_keeps_its_pitch_length_and_level(tmp_path, name, codec, rate, layout):
    path = write(tmp_path / name, tone(1.5, rate=rate), codec, rate, layout, video="mp4" in name)
    samples = decode_clip(path)
    assert len(samples) / RATE == pytest.approx(1.5, abs=0.03)
    assert pitch_hz(samples) == pytest.approx(440, abs=2)
    assert rms_db(samples) == pytest.approx(rms_db(tone(1)), abs=1)


@pytest.mark.parametrize("name", ["wrong.wav", "none", "take 100%d.png.mp3", "猫 é.mp3"])
def test_the_contents_decide_and_not_the_name(tmp_path, name):
    path = write(tmp_path / "a.mp3", tone(1), "libmp3lame").rename(tmp_path / name)
    assert pitch_hz(decode_clip(path)) == pytest.approx(440, abs=2)


def test_joined_files_may_change_format_midway(tmp_path):
    first = write(tmp_path / "1.mp3", tone(1, rate=44100), "libmp3lame", 44100, "stereo")
    second = write(tmp_path / "2.mp3", tone(1, 880, rate=32000), "libmp3lame", 32000)
    first.write_bytes(first.read_bytes() + second.read_bytes())
    samples = decode_clip(first)
    assert pitch_hz(samples[: RATE // 2]) == pytest.approx(440, abs=4)
    assert pitch_hz(samples[-RATE // 2 :]) == pytest.approx(880, abs=4)


def test_samples_that_are_not_numbers_become_silence(tmp_path):
    samples = tone(0.5)
    samples[[100, 200]] = np.nan, np.inf
    decoded = decode_clip(write(tmp_path / "a.wav", samples, "pcm_f32le"))
    assert decoded == pytest.approx(np.nan_to_num(samples, posinf=0), abs=1e-6)


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda path: None, "Cannot read .*No such file"),
        (lambda path: path.touch(), "is empty"),
        (lambda path: path.mkdir(), "is a folder"),
        (lambda path: os.mkfifo(path), "is a pipe"),
        (lambda path: path.write_text("Shopping: milk, eggs\n"), "not an audio or video file"),
        (lambda path: path.write_bytes(write(path, tone(1)).read_bytes()[:78]), "holds no audio"),
    ],
)
def test_a_file_without_sound_is_named_with_the_reason(tmp_path, make, message):
    path = tmp_path / "bad.wav"
    make(path)
    with pytest.raises(MochifaceError, match=message) as caught:
        decode_clip(path)
    assert str(path) in str(caught.value)


@pytest.mark.parametrize("rate", [1, 2_000_000_001])
def test_an_impossible_sample_rate_is_damage(tmp_path, rate):
    path = write(tmp_path / "a.wav", tone(1))
    data = path.read_bytes()
    path.write_bytes(data[:24] + rate.to_bytes(4, "little") + data[28:])
    with pytest.raises(MochifaceError, match="damaged"):
        decode_clip(path)


def test_a_picture_has_no_audio_track(tmp_path):
    path = tmp_path / "a.ppm"
    path.write_bytes(b"P6\n2 2\n255\n" + bytes(12))
    with pytest.raises(MochifaceError, match="no audio track"):
        decode_clip(path)


def test_a_clip_may_last_five_minutes_and_no_longer(tmp_path):
    assert len(decode_clip(write(tmp_path / "a.wav", silence(300)))) == 300 * RATE
    with pytest.raises(MochifaceError, match=r"over 5 minutes.*sound split"):
        decode_clip(write(tmp_path / "a.wav", silence(300.01)))


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("list.wav", "ffconcat version 1.0\nfile other.mp3\n"),
        ("list.m3u8", "#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\nother.mp3\n#EXT-X-ENDLIST\n"),
    ],
)
def test_a_playlist_cannot_pull_in_another_file(tmp_path, name, text):
    write(tmp_path / "other.mp3", tone(1), "libmp3lame")
    playlist = tmp_path / name
    playlist.write_text(text)
    with av.open(str(playlist)) as unguarded:
        assert next(unguarded.decode(audio=0)).samples
    with pytest.raises(MochifaceError, match="not an audio or video file"):
        decode_clip(playlist)


def test_a_name_is_never_read_as_a_protocol(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write(tmp_path / "other.wav", tone(0.5, 880))
    path = write(tmp_path / "concat:other.wav", tone(0.5)).relative_to(tmp_path)
    assert pitch_hz(decode_clip(path)) == 440


def test_progress_climbs_to_one(tmp_path):
    shares = []
    list(decode_blocks(write(tmp_path / "a.wav", tone(30)), shares.append))
    assert shares == sorted(shares)
    assert shares[0] < 0.5
    assert shares[-1] == 1


@pytest.mark.parametrize(("name", "codec"), [("a.wav", "pcm_f32le"), ("a.m4a", "aac")])
@settings(max_examples=40, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(damage=st.dictionaries(st.integers(-700, 100), st.integers(0, 255), min_size=1, max_size=8))
def test_a_damaged_file_gives_samples_or_a_message(tmp_path, name, codec, damage):
    path = write(tmp_path / name, tone(0.2), codec)
    data = bytearray(path.read_bytes())
    for place, byte in damage.items():
        data[place] = byte
    path.write_bytes(data)
    try:
        sound = np.isfinite(decode_clip(path)).all()
    except MochifaceError as error:
        sound = str(path) in str(error)
    assert sound
