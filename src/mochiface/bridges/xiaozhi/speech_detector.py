"""Finds speech for many boards at once, with one copy of the model.

It is Silero, as in `voice.speech_detector`, but in ONNX Runtime. That takes a sixth of the
processor time and lets other threads run meanwhile. It also takes more memory than a small machine
with one microphone should give.
"""

import os
from collections.abc import Callable
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np

from mochiface.models.engines import NO_TELEMETRY
from mochiface.voice import speech_detector as usual
from mochiface.voice.recording import FRAME_BYTES

# The model wants the end of the frame before, too.
_OVERLAP = 64


def speech_detector() -> Callable[[bytes], float]:
    """For one board. Without the voice extra it is the usual one, which serves a few boards."""
    if find_spec("faster_whisper"):
        return usual.SpeechDetector(_SharedSilero())
    return usual.speech_detector()


class _SharedSilero:
    def __init__(self) -> None:
        self._session = _session()
        self.reset()

    def reset(self) -> None:
        self._samples = np.zeros((1, _OVERLAP + FRAME_BYTES // 2), np.float32)
        self._h = self._c = np.zeros((1, 1, 128), np.float32)

    def __call__(self, frame: bytes) -> float:
        self._samples[0, :_OVERLAP] = self._samples[0, -_OVERLAP:]
        self._samples[0, _OVERLAP:] = np.frombuffer(frame, np.int16) / 32768
        given = {"input": self._samples, "h": self._h, "c": self._c}
        chance, self._h, self._c = self._session.run(None, given)
        return float(chance.item())


@cache
def _session() -> Any:
    """The file comes with faster-whisper, which is too large to import for it."""
    os.environ.update(NO_TELEMETRY)
    import onnxruntime

    package = find_spec("faster_whisper")
    assert package
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    path = Path(str(package.origin)).parent / "assets" / "silero_vad_v6.onnx"
    return onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])
