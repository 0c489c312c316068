"""Follows the character, starts a turn for each thing to answer or say, and ends it in time.

Each turn runs as one asyncio task, which is cancelled as soon as anything else changes the state.
"""

import asyncio
from collections.abc import Callable, Coroutine
from concurrent.futures import Future
from functools import partial
from typing import TYPE_CHECKING, Any

from mochiface.async_loop import reason_for, spawn
from mochiface.core.model.effects import Outcome, Speak
from mochiface.core.model.errors import MochifaceError
from mochiface.core.model.events import ERROR, IDLE, IN_CONVERSATION, SAD, TALKING, Event
from mochiface.core.model.rules import MAX_TEXT
from mochiface.packs.wordings import phrase
from mochiface.runtime.runtime import Runtime
from mochiface.voice.answering import Answering, LetProgramAnswer
from mochiface.voice.audio_stream import AudioStream, is_follow_up
from mochiface.voice.exchange import Exchange, Output, Source, apology_for
from mochiface.voice.reply import Sentence, too_slow
from mochiface.voice.speech import Speech
from mochiface.voice.turn import Afterwards, Turn, wait_until_said, waiting_turn

if TYPE_CHECKING:
    from mochiface.core.model.effects import Effect
    from mochiface.voice.brain import Brain

Job = Callable[[Turn], Coroutine[Any, Any, Afterwards]]
# Takes a spoken question in the brain's place, as the turn that began to listen for it.
Hear = Callable[[AudioStream, Turn], Coroutine[Any, Any, Afterwards]]

# These come thick and fast, and never change the state.
PASSED_OVER = ("audio_level", "face_at", "look_at", "show")


class Conversation:
    """Any thread may call the public methods. Coroutines and the rest run on the asyncio loop.

    Set `hear` to take every question that comes as sound, from the microphone or as a recording.
    """

    def __init__(
        self, runtime: Runtime, brain: "Brain | None", let_program_answer: LetProgramAnswer
    ) -> None:
        self.brain = brain
        self.hear: Hear | None = None
        # What had been said by the turn that the latest event stopped, if it stopped one.
        self.said_before_stop: str | None = None
        self.runtime, self.speech = runtime, Speech(runtime, brain)
        self._answering = Answering(runtime, brain, self.speech, let_program_answer)
        self._asked: dict[Event, Exchange] = {}
        self._jobs: dict[Event, Job] = {}
        self._hears: dict[Event, Hear] = {}
        self._awaiting_microphone: tuple[Outcome, Hear | None] | None = None
        self._exchange: Exchange | None = None
        self._turn: tuple[Turn, asyncio.Task[Afterwards]] | None = None
        self._speak: Speak | None = None
        self._when_idle: Afterwards = None
        self._tried: Event | None = None
        runtime.loop.subscribe(self._on_effect)
        if brain:
            brain.hearing.listener.on_open = self._listen_late

    def ask(self, event: Event) -> Exchange:
        """Sends an `ask` that has a typed question."""
        return self._open(event, Exchange(event.fields["text"], is_spoken=False))

    def ask_spoken(self, source: Source, output: Output | None = None) -> Exchange:
        """Puts a question that was spoken elsewhere. It joins the session of its wake word."""
        event = self.runtime.event("activity", {"state": "thinking"})
        return self._open(event, Exchange(source, True, output))

    def listen(self, hear: Hear | None = None, quiet: bool = False) -> Future[Outcome]:
        """Listens now, as after the wake word. `quiet` leaves out the chime.

        While the microphone is closed, the face listens and `hear` is not called.
        """
        event = self.runtime.event("wake_word", {"quiet": quiet or None})
        if hear:
            self._hears[event] = hear
        return self.runtime.loop.send(event)

    async def ask_aloud(self, text: str, seconds: float = 30) -> str:
        """Says a question, and gives the spoken answer, or "" if none begins within `seconds`."""
        brain, runtime = self.brain, self.runtime
        if not (brain and brain.hearing.is_open):
            raise MochifaceError("The microphone is closed. Turn listening on in the page.")
        words = ""

        async def ask(turn: Turn) -> None:
            nonlocal words
            await self.speech.say_text(turn, is_aloud=True)
            woken = await runtime.send(turn.step("wake_word", quiet=True, seconds=seconds))
            if woken.accepted and (frames := brain.hearing.frames(woken)):
                words = await brain.hearing.words(frames, turn)
            turn.post("activity", state=IDLE)

        is_whole = await self.say_as(runtime.event("say", {"text": text}), ask)
        cause = runtime.snapshot().cause
        if not (words or is_whole or (cause and cause.name == "timeout")):
            raise MochifaceError("The question was interrupted.")
        return words

    async def say_as(self, say: Event, job: Job) -> bool:
        """Sends a `say`, with `job` as its turn. Gives whether that ran to its end."""
        task: asyncio.Task[Any] | None = None

        async def take(turn: Turn) -> Afterwards:
            nonlocal task
            task = asyncio.current_task()
            return await job(turn)

        self._jobs[say] = take
        try:
            if not (outcome := await self.runtime.send(say)).accepted:
                raise MochifaceError(f"The robot cannot speak now: {outcome.reason}.")
            await asyncio.to_thread(wait_until_said, self.runtime.loop, say)
            if task:
                await asyncio.wait([task])
        except asyncio.CancelledError:
            if self._turn and self._turn[1] is task:
                self._turn[0].post("cancel")
            raise
        finally:
            self._jobs.pop(say, None)
        return bool(task and not task.cancelled())

    def report_answer(self, heard: str, reply: Sentence) -> None:
        """For a `hear` to call, so that whoever sent it a recording learns the words."""
        if self._exchange:
            self._exchange.heard = heard
            self._exchange.settle(words=reply)

    def close(self) -> None:
        def close() -> None:
            self._stop_turn()
            self.speech.close()
            for exchange in filter(None, (*self._asked.values(), self._exchange)):
                exchange.settle("The robot was closed before it answered.")

        self.runtime.tasks.call(close)

    def _open(self, event: Event, exchange: Exchange) -> Exchange:
        def fail_if_lost(opening: Future[Outcome]) -> None:
            if error := opening.exception():
                self._asked.pop(event, None)
                self.runtime.tasks.soon(exchange.fail, str(error))

        self._asked[event] = exchange
        exchange.opening = self.runtime.loop.send(event)
        exchange.opening.add_done_callback(fail_if_lost)
        return exchange

    def _on_effect(self, effect: "Effect") -> None:
        """On the character's thread, where a `Speak` comes just before its event's outcome."""
        if isinstance(effect, Speak):
            self._speak = effect
        elif isinstance(effect, Outcome) and effect.event.name not in PASSED_OVER:
            speak, self._speak = self._speak, None
            self.runtime.tasks.soon(self._follow, effect, speak)

    def _follow(self, outcome: Outcome, speak: Speak | None) -> None:
        self.said_before_stop = None
        if self._awaiting_microphone and self._awaiting_microphone[0].entry != outcome.entry:
            self._awaiting_microphone = None
        if self._turn and not self._turn[0].follow(outcome, speak):
            self.said_before_stop = self._turn[0].said
            self._conclude(self._turn[1], outcome)
            self._stop_turn()
        exchange, is_over = self._exchange, outcome.state not in IN_CONVERSATION
        if exchange and (is_over or outcome.session != exchange.session):
            self._exchange = None
            exchange.end(outcome, has_brain=bool(self.brain))
        self._try_when_idle(outcome)
        if self.brain:
            self.brain.follow(outcome)

        asked, hear = self._asked.pop(outcome.event, None), self._hears.pop(outcome.event, None)
        if asked and not outcome.accepted:
            asked.session = outcome.session
            apology = phrase("failure.fault") if outcome.state == ERROR else ""
            asked.settle(f"The robot cannot answer now: {outcome.reason}.", apology)
        elif outcome.accepted and not self._turn:
            if outcome.event.name == "wake_word":
                self._begin_listening(outcome, hear or self.hear)
            else:
                self._begin(outcome, speak, asked)

    def _begin_listening(self, outcome: Outcome, hear: Hear | None) -> None:
        fields = outcome.event.fields
        if not self.brain or fields.get("own_ears"):
            return
        frames = self.brain.hearing.frames(outcome)
        self._awaiting_microphone = None if frames else (outcome, hear)
        if frames and hear:
            self._start(partial(hear, frames), outcome, None)
        elif frames:
            exchange = Exchange(frames, is_spoken=True)
            exchange.is_follow_up = is_follow_up(outcome.event)
            self._begin(outcome, None, exchange)

    def _listen_late(self) -> None:
        """The microphone has opened, perhaps just after the face began to listen."""
        if self._awaiting_microphone and not self._turn:
            self._begin_listening(*self._awaiting_microphone)

    def _begin(self, outcome: Outcome, speak: Speak | None, asked: Exchange | None) -> None:
        """Starts a turn, if the event has left something to answer or to say."""
        event, text = outcome.event, outcome.event.fields.get("text")
        job: Job
        if asked or (text and event.name == "ask"):
            if self._exchange:
                self._exchange.settle("Something newer took its place.", is_replaced=True)
            self._exchange = asked or Exchange(str(text), is_spoken=False)
            self._exchange.session = outcome.session
            job = partial(self._answering.answer, self._exchange)
            if self.hear and isinstance(recording := self._exchange.source, bytes):
                job = partial(self.hear, AudioStream.of_recording(recording))
        else:
            if self._exchange and text and event.name in ("reply_ready", "sentence"):
                self._exchange.give(text, event.fields.get("feeling"))
            if not speak:
                return
            job = self._jobs.get(event) or partial(self._say, speak.text, self._exchange)
        self._start(job, outcome, speak)

    def _start(self, job: Job, outcome: Outcome, speak: Speak | None) -> None:
        turn = Turn(self.runtime.loop, outcome, speak)
        self._turn = (turn, spawn(_take(job, turn)))

    async def _say(self, text: str, exchange: Exchange | None, turn: Turn) -> Afterwards:
        if self.brain:
            self.brain.skills.last_said = text
        await self.speech.say_text(turn, is_aloud=not (exchange and exchange.output))
        turn.post("audio_finished")
        return None if self.hear else self._answering.follow_up(exchange, text)

    def _stop_turn(self) -> None:
        if self._turn:
            self._turn[1].cancel()
        self._turn = None

    def _conclude(self, task: asyncio.Task[Afterwards], outcome: Outcome) -> None:
        event = outcome.event
        is_late = event.name == "timeout" and self.brain
        reason = too_slow() if is_late else event.fields.get("reason")
        if outcome.state == SAD and reason:
            self.runtime.warnings.warn("reply", reason)
            # A robot with no screen has no other way to say why it is sad.
            can_say = self.speech.is_audible and self.runtime.settings.is_english
            if can_say and not (self._exchange and self._exchange.output):
                self._when_idle = ("say", {"text": apology_for(reason)})
        elif task.done() and not task.cancelled() and task.result():
            self._when_idle = task.result()

    def _try_when_idle(self, outcome: Outcome) -> None:
        """Posts what is waiting for idle. A queued `say` may get in first, so it tries again."""
        event = outcome.event
        is_done = event is self._tried and not (outcome.reason or "").startswith("stale")
        is_cancelled = outcome.accepted and event.name in ("cancel", "touched")
        if is_done or is_cancelled or outcome.state not in (IDLE, TALKING, SAD):
            self._when_idle = None
        is_new = not self._tried or self._tried.entry != outcome.entry
        if self._when_idle and outcome.state == IDLE and is_new:
            name, fields = self._when_idle
            self._tried = Event(name, fields | {"entry": outcome.entry})
            self.runtime.loop.post(self._tried)


async def _take(job: Job, turn: Turn) -> Afterwards:
    waiting_turn.set(turn)
    try:
        return await job(turn)
    except Exception as error:
        reason = reason_for(error)
        # A slice would lose a `Problem`'s code.
        turn.post("failed", reason=reason[:MAX_TEXT] if len(reason) > MAX_TEXT else reason)
        return None
