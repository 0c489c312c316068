"""Speech recognition with faster-whisper. It runs in a worker."""

import zlib
from pathlib import Path

import numpy as np
from faster_whisper import WhisperModel
from faster_whisper.tokenizer import Tokenizer

from mochiface.audio.wav import SAMPLE_RATE
from mochiface.core.model.errors import MochifaceError

FULL_WINDOW_SECONDS = 30
_SHORT_WINDOW_SECONDS = 10
_MARGIN_SECONDS = 4
_TOKENS_PER_SECOND = 8
_NO_SPEECH = 0.6


class Whisper:
    def __init__(self, file: Path, threads: int) -> None:
        # Without it, the library would fetch one that nobody has agreed to.
        if not (file.parent / "tokenizer.json").is_file():
            raise MochifaceError(f"{file.parent} has no tokenizer.json.")
        self._model = WhisperModel(
            str(file.parent), "cpu", compute_type="int8", cpu_threads=threads
        )
        self.transcribe(bytes(SAMPLE_RATE), "en")

    def transcribe(self, pcm: bytes, language: str) -> str:
        """The words in up to 30 s of sound, or "" if there are none.

        Whisper pads everything to 30 s, and takes a third of the time with 10. Now and then that
        sets it repeating itself, and then it is given the whole window after all.
        """
        seconds = len(pcm) // (2 * SAMPLE_RATE) + _MARGIN_SECONDS
        window = min(max(seconds, _SHORT_WINDOW_SECONDS), FULL_WINDOW_SECONDS)
        text, is_sound = self.decode(pcm, language, window)
        if not is_sound and window < FULL_WINDOW_SECONDS:
            text, _ = self.decode(pcm, language, FULL_WINDOW_SECONDS)
        return text

    def decode(self, pcm: bytes, language: str, window_seconds: int) -> tuple[str, bool]:
        """The words, and whether they came to a natural end with no repeats."""
        model = self._model
        try:
            tokenizer = Tokenizer(
                model.hf_tokenizer, model.model.is_multilingual, "transcribe", language
            )
        except ValueError:
            raise MochifaceError(f"Whisper does not know the language {language!r}.") from None
        samples = np.zeros(window_seconds * SAMPLE_RATE, np.float32)
        heard = np.frombuffer(pcm, np.int16)[: len(samples)]
        samples[: len(heard)] = heard / 32768
        prompt = model.get_prompt(tokenizer, [], without_timestamps=True)
        most = 12 + _TOKENS_PER_SECOND * len(heard) // SAMPLE_RATE
        [result] = model.model.generate(
            model.encode(model.feature_extractor(samples, padding=0)),
            [prompt],
            beam_size=1,
            # CTranslate2 generates at most half of this.
            max_length=min(2 * most, 448),
            return_no_speech_prob=True,
        )
        if result.no_speech_prob > _NO_SPEECH:
            return "", True
        tokens = result.sequences_ids[0]
        text = str(tokenizer.decode(tokens)).strip()
        repeats = len(text.encode()) > 1.25 * len(zlib.compress(text.encode())) * (1 + most / 200)
        return text, len(tokens) < most - len(prompt) and not repeats
