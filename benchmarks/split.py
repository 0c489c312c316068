"""Splits an hour of audio, and exits non-zero if that is too slow, too large or wrong.

    python benchmarks/split.py

The recording is the starter sounds with pauses and room noise, in stereo at 44.1 kHz as WAV and as
MP3. Each split is the whole command in a new process, start-up and saving included. Speed is
counted in CPU time, so that other work on the machine does not change it.
"""

import os
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

HOUR_S = 3600
MIN_SPEED = 100
MAX_RESIDENT_MB = 200
CODECS = {"hour.wav": "pcm_s16le", "hour.mp3": "libmp3lame"}


def record(path: Path) -> int:
    """Writes the hour, and returns how many sounds it holds."""
    import av
    import numpy as np

    from mochiface.audio.wav import SAMPLE_RATE
    from mochiface.packs.sounds import load_samples
    from mochiface.packs.starters import starter_takes

    random = np.random.default_rng(0)
    takes = [take for _, takes in sorted(starter_takes().items()) for take in takes]
    slot = 5 * SAMPLE_RATE
    count = HOUR_S * SAMPLE_RATE // slot
    with av.open(str(path), "w") as file:
        track = file.add_stream(CODECS[path.name], rate=44_100, layout="stereo")
        assert isinstance(track, av.AudioStream)
        for index in range(count):
            sound = np.frombuffer(load_samples(takes[index % len(takes)]), np.int16)
            samples = random.normal(0, 80, slot)
            start = random.integers(SAMPLE_RATE // 2, SAMPLE_RATE)
            samples[start : start + len(sound)] += sound * random.uniform(0.3, 1)
            frame = av.AudioFrame.from_ndarray(samples.astype(np.int16)[None], layout="mono")
            frame.sample_rate, frame.pts = SAMPLE_RATE, index * slot
            file.mux(track.encode(frame))
        file.mux(track.encode())
    return count


def measure(name: str) -> bool:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, name)
        # A child's peak memory starts from its parent's, so this process has to stay small.
        with ProcessPoolExecutor(1) as pool:
            sounds = pool.submit(record, path).result()
        command = [sys.executable, "-c", "from mochiface.cli.sound import app; app()"]
        started_s = time.monotonic()
        with subprocess.Popen(
            [*command, "split", str(path), "bench/hour"],
            env=os.environ | {"MOCHIFACE_HOME": folder},
            stdout=subprocess.DEVNULL,
        ) as process:
            _, status, usage = os.wait4(process.pid, 0)
        wall_s = time.monotonic() - started_s
        takes = len(list(Path(folder).glob("sounds/bench/hour/*.wav")))
    speed = HOUR_S / (usage.ru_utime + usage.ru_stime)
    resident_mb = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6
    met = status == 0 and takes == sounds and speed > MIN_SPEED and resident_mb < MAX_RESIDENT_MB
    print(
        f"{name}: {speed:.0f}× real time in CPU (target over {MIN_SPEED}×), "
        f"{HOUR_S / wall_s:.0f}× by the clock, peak {resident_mb:.0f} MB resident "
        f"(target under {MAX_RESIDENT_MB}), {takes} takes of {sounds} sounds: "
        f"{'met' if met else 'MISSED'}"
    )
    return met


if __name__ == "__main__":
    results = [measure(name) for name in CODECS]
    sys.exit(0 if all(results) else 1)
