"""Speech recognition with faster-whisper. It runs in a worker."""

import re
import threading
import zlib
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from faster_whisper import WhisperModel
from faster_whisper.tokenizer import Tokenizer

from mochiface.audio.levels import FRAME_MS, frame_levels_db
from mochiface.audio.wav import SAMPLE_RATE, SAMPLES_PER_MS
from mochiface.core.model.errors import MochifaceError
from mochiface.models.name_sounds import plain_word, sounds_like

FULL_WINDOW_SECONDS = 30
_SHORTEST_WINDOW_SECONDS = 6
_MARGIN_SECONDS = 4
_TOKENS_PER_SECOND = 8
_NO_SPEECH = 0.6
_SAID_TWICE = re.compile(r"\b(\w.{2,}?)\W+\1\W*$", re.IGNORECASE)
_ONE_SENTENCE_AGAIN = re.compile(r"(\w[^.?!]+[.?!])(?: \1)+([^.?!]*)")
_ABOVE_QUIET_DB, _BELOW_PEAK_DB, _LEAD_MS = 8, 25, 80
_MOST_WORD_TOKENS = 5
_KEPT_SECONDS = 3
_WRITTEN_WITHOUT_SPACES = ("ja", "lo", "my", "th", "yue", "zh")
# A name's log-odds are `name_evidence` by these weights, and the bias. They are from a logistic
# regression with whisper-base, in synthetic voices. benchmarks/name_score.py makes a new one.
NAME_WEIGHTS, NAME_BIAS = (0.28, 0.37, -0.49, -0.23), -1.2
_WEAKEST_RIVAL = -5.0


class Whisper:
    def __init__(self, file: Path, threads: int) -> None:
        # Without it, the library would fetch one that nobody has agreed to.
        if not (file.parent / "tokenizer.json").is_file():
            raise MochifaceError(f"{file.parent} has no tokenizer.json.")
        self._model = WhisperModel(
            str(file.parent), "cpu", compute_type="int8", cpu_threads=threads
        )
        self._in_silence: dict[tuple[str, str], float] = {}
        self._encoded: dict[bytes, Any] = {}
        self.transcribe(bytes(SAMPLE_RATE), "en")

    def transcribe(self, pcm: bytes, language: str, hint: str = "") -> str:
        """The words in up to 30 s of sound, or "" if there are none.

        It favours the words in `hint`, which it takes to have just been said.

        Whisper pads everything to 30 s, and takes a fifth of the time with 6. Now and then that
        sets it repeating itself, and then it is given a longer window after all, unless all that it
        repeats is one whole sentence.
        """
        pcm = _from_first_sound(pcm) if hint else pcm
        window = max(len(pcm) // (2 * SAMPLE_RATE) + _MARGIN_SECONDS, _SHORTEST_WINDOW_SECONDS)
        while True:
            window = min(window, FULL_WINDOW_SECONDS)
            text, is_sound = self.decode(pcm, language, window, hint)
            if is_sound or window == FULL_WINDOW_SECONDS:
                return text
            window = 2 * window + _MARGIN_SECONDS

    def decode(
        self, pcm: bytes, language: str, window_seconds: int, hint: str = ""
    ) -> tuple[str, bool]:
        """The words, and whether they came to a natural end with no repeats."""
        model, tokenizer = self._model, self._tokenizer(language)
        pcm = pcm[: 2 * window_seconds * SAMPLE_RATE]
        sound = self._encode(pcm, window_seconds)
        if hint and window_seconds == _SHORTEST_WINDOW_SECONDS:
            self._keep_for_a_moment(pcm, sound)
        earlier = _tokens(tokenizer, hint)
        prompt = model.get_prompt(tokenizer, earlier, without_timestamps=True)
        most = 12 + len(earlier) + _TOKENS_PER_SECOND * len(pcm) // (2 * SAMPLE_RATE)
        result = self._generate(sound, prompt, most)
        if result.no_speech_prob > _NO_SPEECH:
            return "", True
        tokens = result.sequences_ids[0]
        text = str(tokenizer.decode(tokens)).strip()
        if (once := _ONE_SENTENCE_AGAIN.fullmatch(text)) and once[1].startswith(once[2].strip()):
            return once[1], True
        repeats = len(text.encode()) > 1.25 * len(zlib.compress(text.encode())) * (1 + most / 200)
        return text, len(tokens) < most - len(prompt) and not (repeats or _SAID_TWICE.search(text))

    def chance_of_name(self, pcm: bytes, language: str, hint: str, before: str, name: str) -> float:
        """The chance that the word after `before` is the name, which `hint` mentions."""
        odds = np.dot(NAME_WEIGHTS, self.name_evidence(pcm, language, hint, before, name))
        return float(1 / (1 + np.exp(-odds - NAME_BIAS)))

    def name_evidence(
        self, pcm: bytes, language: str, hint: str, before: str, name: str
    ) -> tuple[float, float, float, float]:
        """Log-chances of the name with no hint and with it, of its rival, and of it in silence.

        A hint can turn "Jennifer" into "Juniper", and with none a rare name is seldom written. So
        the name is weighed both ways. The word that is heard in its place counts against it. How
        unlikely the name is in silence counts for it, since that much is due only to its spelling.
        """
        tokenizer, pcm = self._tokenizer(language), _from_first_sound(pcm)
        sound = self._encoded.get(pcm)
        steps = partial(
            self._steps, tokenizer, self._encode(pcm) if sound is None else sound, before
        )
        word, rival = _first_word(steps("", ""))
        if sounds_like(plain_word(word), plain_word(name)):
            plain, rival = rival, _WEAKEST_RIVAL
        else:
            plain, rival = _total(steps("", name)), max(rival, _WEAKEST_RIVAL)
        if (language, name) not in self._in_silence:
            unheard = self._steps(tokenizer, self._encode(b""), "", "", name)
            self._in_silence[language, name] = _total(unheard)
        return plain, _total(steps(hint, name)), rival, self._in_silence[language, name]

    def _steps(
        self, tokenizer: Tokenizer, sound: Any, before: str, hint: str, words: str
    ) -> list[tuple[str, float]]:
        """Each piece of `words` after `before`, with its log-chance. With none, Whisper chooses."""
        earlier, skipped, given = (_tokens(tokenizer, each) for each in (hint, before, words))
        prompt = self._model.get_prompt(tokenizer, earlier, without_timestamps=True)
        prompt, most = prompt + skipped + given, len(skipped) + (len(given) or _MOST_WORD_TOKENS)
        # The result begins with the words that it was given.
        result = self._generate(sound, prompt, len(prompt) // 2 + most, with_logits=True)
        steps = list(zip(result.sequences_ids[0], result.logits[0], strict=False))
        return [
            (tokenizer.decode([token]), _log_chance(logits, token))
            for token, logits in steps[len(skipped) : most]
        ]

    def _tokenizer(self, language: str) -> Tokenizer:
        model = self._model
        try:
            return Tokenizer(
                model.hf_tokenizer, model.model.is_multilingual, "transcribe", language
            )
        except ValueError:
            raise MochifaceError(f"Whisper does not know the language {language!r}.") from None

    def _encode(self, pcm: bytes, window_seconds: int = _SHORTEST_WINDOW_SECONDS) -> Any:
        samples = np.zeros(window_seconds * SAMPLE_RATE, np.float32)
        heard = np.frombuffer(pcm, np.int16)[: len(samples)]
        samples[: len(heard)] = heard / 32768
        return self._model.encode(self._model.feature_extractor(samples, padding=0))

    def _keep_for_a_moment(self, pcm: bytes, sound: Any) -> None:
        """The name may be scored next. The talk may not be for the robot, so it is soon let go."""
        self._encoded = {pcm: sound}
        timer = threading.Timer(_KEPT_SECONDS, self._encoded.clear)
        timer.daemon = True
        timer.start()

    def _generate(self, sound: Any, prompt: list[int], most: int, with_logits: bool = False) -> Any:
        [result] = self._model.model.generate(
            sound,
            [prompt],
            beam_size=1,
            # CTranslate2 generates at most half of this.
            max_length=min(2 * most, 448),
            return_no_speech_prob=True,
            return_logits_vocab=with_logits,
        )
        return result


def _from_first_sound(pcm: bytes) -> bytes:
    """A short first word is heard better with little before it."""
    levels = frame_levels_db(np.frombuffer(pcm, np.int16) / 32768)
    if not len(levels):
        return pcm
    least = max(np.percentile(levels, 10) + _ABOVE_QUIET_DB, levels.max() - _BELOW_PEAK_DB)
    first_ms = int(np.argmax(levels > least)) * FRAME_MS
    return pcm[2 * SAMPLES_PER_MS * max(0, first_ms - _LEAD_MS) :]


def _tokens(tokenizer: Tokenizer, words: str) -> list[int]:
    space = "" if tokenizer.language_code in _WRITTEN_WITHOUT_SPACES else " "
    return list(tokenizer.encode(space + words)) if words else []


def _total(steps: list[tuple[str, float]]) -> float:
    return sum(log_chance for _, log_chance in steps)


def _first_word(steps: list[tuple[str, float]]) -> tuple[str, float]:
    word, total = "", 0.0
    for piece, log_chance in steps:
        if word and not piece.isalpha():
            break
        word, total = word + piece.strip(" ,.!?"), total + log_chance
    return word, total


def _log_chance(logits: Any, token: int) -> float:
    shifted = np.ravel(logits) - np.max(logits)
    return float(shifted[token] - np.log(np.exp(shifted).sum()))
