"""What the language model is told: who it is, and the little that it remembers."""

import threading
import time
from collections.abc import Callable

from mochiface.brain.chat import Message
from mochiface.brain.feelings import LABELS
from mochiface.brain.host import Situation

MOST_EXCHANGES = 4
MOST_CHARACTERS = 1600
KEEPS_SECONDS = 600

_PLAIN_PERSONA = "You are a small, friendly desk robot. You are sweet and easily delighted."


def instructions(situation: Situation, embedded: bool) -> Message:
    """The system message. A small model recites whatever it is told, so it is told less."""
    parts = [
        situation.mode.persona or _PLAIN_PERSONA,
        f"Your name is {situation.settings['name']}.",
        "Answer in one or two short sentences.",
    ]
    if not embedded:
        parts.append(
            "Your words are spoken aloud, so use no lists, Markdown, emoji or links. You cannot "
            "set timers, play music or look things up. Begin each sentence with its feeling in "
            f"square brackets, one of: {' '.join(f'[{label}]' for label in LABELS)}."
        )
    return {"role": "system", "content": " ".join(parts)}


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
            return [
                {"role": role, "content": text}
                for exchange in self._fresh()
                for role, text in zip(("user", "assistant"), exchange, strict=True)
            ]

    def _fresh(self) -> list[tuple[str, str]]:
        if self._clock() - self._added_at > KEEPS_SECONDS:
            self._exchanges = []
        return self._exchanges
