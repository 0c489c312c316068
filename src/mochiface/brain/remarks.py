"""What the language model does between conversations: fresh lines, and warming up.

A remark is wanted the instant that the robot is picked up, so each is written ahead of time and
left with the character as a `next_line` event. That also puts it into a recording.
"""

import random
import threading
from collections.abc import Callable
from contextlib import suppress

from mochiface.brain.chat import OutOfTokens
from mochiface.brain.faculties import Faculties
from mochiface.brain.feeds import Stop, reason_for
from mochiface.brain.host import Host, Situation
from mochiface.brain.models.catalog import LLM
from mochiface.brain.persona import as_messages, briefing
from mochiface.brain.thinker import Thinker
from mochiface.core.model.events import IDLE
from mochiface.core.model.modes import CHATTER, Mode

# The likeliest come first.
PROMPTS = {
    "touched": "I just poked you.",
    "stroked": "I am stroking you gently.",
    "picked_up": "I just picked you up.",
    "put_down": "I just put you back on the desk.",
    CHATTER: "The room is quiet. Tell me what is on your mind.",
    "shaken": "I just shook you.",
    "face_seen": "I just walked in. Greet me.",
    "face_lost": "I am leaving now.",
    "docked": "You are on your charger now.",
    "undocked": "You have just left your charger.",
    "cube_tapped": "I just tapped your toy cube.",
    "cube_moved": "I just moved your toy cube.",
    "battery_low": "Your battery is nearly empty.",
}
_LONGEST = 120
_EXAMPLES = 4
_TRIES = 2
_FIRST_REST_SECONDS, _LAST_REST_SECONDS = 30.0, 1800.0


def topics(mode: Mode) -> list[str]:
    """What the mode may remark on in words: never an event that it claims."""
    if mode.speech:
        return []
    return [t for t in PROMPTS if (mode.chatter if t == CHATTER else t not in mode.reactions)]


class Remarks:
    """Works only while the robot is idle and `is_free`, and gives way at once to `interrupt`."""

    def __init__(
        self, host: Host, faculties: Faculties, thinker: Thinker, is_free: Callable[[], bool]
    ) -> None:
        self.enabled = True
        self._host, self._faculties, self._thinker = host, faculties, thinker
        self._is_free = is_free
        self._news, self._closed = threading.Event(), threading.Event()
        self._rested = threading.Event()
        self._stop = Stop()
        self._warm: object = None
        self._misses: dict[tuple[str, str], int] = {}
        self._thread = threading.Thread(target=self._run, name="mochiface remarks", daemon=True)

    def start(self) -> None:
        self._thread.start()

    def poke(self) -> None:
        self._news.set()

    def interrupt(self) -> None:
        self._stop.set()

    def restart(self) -> None:
        """Another model may do better, so it is tried at once and on every topic."""
        self._misses = {}
        self.interrupt()
        self._rested.set()
        self.poke()

    def close(self) -> None:
        self._closed.set()
        self.restart()

    def _run(self) -> None:
        rest_seconds = _FIRST_REST_SECONDS
        while True:
            self._news.clear()
            self._rested.clear()
            stop = self._stop = Stop()
            if self._closed.is_set():
                return
            try:
                if not self._work(stop):
                    self._news.wait()
            except Exception as error:
                if not (stop.is_set() or self._closed.is_set()):
                    # Nobody asked, so nobody is told. The mode's own lines stand in.
                    reason_for(error)
                    self._rested.wait(rest_seconds)
                    rest_seconds = min(2 * rest_seconds, _LAST_REST_SECONDS)
            else:
                rest_seconds = _FIRST_REST_SECONDS

    def _work(self, stop: Stop) -> bool:
        """Does one job, if there is one."""
        situation = self._host.situation()
        if not (situation.state == IDLE and self._is_free() and self._faculties.can(LLM)):
            return False
        mode = situation.mode
        for topic in topics(mode) if self.enabled else ():
            misses = self._misses.get((mode.name, topic), 0)
            if topic not in situation.stocked and misses < _TRIES:
                self._warm = None
                line = self._write(topic, situation, stop)
                if not stop.is_set():
                    self._misses[mode.name, topic] = 0 if line else misses + 1
                    if line:
                        self._host.send("next_line", about=topic, text=line, mode=mode.name)
                return True
        return self._warm_up(situation, stop)

    def _write(self, topic: str, situation: Situation, stop: Stop) -> str:
        """One short line, or "" if the model's will not do. The mode's own set the tone."""
        own = [(t, line) for t, lines in situation.mode.lines.items() for line in lines]
        examples = [(PROMPTS[t], line) for t, line in own if t in PROMPTS and t != topic]
        shown = as_messages(random.sample(examples, min(_EXAMPLES, len(examples))))
        messages = [*shown, {"role": "user", "content": PROMPTS[topic]}]
        request, line = Stop(stop), ""
        for sentence in self._thinker.generate(messages, situation, request, temperature=0.8):
            longer = f"{line} {sentence.text}".strip()
            line = longer if len(longer) <= _LONGEST else line
            if line != longer or len(line) > _LONGEST // 4:
                break
        request.set()
        return "" if line in [PROMPTS[topic], *(text for _, text in own)] else line

    def _warm_up(self, situation: Situation, stop: Stop) -> bool:
        """Has the embedded model read the persona and the memory before the next question."""
        chat = self._faculties.chat(stop)
        known = [*briefing(situation, chat.embedded), *self._thinker.memory.messages()]
        if not chat.embedded or self._warm == (chat, known):
            return False
        with suppress(OutOfTokens):
            list(chat.stream([*known, {"role": "user", "content": "Hi"}], stop, max_tokens=1))
        self._warm = (chat, known)
        return True
