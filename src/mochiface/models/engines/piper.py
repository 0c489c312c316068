"""Speech with Piper. It runs in a worker, so only that process loads Piper's GPL code."""

import json
from pathlib import Path

import numpy as np
import onnxruntime
from piper import PiperConfig, PiperVoice

from mochiface.core.model.errors import MochifaceError
from mochiface.models.pronunciation import in_english
from mochiface.models.samples import voiced


class Piper:
    def __init__(self, file: Path, threads: int) -> None:
        description = Path(f"{file}.json")
        if not description.is_file():
            raise MochifaceError(f"It needs {description.name} beside it.")
        config = PiperConfig.from_dict(json.loads(description.read_text(encoding="utf-8")))
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = threads
        # The arena would keep the memory of the longest sentence for good.
        options.enable_cpu_mem_arena = False
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        session = onnxruntime.InferenceSession(str(file), options, ["CPUExecutionProvider"])
        self._voice = PiperVoice(session=session, config=config)
        self.synthesise("Ready.")

    def synthesise(self, text: str) -> bytes:
        """Samples in the robot's format. There are none for a text with nothing to pronounce."""
        if self._voice.config.espeak_voice.startswith("en"):
            text = in_english(text)
        # Piper would take what stands in double brackets for phonemes.
        chunks = [c.audio_float_array for c in self._voice.synthesize(text.replace("[[", "["))]
        return voiced(np.concatenate(chunks), self._voice.config.sample_rate) if chunks else b""
