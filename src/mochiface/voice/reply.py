"""Words on their way out, which are written and given their sound ahead of being said."""

import asyncio
from collections.abc import AsyncGenerator, Awaitable, Callable
from contextlib import aclosing
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from mochiface.async_loop import reason_for, spawn
from mochiface.core.model.errors import MochifaceError
from mochiface.packs.languages import ENGLISH
from mochiface.packs.wordings import phrase
from mochiface.voice.feelings import NEUTRAL
from mochiface.voice.markup import plain
from mochiface.voice.sentences import split

if TYPE_CHECKING:
    from mochiface.skills.declaration import Result

# Gives a text's samples. With none, the words are left to a body that talks, or to the caption.
Voice = Callable[[str], Awaitable[bytes]]


@dataclass(frozen=True)
class Sentence:
    """Plain words, and the name of an expression. One that `is_caption` is only shown."""

    text: str
    feeling: str = NEUTRAL
    is_caption: bool = False

    @property
    def fields(self) -> dict[str, Any]:
        """Those of an event that shows it. A neutral one leaves the face its own talking look."""
        return {"text": self.text, "feeling": None if self.feeling == NEUTRAL else self.feeling}


def too_slow() -> str:
    return f"{phrase('failure.too_slow')} A smaller model or a longer thinking_seconds would help."


def sentences_of(
    text: str, feeling: str | None = None, eager: bool = False, language: str = ENGLISH
) -> list[Sentence]:
    """What there is to pronounce in a text. With `eager`, the first sentence may come in two."""
    words = (plain(each, language) for each in split([text], eager, language))
    return [Sentence(each, feeling or NEUTRAL) for each in words if each]


def sentences_of_result(result: "Result", language: str, eager: bool = False) -> list[Sentence]:
    """Our own wordings are English, so the voice of another language leaves them to the caption."""
    if language == ENGLISH or result.is_users_text:
        return sentences_of(result.text, result.feeling, eager, language)
    return [replace(each, is_caption=True) for each in sentences_of(result.text, result.feeling)]


class Reply:
    """Starts work at once, and goes on until it is finished or closed. It is for the asyncio loop.

    `sentences` are those written so far, and `on_sentence` gets each as it is written. `written` is
    done when they all are, or have failed with a `problem`.
    """

    def __init__(
        self, source: AsyncGenerator[Sentence, None] | list[Sentence], voice: Voice | None = None
    ) -> None:
        self.sentences: list[Sentence] = []
        self.problem: str | None = None
        self.on_sentence: Callable[[Sentence], None] = lambda _: None
        self._written: asyncio.Queue[Sentence | None] = asyncio.Queue()
        self._voiced: asyncio.Queue[tuple[Sentence, bytes] | None] = asyncio.Queue()
        self.written = spawn(self._write(_each(source) if isinstance(source, list) else source))
        self._voicing = spawn(self._voice(voice))

    @property
    def whole(self) -> Sentence:
        """All that has been written, with its commonest feeling."""
        feelings = [each.feeling for each in self.sentences if each.feeling != NEUTRAL]
        text = " ".join(each.text for each in self.sentences)
        return Sentence(text, max(feelings or [NEUTRAL], key=feelings.count))

    async def next(self, seconds: float | None = None) -> tuple[Sentence, bytes] | None:
        """A sentence and its sound, or None after the last. A failure is raised in its place."""
        try:
            async with asyncio.timeout(seconds):
                part = await self._voiced.get()
        except TimeoutError:
            raise MochifaceError(too_slow()) from None
        if not part and self.problem:
            raise MochifaceError(self.problem)
        return part

    def fail(self, problem: str) -> None:
        """Stops the writing, and tells whoever waits in `next` why."""
        self.close()
        self.problem = problem
        self._voiced.put_nowait(None)

    def close(self) -> None:
        self.written.cancel()
        self._voicing.cancel()

    async def _write(self, source: AsyncGenerator[Sentence, None]) -> None:
        try:
            async with aclosing(source):
                async for sentence in source:
                    self.sentences.append(sentence)
                    self._written.put_nowait(sentence)
                    self.on_sentence(sentence)
        except Exception as error:
            self.problem = reason_for(error)
        finally:
            self._written.put_nowait(None)

    async def _voice(self, voice: Voice | None) -> None:
        while sentence := await self._written.get():
            samples = await voice(sentence.text) if voice and not sentence.is_caption else b""
            self._voiced.put_nowait((sentence, samples))
        self._voiced.put_nowait(None)


async def _each(sentences: list[Sentence]) -> AsyncGenerator[Sentence, None]:
    for sentence in sentences:
        yield sentence
