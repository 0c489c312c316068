"""A language model's stream as plain sentences, each with its feeling."""

from collections.abc import AsyncGenerator, Callable, Sequence
from contextlib import aclosing, suppress

from mochiface.models.protocols import LanguageModel, Message, OutOfTokensError, Tool, ToolCall
from mochiface.runtime.snapshot import Snapshot
from mochiface.voice.feelings import NEUTRAL, feeling_of
from mochiface.voice.markup import plain, take_cues
from mochiface.voice.reply import Sentence
from mochiface.voice.sentences import Splitter, is_unfinished

# A small model rambles, and every model is tiring to listen to at length.
_EMBEDDED_CHARACTERS = 200
_MOST_CHARACTERS = 1500
# Hosted models differ in the options that they refuse, so they are sent none of these.
EMBEDDED_OPTIONS = {"max_tokens": 110, "temperature": 0.3, "repeat_penalty": 1.1}


async def generate(
    model: LanguageModel,
    messages: Sequence[Message],
    now: Snapshot,
    eager: bool = False,
    tools: Sequence[Tool] = (),
    on_piece: Callable[[str | ToolCall], None] = lambda _: None,
    **embedded_options: object,
) -> AsyncGenerator[Sentence, None]:
    """If the stream fails or reaches its limit, an unfinished sentence is left out."""
    options = EMBEDDED_OPTIONS | embedded_options if model.is_embedded else {}
    most, length = _EMBEDDED_CHARACTERS if model.is_embedded else _MOST_CHARACTERS, 0
    splitter, cleaner = Splitter(eager), Cleaner(now.packs.expression_called)
    with suppress(OutOfTokensError):
        async with aclosing(model.reply(messages, tools, **options)) as pieces:
            async for piece in pieces:
                on_piece(piece)
                if isinstance(piece, ToolCall):
                    continue
                for sentence in filter(None, map(cleaner.clean, splitter.feed(piece))):
                    yield sentence
                    length += len(sentence.text)
                    if length >= (2 * most if is_unfinished(sentence.text) else most):
                        return
        if last := cleaner.clean(splitter.flush()):
            yield last


class Cleaner:
    """Makes a model's raw sentences plain, in order. A cue that stands alone passes to the next."""

    def __init__(self, find_expression: Callable[[str], str | None]) -> None:
        self._find_expression = find_expression
        self._cues: list[str] = []
        self._unfinished: str | None = None

    def clean(self, raw: str) -> Sentence | None:
        text, cues = take_cues(raw)
        self._cues += cues
        if not (text := plain(text)):
            return None
        feeling = feeling_of(text, self._cues, self._find_expression) or self._unfinished or NEUTRAL
        self._cues, self._unfinished = [], feeling if is_unfinished(text) else None
        return Sentence(text, feeling)
