"""Makes recordings for tests, in any format that FFmpeg can write."""

import av
import numpy as np

RATE = 16_000


def tone(seconds, hz=440, level=0.3, rate=RATE):
    return level * np.sin(2 * np.pi * hz * np.arange(round(seconds * rate)) / rate)


def silence(seconds, rate=RATE):
    return np.zeros(round(seconds * rate))


def room_noise(count, level_db, seed=0):
    """Pink noise, which rumbles as a room does."""
    hz = np.maximum(np.fft.rfftfreq(count, 1 / RATE), 20)
    white = np.random.default_rng(seed).standard_normal(count)
    noise = np.fft.irfft(np.fft.rfft(white) / np.sqrt(hz), count)
    return noise / noise.std() * 10 ** (level_db / 20)


def session(pitches_hz, pause_s=0.7):
    """Tones of 0.4 s with pauses around them, in a quiet room."""
    parts = [part for hz in pitches_hz for part in (silence(pause_s), tone(0.4, hz))]
    samples = np.concatenate([*parts, silence(pause_s)])
    return samples + room_noise(len(samples), -55)


def write(path, samples, codec="pcm_s16le", rate=RATE, layout="mono", video=False, container=None):
    path.parent.mkdir(parents=True, exist_ok=True)
    with av.open(str(path), "w", format=container) as file:
        picture = file.add_stream("mpeg4", rate=1, width=16, height=16) if video else None
        track = file.add_stream(codec, rate=rate, layout=layout)
        if picture:
            still = av.VideoFrame.from_ndarray(np.zeros((16, 16, 3), np.uint8))
            file.mux(picture.encode(still) + picture.encode())
        packed = np.repeat(samples, len(track.layout.channels)).astype(np.float32)[None]
        frame = av.AudioFrame.from_ndarray(packed, format="flt", layout=layout)
        frame.sample_rate, frame.pts = rate, 0
        file.mux(track.encode(frame) + track.encode())
    return path


def floats(pcm):
    return np.frombuffer(pcm, np.int16) / 32768


def pitch_hz(samples):
    return np.abs(np.fft.rfft(samples)).argmax() * RATE / len(samples)


def rms_db(samples):
    return 10 * np.log10(np.mean(np.square(samples)))
