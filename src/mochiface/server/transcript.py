"""The conversation as the pages show it. It is kept in memory only."""

from collections.abc import Callable
from itertools import count
from typing import TYPE_CHECKING, Any

from mochiface.core.model.effects import Outcome, Speak
from mochiface.core.model.events import ERROR, SAD, THINKING
from mochiface.core.model.rules import MAX_TEXT
from mochiface.packs.wordings import phrase
from mochiface.problems import describe
from mochiface.voice.conversation import PASSED_OVER, Conversation
from mochiface.voice.exchange import apology_for
from mochiface.voice.reply import too_slow

if TYPE_CHECKING:
    from mochiface.core.model.effects import Effect

MOST_LINES = 100
USER, ROBOT, PROBLEM, NOTICE = "user", "robot", "problem", "notice"
_HAS_FAULT = "I have a fault, so I cannot answer now."
_FORGOTTEN = "The conversation was cleared, so that what was forgotten is gone from it too."


class Transcript:
    """Any thread may read `lines`. The rest is for the asyncio loop, where it follows the turns.

    Each line has an `id`, `who` it is from and its `text`. One that `is_cut` has only the words
    that were said before it was stopped.
    """

    def __init__(self, conversation: Conversation) -> None:
        self.lines: tuple[dict[str, Any], ...] = ()
        self.on_change: Callable[[], None] = lambda: None
        self._conversation, self._tasks = conversation, conversation.runtime.tasks
        self._ids = count(1)
        self._entry, self._is_asked = 0, False
        self._saying: int | None = None
        self._speak: Speak | None = None
        conversation.runtime.loop.subscribe(self._on_effect)
        if conversation.brain:
            from mochiface.skills.memories import Memories

            memories = conversation.brain.skills.context.service(Memories)
            memories.on_forget.append(lambda: self._tasks.soon(self.clear, _FORGOTTEN))

    def clear(self, notice: str = "") -> None:
        had_lines, self.lines, self._saying = bool(self.lines), (), None
        if notice and had_lines:
            self._add(NOTICE, notice)
        self.on_change()

    def _on_effect(self, effect: "Effect") -> None:
        """On the character's thread, where a `Speak` comes just before its event's outcome."""
        if isinstance(effect, Speak):
            self._speak = effect
        elif isinstance(effect, Outcome) and effect.event.name not in PASSED_OVER:
            speak, self._speak = self._speak, None
            self._tasks.soon(self._follow, effect, speak)

    def _follow(self, outcome: Outcome, speak: Speak | None) -> None:
        before, name, text = self.lines, outcome.event.name, outcome.event.fields.get("text")
        if outcome.entry != self._entry:
            self._entry = outcome.entry
            self._leave_state(outcome)
        if name == "ask" and text and (outcome.accepted or outcome.state == ERROR):
            self._add(USER, text)
            self._is_asked = outcome.accepted
            if not outcome.accepted:
                self._add_problem(_HAS_FAULT)
        elif speak:
            self._say(speak.text)
        elif name == "sentence" and text and outcome.accepted:
            self._say(text)
        if self.lines is not before:
            self.on_change()

    def _leave_state(self, outcome: Outcome) -> None:
        event = outcome.event
        is_stopped = event.name in ("cancel", "touched")
        if self._saying and event.name != "audio_finished":
            self._cut(self._conversation.said_before_stop, is_stopped)
        if outcome.state == SAD and event.name in ("failed", "timeout"):
            late = too_slow() if event.name == "timeout" else phrase("failure.unknown")
            self._add_problem(event.fields.get("reason") or late)
        elif self._is_asked and outcome.state == ERROR:
            self._add_problem(_HAS_FAULT)
        elif self._is_asked and is_stopped:
            self._add(NOTICE, "Stopped.")
        self._saying = None
        self._is_asked = self._is_asked and outcome.state == THINKING

    def _say(self, text: str) -> None:
        last = self.lines[-1] if self.lines else {}
        if self._saying and last.get("id") == self._saying:
            self._replace_last(text=f"{last['text']} {text}"[:MAX_TEXT])
        # The robot says why it failed, which the problem's own line has said already.
        elif not (last.get("who") == PROBLEM and text == apology_for(last["text"])):
            self._saying = self._add(ROBOT, text)

    def _cut(self, said: str | None, is_stopped: bool) -> None:
        """`said` is None if the sound was made elsewhere, where it cannot be followed."""
        if self.lines[-1]["id"] != self._saying:
            return
        whole = self.lines[-1]["text"]
        if said == "":
            self.lines = self.lines[:-1]
            if is_stopped:
                self._add(NOTICE, "Stopped.")
        elif said and _letters(said) < _letters(whole):
            self._replace_last(text=said, is_cut=True)
        elif is_stopped:
            self._replace_last(is_cut=True)

    def _add(self, who: str, text: str, **more: Any) -> int:
        number = next(self._ids)
        line = {"id": number, "who": who, "text": text[:MAX_TEXT], "is_cut": False, **more}
        self.lines = (*self.lines, line)[-MOST_LINES:]
        return number

    def _add_problem(self, problem: str) -> None:
        self._add(PROBLEM, problem, problem=describe(problem))

    def _replace_last(self, **changes: Any) -> None:
        self.lines = (*self.lines[:-1], self.lines[-1] | changes)


def _letters(text: str) -> int:
    return sum(map(str.isalnum, text))
