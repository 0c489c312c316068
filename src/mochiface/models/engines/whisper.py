"""Speech recognition with faster-whisper. It runs in a worker."""

import re
import zlib
from pathlib import Path
from typing import Any

import numpy as np
from faster_whisper import WhisperModel
from faster_whisper.tokenizer import Tokenizer

from mochiface.audio.levels import FRAME_MS, frame_levels_db
from mochiface.audio.wav import SAMPLE_RATE, SAMPLES_PER_MS
from mochiface.core.model.errors import MochifaceError
from mochiface.models.name_sounds import count_syllables

FULL_WINDOW_SECONDS = 30
_SHORTEST_WINDOW_SECONDS = 6
_MARGIN_SECONDS = 4
_TOKENS_PER_SECOND = 8
_NO_SPEECH = 0.6
# A name is not believed if, with no hint, another word has this share of its chance, and this much.
_RIVAL_SHARE, _RIVAL_CHANCE = 0.8, 0.3
_SAID_TWICE = re.compile(r"\b(\w.{2,}?)\W+\1\W*$", re.IGNORECASE)
_ONE_SENTENCE_AGAIN = re.compile(r"(\w[^.?!]+[.?!])(?: \1)+([^.?!]*)")
# A name of two or more syllables is heard more surely than this, if it was said.
_LONG_NAME_CHANCE = 0.6
_MOST_NAME_TOKENS = 5
_ABOVE_QUIET_DB, _BELOW_PEAK_DB, _LEAD_MS = 8, 25, 80
# A first consonant is quiet, and it is most of what tells "Pip" from "hit".
_NAME_LEAD_MS = 250


class Whisper:
    def __init__(self, file: Path, threads: int) -> None:
        # Without it, the library would fetch one that nobody has agreed to.
        if not (file.parent / "tokenizer.json").is_file():
            raise MochifaceError(f"{file.parent} has no tokenizer.json.")
        self._model = WhisperModel(
            str(file.parent), "cpu", compute_type="int8", cpu_threads=threads
        )
        self.transcribe(bytes(SAMPLE_RATE), "en")

    def transcribe(self, pcm: bytes, language: str, hint: str = "", name: str = "") -> str:
        """The words in up to 30 s of sound, or "" if there are none.

        It favours the words in `hint`, which it takes to have just been said. That can turn
        "Jennifer" into "Juniper", so the hint is dropped if a `name` is heard only because of it.

        Whisper pads everything to 30 s, and takes a fifth of the time with 6. Now and then that
        sets it repeating itself, and then it is given a longer window after all, unless all that it
        repeats is one whole sentence.
        """
        pcm = _from_first_sound(pcm, _LEAD_MS) if name else pcm
        window = max(len(pcm) // (2 * SAMPLE_RATE) + _MARGIN_SECONDS, _SHORTEST_WINDOW_SECONDS)
        while True:
            window = min(window, FULL_WINDOW_SECONDS)
            text, is_sound = self.decode(pcm, language, window, hint, name)
            if is_sound or window == FULL_WINDOW_SECONDS:
                return text
            window = 2 * window + _MARGIN_SECONDS

    def decode(
        self, pcm: bytes, language: str, window_seconds: int, hint: str = "", name: str = ""
    ) -> tuple[str, bool]:
        """The words, and whether they came to a natural end with no repeats."""
        model, tokenizer = self._model, self._tokenizer(language)
        pcm = pcm[: 2 * window_seconds * SAMPLE_RATE]
        sound = self._encode(pcm, window_seconds)
        earlier = tokenizer.encode(" " + hint) if hint else []
        prompt = model.get_prompt(tokenizer, earlier, without_timestamps=True)
        most = 12 + len(earlier) + _TOKENS_PER_SECOND * len(pcm) // (2 * SAMPLE_RATE)
        result = self._generate(sound, prompt, most, with_logits=bool(name))
        if result.no_speech_prob > _NO_SPEECH:
            return "", True
        if name and self._is_doubtful(name, result, sound, tokenizer):
            prompt = model.get_prompt(tokenizer, [], without_timestamps=True)
            result = self._generate(sound, prompt, most)
        tokens = result.sequences_ids[0]
        text = str(tokenizer.decode(tokens)).strip()
        if (once := _ONE_SENTENCE_AGAIN.fullmatch(text)) and once[1].startswith(once[2].strip()):
            return once[1], True
        repeats = len(text.encode()) > 1.25 * len(zlib.compress(text.encode())) * (1 + most / 200)
        return text, len(tokens) < most - len(prompt) and not (repeats or _SAID_TWICE.search(text))

    def chance_of_name(self, pcm: bytes, language: str, hint: str, name: str) -> float:
        """The chance that the sound begins with the name, given that `hint` has just been said."""
        tokenizer = self._tokenizer(language)
        sound = self._encode(_from_first_sound(pcm, _NAME_LEAD_MS), _SHORTEST_WINDOW_SECONDS)
        earlier, tokens = tokenizer.encode(" " + hint), tokenizer.encode(" " + name)
        prompt = self._model.get_prompt(tokenizer, earlier, without_timestamps=True) + tokens
        result = self._generate(sound, prompt, len(prompt) // 2 + len(tokens), with_logits=True)
        steps = zip(tokens, result.logits[0], strict=False)
        return float(np.prod([_chances(logits)[token] for token, logits in steps]))

    def _tokenizer(self, language: str) -> Tokenizer:
        model = self._model
        try:
            return Tokenizer(
                model.hf_tokenizer, model.model.is_multilingual, "transcribe", language
            )
        except ValueError:
            raise MochifaceError(f"Whisper does not know the language {language!r}.") from None

    def _encode(self, pcm: bytes, window_seconds: int) -> Any:
        samples = np.zeros(window_seconds * SAMPLE_RATE, np.float32)
        heard = np.frombuffer(pcm, np.int16)[: len(samples)]
        samples[: len(heard)] = heard / 32768
        return self._model.encode(self._model.feature_extractor(samples, padding=0))

    def _is_doubtful(self, name: str, hinted: Any, sound: Any, tokenizer: Tokenizer) -> bool:
        """Whether the name was heard faintly, or with no hint another word is about as likely."""
        tokens, name = hinted.sequences_ids[0], name.casefold()
        rests = (tokenizer.decode(tokens[at:]).casefold().lstrip() for at in range(len(tokens)))
        at = next((at for at, rest in enumerate(rests) if rest.startswith(name)), None)
        if at is None:
            return False
        own_chance = _chances(hinted.logits[0][at])[tokens[at]]
        if own_chance < _LONG_NAME_CHANCE and count_syllables(name) > 1:
            return True
        least = max(_RIVAL_SHARE * own_chance, _RIVAL_CHANCE)
        prompt = self._model.get_prompt(tokenizer, [], without_timestamps=True) + tokens[:at]
        # The result begins with the words that it was given.
        plain = self._generate(sound, prompt, at + _MOST_NAME_TOKENS, with_logits=True)
        word, chance = "", 1.0
        for token, logits in zip(plain.sequences_ids[0][at:], plain.logits[0][at:], strict=False):
            piece = tokenizer.decode([token]).casefold()
            if word and not piece.isalpha():
                break
            word, chance = word + piece.strip(" ,.!?"), chance * _chances(logits)[token]
        return bool(chance >= least) and not name.startswith(word)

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


def _from_first_sound(pcm: bytes, lead_ms: int) -> bytes:
    """A short first word is heard better with little before it."""
    levels = frame_levels_db(np.frombuffer(pcm, np.int16) / 32768)
    if not len(levels):
        return pcm
    least = max(np.percentile(levels, 10) + _ABOVE_QUIET_DB, levels.max() - _BELOW_PEAK_DB)
    first_ms = int(np.argmax(levels > least)) * FRAME_MS
    return pcm[2 * SAMPLES_PER_MS * max(0, first_ms - lead_ms) :]


def _chances(logits: Any) -> Any:
    weights = np.exp(np.ravel(logits) - np.max(logits))
    return weights / weights.sum()
