"""The user's yes to one call of an outside tool: asking for it, and telling it from all else."""

import re
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from mochiface.core.model.effects import Outcome
from mochiface.core.model.errors import MochifaceError
from mochiface.core.model.events import Event
from mochiface.packs.languages import language_for
from mochiface.packs.wordings import phrase
from mochiface.skills.context import Context, listed
from mochiface.skills.heard import words_of
from mochiface.skills.tool_sources import OfferedTool

if TYPE_CHECKING:
    from mochiface.core.model.effects import Effect

ANSWER_SECONDS = 45
MOST_DETAIL_CHARACTERS = 600
_MOST_ANSWER_CHARACTERS = 80
_MOST_DEPTH = 8

_YES = (
    r"yes|yeah|yep|yup|sure|ok|okay|all right|alright|of course|certainly|absolutely|"
    r"go ahead|go on|go for it|do it|do that|please do|you may|confirm|confirmed|"
    r"y|sure thing|sounds good|thats right|correct|definitely"
)
_NO = r"no|n|nope|nah|(?:dont|do not)(?: do it| do that)?|not now|(?:better|of course) not|no way"
_POLITE = r"please|thanks|thank you|oh|um|uh|hey|then"


@dataclass(frozen=True)
class PendingCall:
    """`extra` is as in `ToolCall`."""

    tool: OfferedTool
    arguments: dict[str, Any]
    question: str
    extra: object


class Approval:
    """Holds the one call that waits for a yes. It is for the asyncio loop.

    A yes counts only once the question has reached the user, and only in their very next words.
    """

    def __init__(self, context: Context) -> None:
        self.pending: PendingCall | None = None
        self._context = context
        self._until_ms: int | None = None
        self._utterances = 0
        context.runtime.loop.subscribe(self._on_effect)

    def ask(self, tool: OfferedTool, arguments: dict[str, Any], extra: object) -> str:
        """The question, which names every argument. It raises if they are too long to say."""
        facts = {"source": _name_in_words(tool.source.name)}
        facts["action"] = _name_in_words(tool.original.name)
        details = _in_words(arguments) if arguments else ""
        if len(details) > MOST_DETAIL_CHARACTERS:
            raise MochifaceError("The user must agree to this, and it is too long to read out.")
        key = "tool.ask_with" if details else "tool.ask"
        question = self._context.say(key, **facts, details=details)
        if not self._context.runtime.settings.is_english:
            # It must be heard as it is, so it cannot be translated. Our English is left out.
            question = ", ".join(filter(None, (*facts.values(), details))) + "?"
        self.pending, self._until_ms = PendingCall(tool, arguments, question, extra), None
        self._utterances = 0
        return question

    def told(self, sentence: str) -> None:
        """A sentence has reached the user. If it is the question, their time starts."""
        if self.pending and sentence == self.pending.question and self._until_ms is None:
            self._until_ms = self._context.runtime.loop.now_ms() + ANSWER_SECONDS * 1000

    def drop(self) -> None:
        self.pending = self._until_ms = None

    def answer(self, text: str) -> tuple[PendingCall | None, bool]:
        """Takes the user's next words. Gives the call if they are a yes, and whether they are a no.

        Whatever they are, the question is over. "Yes, but the other lamp" is neither.
        """
        pending, until_ms, runtime = self.pending, self._until_ms, self._context.runtime
        self.drop()
        if not until_ms or runtime.loop.now_ms() >= until_ms or len(text) > _MOST_ANSWER_CHARACTERS:
            return None, False
        name = re.escape(words_of(runtime.snapshot().settings["name"]))
        words = " ".join(re.sub(rf"\b(?:{name})\b", "", words_of(text)).split())
        language = language_for(runtime.settings.language)
        yes = "|".join([_YES, *map(words_of, language.yes.split())])
        no = "|".join([_NO, *map(words_of, language.no.split())])
        is_no = _is_only(no, words)
        is_yes = _is_only(yes, words) and not (is_no or "?" in text)
        return pending if is_yes else None, is_no

    def _on_effect(self, effect: "Effect") -> None:
        """On the character's thread."""
        if self.pending and isinstance(effect, Outcome) and effect.accepted:
            self._context.runtime.tasks.soon(self._follow, effect.event)

    def _follow(self, event: Event) -> None:
        """A `say` may be somebody else's question, and a program may take the next words."""
        self._utterances += event.name == "ask" and "text" in event.fields
        is_cut_short = event.name in ("cancel", "touched") and self._until_ms is None
        if event.name == "say" or is_cut_short or self._utterances > 1:
            self.drop()


def _is_only(phrases: str, words: str) -> bool:
    is_whole = re.fullmatch(rf"(?:(?:{phrases}|{_POLITE}) )+", words + " ")
    return bool(is_whole and re.search(rf"\b(?:{phrases})\b", words))


def _name_in_words(name: str) -> str:
    """HassTurnOn and hass.turn_on both become: hass turn on."""
    return " ".join(re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name))).lower()


def _in_words(value: object, depth: int = 0) -> str:
    if depth > _MOST_DEPTH:
        raise MochifaceError("The user must agree to this, and it is too nested to read out.")
    if isinstance(value, dict) and value:
        parts = [f"{_name_in_words(k)}: {_in_words(v, depth + 1)}" for k, v in value.items()]
        return f"({', '.join(parts)})" if depth else ", ".join(parts)
    if isinstance(value, list) and value:
        return listed([_in_words(each, depth + 1) for each in value])
    if isinstance(value, bool):
        return phrase("value.yes" if value else "value.no")
    text = "" if value in (None, [], {}) else str(value)
    text = "".join(c if c.isprintable() else " " for c in text)
    return " ".join(text.split()) or phrase("value.nothing")
