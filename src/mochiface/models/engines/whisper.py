"""Speech recognition with faster-whisper. It runs in a worker."""

import re
import zlib
from pathlib import Path

import numpy as np
from faster_whisper import WhisperModel
from faster_whisper.tokenizer import Tokenizer

from mochiface.audio.wav import SAMPLE_RATE
from mochiface.core.model.errors import MochifaceError

FULL_WINDOW_SECONDS = 30
_SHORTEST_WINDOW_SECONDS = 6
_MARGIN_SECONDS = 4
_TOKENS_PER_SECOND = 8
_NO_SPEECH = 0.6
_SAID_TWICE = re.compile(r"\b(\w.{2,}?)\W+\1\W*$", re.IGNORECASE)


class Whisper:
    def __init__(self, file: Path, threads: int) -> None:
        # Without it, the library would fetch one that nobody has agreed to.
        if not (file.parent / "tokenizer.json").is_file():
            raise MochifaceError(f"{file.parent} has no tokenizer.json.")
        self._model = WhisperModel(
            str(file.parent), "cpu", compute_type="int8", cpu_threads=threads
        )
        self.transcribe(bytes(SAMPLE_RATE), "en")

    def transcribe(self, pcm: bytes, language: str, before: str = "") -> str:
        """The words in up to 30 s of sound, or "" if there are none.

        It favours the words in `before`, which it takes to have just been said.

        Whisper pads everything to 30 s, and takes a fifth of the time with 6. Now and then that
        sets it repeating itself, and then it is given a longer window after all.
        """
        window = max(len(pcm) // (2 * SAMPLE_RATE) + _MARGIN_SECONDS, _SHORTEST_WINDOW_SECONDS)
        while True:
            text, is_sound = self.decode(pcm, language, min(window, FULL_WINDOW_SECONDS), before)
            if is_sound or window >= FULL_WINDOW_SECONDS:
                return text
            window = 2 * window + _MARGIN_SECONDS

    def decode(
        self, pcm: bytes, language: str, window_seconds: int, before: str = ""
    ) -> tuple[str, bool]:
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
        earlier = tokenizer.encode(" " + before) if before else []
        prompt = model.get_prompt(tokenizer, earlier, without_timestamps=True)
        most = 12 + len(earlier) + _TOKENS_PER_SECOND * len(heard) // SAMPLE_RATE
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
        return text, len(tokens) < most - len(prompt) and not (repeats or _SAID_TWICE.search(text))
