"""What the language model is told: who it is, and the little that it remembers."""

import threading
import time
from collections.abc import Callable, Iterable

from mochiface.brain.chat import Message
from mochiface.brain.feelings import LABELS
from mochiface.brain.host import Situation

MOST_EXCHANGES = 4
MOST_CHARACTERS = 1600
KEEPS_SECONDS = 600

_PLAIN_PERSONA = "You are a small, friendly desk robot. You are sweet and easily delighted."


def briefing(situation: Situation, embedded: bool) -> list[Message]:
    """The messages that come before the conversation.

    A small model recites whatever it is told, and takes its own name for the user's. So it is told
    little, and shown the rest: a direct answer, a line in the mode's own tone, and who it is.
    """
    mode, name = situation.mode, situation.settings["name"]
    persona = mode.persona or _PLAIN_PERSONA
    if not embedded:
        labels = " ".join(f"[{label}]" for label in LABELS)
        rules = (
            "Answer in one or two short sentences. Your words are spoken aloud, so use no lists, "
            "Markdown, emoji or links. You cannot set timers, play music or look things up. "
            f"Begin each sentence with its feeling in square brackets, one of: {labels}."
        )
        return [{"role": "system", "content": f"{persona} Your name is {name}. {rules}"}]
    greeting = next(iter(mode.lines.get("face_seen", ())), "Hello! It is good to see you.")
    shown = [
        ("Hello.", greeting),
        ("Who are you?", f"My name is {name}."),
        ("Can you set an alarm?", "No, I can only talk."),
        ("What is the capital of Peru?", "The capital of Peru is Lima."),
        ("What do cows eat?", "Cows eat grass."),
    ]
    return [{"role": "system", "content": persona}, *as_messages(shown)]


def as_messages(exchanges: Iterable[tuple[str, str]]) -> list[Message]:
    return [
        {"role": role, "content": text}
        for exchange in exchanges
        for role, text in zip(("user", "assistant"), exchange, strict=True)
    ]


class Memory:
    """The last few exchanges, for ten minutes. They are never written down. Thread-safe."""

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        self._lock = threading.Lock()
        self._exchanges: list[tuple[str, str]] = []
        self._added_at = 0.0

    def add(self, question: str, reply: str) -> None:
        half = MOST_CHARACTERS // 2
        with self._lock:
            kept = [*self._fresh(), (question[:half], reply[:half])][-MOST_EXCHANGES:]
            while sum(len(asked) + len(said) for asked, said in kept) > MOST_CHARACTERS:
                kept.pop(0)
            self._exchanges, self._added_at = kept, self._clock()

    def messages(self) -> list[Message]:
        with self._lock:
            return as_messages(self._fresh())

    def _fresh(self) -> list[tuple[str, str]]:
        if self._clock() - self._added_at > KEEPS_SECONDS:
            self._exchanges = []
        return self._exchanges
