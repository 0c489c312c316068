"""A language model's stream as plain sentences, each with its feeling."""

from collections.abc import AsyncGenerator, Callable, Sequence
from contextlib import aclosing, suppress

from mochiface.models.protocols import LanguageModel, Message, OutOfTokensError, Tool, ToolCall
from mochiface.packs.languages import ENGLISH, looks_english
from mochiface.runtime.snapshot import Snapshot
from mochiface.voice.asides import take_cues
from mochiface.voice.feelings import NEUTRAL, Lookup, feeling_of
from mochiface.voice.markup import plain
from mochiface.voice.reasoning import ReplySplitter
from mochiface.voice.reply import Sentence
from mochiface.voice.sentences import is_unfinished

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
    language: str = ENGLISH,
    **embedded_options: object,
) -> AsyncGenerator[Sentence, None]:
    """If the stream fails or reaches its limit, an unfinished sentence is left out."""
    options = EMBEDDED_OPTIONS | embedded_options if model.is_embedded else {}
    most, length = _EMBEDDED_CHARACTERS if model.is_embedded else _MOST_CHARACTERS, 0
    splitter = ReplySplitter(model, eager, language)
    cleaner = Cleaner(now.packs.expression_called, language, model.is_embedded)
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
        for sentence in filter(None, map(cleaner.clean, splitter.finish())):
            yield sentence
            if (length := length + len(sentence.text)) >= most:
                return


class Cleaner:
    """Makes a model's raw sentences plain, in order. A cue that stands alone passes to the next.

    A model that `is_small` may answer in English whatever the language. That is only shown.
    """

    def __init__(
        self, find_expression: Lookup, language: str = ENGLISH, is_small: bool = False
    ) -> None:
        self._find_expression, self._language = find_expression, language
        self._may_stray, self._has_strayed = is_small and language != ENGLISH, False
        self._cues: list[str] = []
        self._unfinished: str | None = None

    def clean(self, raw: str) -> Sentence | None:
        text, cues = take_cues(raw, self._language)
        self._cues += cues
        if not (text := plain(text, self._language)):
            return None
        feeling = feeling_of(text, self._cues, self._find_expression) or self._unfinished or NEUTRAL
        self._cues, self._unfinished = [], feeling if is_unfinished(text) else None
        self._has_strayed |= self._may_stray and looks_english(text)
        return Sentence(text, feeling, is_caption=self._has_strayed)
