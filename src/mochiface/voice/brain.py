"""The brain, put together: what a program and the server hold."""

import asyncio
import re
from collections.abc import Callable, Iterator
from contextlib import aclosing, contextmanager
from typing import Any

from mochiface.async_loop import CLOSED
from mochiface.core.model.effects import Outcome
from mochiface.core.model.errors import MochifaceError
from mochiface.core.model.events import IN_CONVERSATION
from mochiface.core.model.rules import MAX_TEXT
from mochiface.models.catalog import VOICE
from mochiface.models.choices import settings_for
from mochiface.models.pool import ModelPool
from mochiface.models.robot_models import RobotModels
from mochiface.models.slots import FAILED, READY, ModelSlot
from mochiface.packs.voices import VoiceSpec
from mochiface.packs.wordings import phrase
from mochiface.runtime.runtime import Runtime
from mochiface.runtime.settings import Settings
from mochiface.skills.declaration import Request
from mochiface.skills.skills import Skills
from mochiface.voice.draft import Draft
from mochiface.voice.exchange import Source
from mochiface.voice.generation import generate
from mochiface.voice.hearing import Hearing
from mochiface.voice.persona import briefing
from mochiface.voice.remarks import Remarks
from mochiface.voice.reply import Sentence
from mochiface.voice.speech import Speech
from mochiface.voice.thinker import Thinker
from mochiface.voice.turn import Turn
from mochiface.voice.voicing import for_voice, in_style

# With no face to keep waiting, a slow machine may take this long over a sentence.
_SILENT_ANSWER_SECONDS = 120
# These change nothing, so if the speaker goes on after all, the longer question is answered too.
_QUICK_SKILLS = re.compile(
    r"(?:time|date|weather|calculate|convert|chance)(?:_\w+)?|about|about_abilities|repeat|stop|"
    r"timer_left|\w+_(?:list|get)|memory_who|alarm_stop|perform(?:_look)?"
)


class Brain:
    """It loads and opens nothing until `start`. `agreed` says yes to every download in advance.

    The methods down to `close` may be called from any thread. The rest are for the asyncio loop.
    `on_status` is called, on any thread, when `status` may have changed.
    """

    def __init__(self, runtime: Runtime, pool: ModelPool, agreed: bool) -> None:
        self.on_status: Callable[[], None] = lambda: None
        self._ready: set[ModelSlot] = set()
        self.models = RobotModels(pool, runtime.library_home, agreed, self._models_changed)
        self.skills = Skills(runtime, self.models)
        self._runtime, self._tasks = runtime, runtime.tasks
        self._thinker = Thinker(runtime, self.models, self.skills)
        self._remarks = Remarks(runtime, self.models, self._thinker)
        self.hearing = Hearing(runtime, self.models, self.skills, lambda: self.on_status())
        self._configured: tuple[Settings, str | None] | None = None
        self._mode = runtime.snapshot().mode.name
        self._silent_drafts: set[Draft] = set()
        self._is_closed = False
        self._tasks.call(self._configure)
        runtime.settings_store.subscribe(lambda *_: self._tasks.soon(self._configure))
        runtime.watcher.on_files.append(lambda: self._tasks.soon(self._configure))

    def status(self) -> dict[str, Any]:
        """All that a page needs to show. It holds no key."""
        return {
            "consent": self.models.consent(),
            "faculties": [slot.status() for slot in self.models.slots.values()],
            **self.hearing.status(),
        }

    def agree(self, choice: str | None = None, **server: str) -> None:
        """Says yes to the downloads that `status` names under "consent", and retries failures.

        `choice` names one of the consent's "choices". "server" takes `url`, `model` and `key`.
        """
        if choice is not None:
            changes = settings_for(choice, **server)
            if not (self.models.consent() or {}).get("choices"):
                raise MochifaceError("That choice has been made. You can change it in Settings.")
            self._runtime.settings_store.change(changes)
            self._tasks.call(self._configure)
        self._tasks.call(self.models.agree)

    def stop_downloads(self) -> None:
        """Takes the yes back. After another, they carry on from where they stopped."""
        self._tasks.call(self.models.stop_downloads)

    def listen(self, on: bool) -> None:
        """Opens or closes the microphone."""
        self._runtime.settings_store.change({"hearing.listen": on})
        self._tasks.call(self._configure)

    def understand(self, text: str) -> Request | None:
        """What would be done, as `skill` and `arguments`, or None for the language model."""
        return self._tasks.run(self.skills.understand(text))

    def answer(self, text: str) -> Iterator[Sentence]:
        """The sentences that answer a text in the current mode, as they come. None is spoken.

        A skill is carried out, and any other exchange is remembered. Closing the iterator stops
        the generation. A failure is a `MochifaceError` whose first sentence is fit to say.
        """
        draft = self._tasks.call(self._begin_silent, text)
        try:
            while part := self._tasks.run(draft.reply.next(_SILENT_ANSWER_SECONDS)):
                draft.heard.append(part[0])
                yield part[0]
            if draft.afterwards:
                self._runtime.loop.deliver(self._runtime.event(*draft.afterwards))
        finally:
            self._tasks.soon(self._end_silent, draft)

    def start(self, after_seconds: float = 0) -> None:
        """Returns at once. A question that comes sooner has its models loaded without the wait."""

        async def start() -> None:
            await asyncio.sleep(after_seconds)
            if self._is_closed:
                return
            self.models.start()
            self.hearing.listener.start()
            if not self._runtime.parent:
                self._remarks.start()

        self.skills.start()
        self._tasks.submit(start())

    def close(self) -> None:
        def close() -> None:
            self._is_closed, self.on_status = True, lambda: None
            for draft in self._silent_drafts:
                draft.reply.fail(CLOSED)
                self.models.pool.set_in_use(draft, False)
            self._remarks.close()
            self.hearing.listener.close()
            self.models.pool.set_in_use(self, False)
            self.models.close()

        self.skills.close()
        self._tasks.call(close)

    @property
    def has_voice(self) -> bool:
        return self.models.can(VOICE)

    def follow(self, outcome: Outcome) -> None:
        self.hearing.follow(outcome)
        self.models.pool.set_in_use(self, outcome.state in IN_CONVERSATION and not self._is_closed)
        if outcome.event.name == "mode":
            self._configure()
        self._remarks.poke()

    async def draft(self, source: Source, turn: Turn, speech: Speech | None) -> Draft | None:
        """Hears a question out and begins its answer, or gives None if there were no words."""

        def begin(text: str) -> Draft:
            voice, eager = speech.voice() if speech else None, bool(speech and speech.is_audible)
            return self._thinker.draft(text[:MAX_TEXT], voice, eager)

        if isinstance(source, bytes):
            source = await self.hearing.recorded_words(source)
        if isinstance(source, str):
            return begin(source) if source else None
        return await self.hearing.question(source, turn, begin, self._is_quick)

    async def synthesise(self, text: str, is_first: bool = True) -> bytes:
        # The first words after a switch of mode can come before the news of it.
        self._configure()
        voice, settings = self.voice_of(), self._runtime.settings
        samples = await self.models.synthesise(for_voice(text, voice, settings))
        return await in_style(samples, voice, settings, self.models.pool.styling, is_first)

    def voice_of(self, mode: str | None = None) -> VoiceSpec:
        """A mode's voice, or the current one's."""
        now = self._runtime.snapshot()
        name = now.packs.require_mode(mode) if mode else now.mode.name
        return now.packs.entries["mode"][name].spec.voice or VoiceSpec()

    async def try_voice(self, text: str, voice: VoiceSpec) -> bytes:
        """Samples of any voice, saved or not. They are not played."""
        settings = self._runtime.settings
        text = for_voice(text, voice, settings)
        samples = await self.models.try_voice(text, settings, voice.name or "")
        return await in_style(samples, voice, settings, self.models.pool.styling, is_first=True)

    async def try_model(self) -> str:
        """What the language model says to a greeting. It is neither spoken nor remembered."""
        model, now = await self.models.language_model(), self._runtime.snapshot()
        greeting = {"role": "user", "content": "Say hello in five words or fewer."}
        language = self._runtime.settings.language
        messages = [*briefing(now, "", model, language=language), greeting]
        with self._in_use():
            async with aclosing(generate(model, messages, now, language=language)) as sentences:
                async for sentence in sentences:
                    self._runtime.warnings.clear("reply")
                    return sentence.text
        raise MochifaceError(phrase("failure.nothing_to_say"))

    def _begin_silent(self, text: str) -> Draft:
        if self._is_closed:
            raise MochifaceError(CLOSED)
        self._silent_drafts.add(draft := self._thinker.draft(text))
        self.models.pool.set_in_use(draft, True)
        draft.confirm()
        return draft

    def _end_silent(self, draft: Draft) -> None:
        self._silent_drafts.remove(draft)
        self.models.pool.set_in_use(draft, False)
        draft.close()

    def _is_quick(self, draft: Draft) -> bool:
        skill = self.skills.context.skills.get(draft.skill or "")
        is_quick = skill and skill.is_built_in and _QUICK_SKILLS.fullmatch(skill.name)
        return bool(is_quick) and not draft.has_more

    @contextmanager
    def _in_use(self) -> Iterator[None]:
        self.models.pool.set_in_use(user := object(), True)
        try:
            yield
        finally:
            self.models.pool.set_in_use(user, False)

    def _configure(self) -> None:
        """Takes up the settings and the mode, if they have changed."""
        settings, mode = self._runtime.settings, self._runtime.snapshot().mode
        if mode.name != self._mode:
            self._mode = mode.name
            self._thinker.forget()
            self._remarks.restart()
        old, self._configured = self._configured, (settings, mode.voice)
        if self._is_closed or old == self._configured:
            return
        self.models.configure(settings, mode.voice)
        self.skills.has_capable_model = bool(settings.llm.url)
        self.hearing.listener.configure(settings.hearing)
        if old and settings.llm.url != old[0].llm.url:
            # What was said to one model is not for another's server.
            self._thinker.forget()
        if old and settings.llm != old[0].llm:
            self._runtime.warnings.clear("reply")
            self._remarks.restart()

    def _models_changed(self) -> None:
        failed = [slot for slot in self.models.slots.values() if slot.state == FAILED]
        self._runtime.warnings.warn("models", *(slot.problem for slot in failed))
        was_ready = self._ready
        self._ready = {slot for slot in self.models.slots.values() if slot.state == READY}
        # What went wrong for want of a model is over once that is there, or is replaced.
        for slot in self._ready - was_ready:
            self._runtime.warnings.clear_about(slot.kind)
        self.on_status()
        self._remarks.poke()
