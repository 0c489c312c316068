"""What the language model does between conversations: fresh lines, and warming up.

A remark is wanted the instant that the robot is picked up, so each is written ahead of time and
left with the character as a `next_line` event. That also puts it into a recording.
"""

import asyncio
import random
from contextlib import aclosing, suppress

from mochiface.async_loop import reason_for, spawn
from mochiface.core.model.events import IDLE
from mochiface.core.model.modes import CHATTER, Mode
from mochiface.models.catalog import LLM
from mochiface.models.protocols import LanguageModel, OutOfTokensError
from mochiface.models.robot_models import RobotModels
from mochiface.runtime.runtime import Runtime
from mochiface.runtime.snapshot import Snapshot
from mochiface.voice.generation import generate
from mochiface.voice.persona import as_messages, briefing
from mochiface.voice.thinker import Thinker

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
    """Works only while no robot needs the models, and gives way at once when one does."""

    def __init__(self, runtime: Runtime, models: RobotModels, thinker: Thinker) -> None:
        self._runtime, self._models, self._thinker = runtime, models, thinker
        self._news = asyncio.Event()
        self._task: asyncio.Task[None] | None = None
        self._warm: object = None
        self._misses: dict[str, int] = {}

    def start(self) -> None:
        self._task = spawn(self._run())

    def poke(self) -> None:
        self._news.set()

    def restart(self) -> None:
        """Another mode or model may do better, so it is tried at once and on every topic."""
        self._misses = {}
        if self._task:
            self.close()
            self.start()

    def close(self) -> None:
        if self._task:
            self._task.cancel()
        self._task = None

    async def _run(self) -> None:
        rest_seconds = _FIRST_REST_SECONDS
        while True:
            self._news.clear()
            try:
                if await self._models.pool.in_spare_time(self._work):
                    rest_seconds = _FIRST_REST_SECONDS
                    await self._news.wait()
            except Exception as error:
                # Nobody asked, so nobody is told. The mode's own lines stand in.
                reason_for(error)
                await asyncio.sleep(rest_seconds)
                rest_seconds = min(2 * rest_seconds, _LAST_REST_SECONDS)

    async def _work(self) -> None:
        runtime, llm = self._runtime, self._runtime.settings.llm
        now, writes_lines = runtime.snapshot(), llm.writes_lines
        if now.state != IDLE or not self._models.can(LLM) or (llm.url and not writes_lines):
            return
        model = await self._models.language_model()
        writes_lines &= runtime.settings.is_english or not model.is_embedded
        for topic in topics(now.mode) if writes_lines else ():
            while topic not in now.fresh_lines and self._misses.get(topic, 0) < _TRIES:
                self._warm = None
                line = await self._write(model, topic, now)
                self._misses[topic] = 0 if line else self._misses.get(topic, 0) + 1
                if line:
                    fields = {"about": topic, "text": line, "mode": now.mode.name}
                    await runtime.send(runtime.event("next_line", fields))
                    break
        if model.is_embedded:
            await self._warm_up(model, now)

    async def _write(self, model: LanguageModel, topic: str, now: Snapshot) -> str:
        """One short line, or "" if the model's will not do. The mode's own set the tone."""
        own = [(t, line) for t, lines in now.mode.lines.items() for line in lines]
        examples = [(PROMPTS[t], line) for t, line in own if t in PROMPTS and t != topic]
        shown = as_messages(random.sample(examples, min(_EXAMPLES, len(examples))))
        language = self._runtime.settings.language
        prompt = {"role": "user", "content": PROMPTS[topic]}
        messages = [*briefing(now, "", model, language=language), *shown, prompt]
        line = ""
        words = generate(model, messages, now, language=language, temperature=0.8)
        async with aclosing(words) as sentences:
            async for sentence in sentences:
                longer = f"{line} {sentence.text}".strip()
                line = longer if len(longer) <= _LONGEST else line
                if line != longer or len(line) > _LONGEST // 4:
                    break
        return "" if line in [PROMPTS[topic], *(text for _, text in own)] else line

    async def _warm_up(self, model: LanguageModel, now: Snapshot) -> None:
        """Has the embedded model read the persona and the history before the next question."""
        language = self._runtime.settings.language
        known = [*briefing(now, "", model, language=language), *self._thinker.history.messages()]
        if self._warm != (model, known):
            with suppress(OutOfTokensError):
                greeting = {"role": "user", "content": "Hi"}
                _ = [piece async for piece in model.reply([*known, greeting], max_tokens=1)]
            self._warm = (model, known)
