"""Answers a question for wire-pod to speak, and keeps the face in step with it."""

import asyncio
import time
from collections.abc import AsyncIterator, Iterator
from typing import Any

from mochiface.bodies.vector.wirepod import pieces_of, wordless
from mochiface.brain.commands import Command
from mochiface.brain.conversation import TOO_SLOW
from mochiface.brain.feeds import Feed, Stop
from mochiface.brain.feelings import NEUTRAL
from mochiface.brain.thinker import Sentence
from mochiface.brain.utterances import caption
from mochiface.core.model.errors import MochifaceError
from mochiface.core.model.events import IN_CONVERSATION, SAD
from mochiface.core.model.rules import MAX_TEXT
from mochiface.core.model.sounds import reading_ms
from mochiface.core.sound.reader import mouth_percent
from mochiface.runtime.runtime import Runtime
from mochiface.server.requests import send

_TICK_SECONDS = 0.03
# Less than he takes over the shortest piece.
_LATE_SECONDS = 0.5
# The event loop holds its tasks only weakly, and the face talks on after the response has ended.
_running: set[asyncio.Task[None]] = set()


class Relay:
    """One question. It holds one entry of the state machine, and is abandoned when that ends."""

    def __init__(self, runtime: Runtime, question: str) -> None:
        self._runtime, self._question = runtime, question
        self._pieces: asyncio.Queue[str | None] = asyncio.Queue()
        self._stop = Stop()
        self._stamps: dict[str, int] = {}
        self._afterwards: Command | None = None
        self._has_sent = self._is_closed = False
        self._sent_at = 0.0

    async def pieces(self) -> AsyncIterator[str]:
        """What to stream. A failure is words too, and a caller that hangs up ends the turn."""
        task = asyncio.create_task(self._run())
        _running.add(task)
        task.add_done_callback(_running.discard)
        try:
            while (piece := await self._pieces.get()) is not None:
                yield piece
        finally:
            if not self._is_closed:
                self._stop.set()

    async def _run(self) -> None:
        try:
            if await self._enter("activity", state="thinking"):
                await self._answer(Feed(self._sentences(), self._stop))
            else:
                self._give(pieces_of("I have a fault, so I cannot answer now.", "sad"))
        except MochifaceError as error:
            self._apologise(str(error))
        finally:
            if not self._is_closed:
                self._abandon()
            self._close()
            self._stop.set()

    def _sentences(self) -> Iterator[Sentence]:
        if self._runtime.brain is None:
            raise MochifaceError("I am running without my brain. Start without --no-brain.")
        if not self._question:
            raise MochifaceError("I did not hear a question.")
        with self._runtime.brain.replying(self._question) as reply:
            self._stop.on(reply.sentences.stop.set)
            if (command := reply.command) and command.afterwards:
                self._afterwards = command
            elif command and command.event:
                self._runtime.brain_host.send(command.event, **command.fields, **self._stamps)
            yield from reply.sentences

    async def _answer(self, feed: Feed[Sentence]) -> None:
        while self._is_current() and not feed.wait(0, 0):
            await asyncio.sleep(_TICK_SECONDS)
        # Only now, since the question may have been a command that changed either.
        context = self._runtime.character.context
        if feed.items and (context.mode.speech or context.settings["mute"]):
            await self._answer_without_words(feed)
        elif feed.items and self._is_current() and await self._enter("reply_ready"):
            await self._follow_speech(feed)
        if not self._is_current():
            return
        if feed.error:
            self._runtime.warnings.warn("reply", feed.error)
            self._apologise(feed.error)
            self._post("failed", reason=feed.error[:MAX_TEXT])
        elif not self._is_closed:
            self._post("cancel")

    async def _answer_without_words(self, feed: Feed[Sentence]) -> None:
        """The core says it in the mode's sounds, or as a caption when muted."""
        while self._is_current() and not feed.ended.is_set():
            await asyncio.sleep(_TICK_SECONDS)
        feeling = next((s.feeling for s in feed.items if s.feeling != NEUTRAL), NEUTRAL)
        whole = Sentence(" ".join(sentence.text for sentence in feed.items)[:MAX_TEXT], feeling)
        if self._is_current() and await self._enter("reply_ready", **caption(whole)):
            self._give(wordless(feeling))
            self._close()
            while self._is_current():
                await asyncio.sleep(_TICK_SECONDS)
            self._conclude()

    async def _follow_speech(self, feed: Feed[Sentence]) -> None:
        """wire-pod reports no progress, so the captions and the mouth go at a reading pace."""
        sent = shown = length_ms = 0
        text, began = "", time.monotonic()
        while self._is_current():
            has_ended = feed.ended.is_set()
            for sentence in feed.items[sent:]:
                self._give(pieces_of(sentence.text, sentence.feeling))
                sent += 1
            if has_ended and not self._is_closed:
                if feed.error:
                    self._apologise(feed.error)
                self._give([] if self._has_sent else wordless(NEUTRAL))
                self._close()
            at_ms = round((time.monotonic() - began) * 1000)
            if at_ms < length_ms:
                self._post("audio_level", level=mouth_percent(text, at_ms, length_ms) / 100)
            elif shown < sent:
                self._post("sentence", **caption(feed.items[shown]))
                text, began = feed.items[shown].text, time.monotonic()
                shown, length_ms = shown + 1, reading_ms(text)
            elif not has_ended:
                self._post("audio_level", level=0)
            else:
                if not feed.error and await self._enter("audio_finished"):
                    self._runtime.warnings.clear("reply")
                    self._conclude()
                return
            await asyncio.sleep(_TICK_SECONDS)

    def _conclude(self) -> None:
        """Does what talking would have undone, such as going to sleep."""
        status = self._runtime.character.controller.status
        command = self._afterwards
        if command and command.event and status.session == self._stamps["session"]:
            self._runtime.post(command.event, **command.fields, entry=status.entry)

    def _abandon(self) -> None:
        controller = self._runtime.character.controller
        status, cause = controller.status, controller.cause
        if status.state == SAD and cause and cause.name == "timeout":
            self._runtime.warnings.warn("reply", TOO_SLOW)
            self._apologise(TOO_SLOW)
        elif self._has_sent or status.state not in IN_CONVERSATION or self._holds_entry():
            # Once it has begun, wire-pod lets go of him only after one more piece. Before that,
            # any piece would have it take him over in the middle of the newer question.
            self._give(wordless(NEUTRAL))
        if self._holds_entry():
            self._post("cancel")

    def _apologise(self, problem: str) -> None:
        """The first sentence is fit to say. The rest is advice, for the page."""
        self._give(pieces_of(problem.partition(". ")[0], "sad") or wordless("sad"))
        self._close()

    def _give(self, pieces: list[str]) -> None:
        for piece in () if self._is_closed else pieces:
            self._has_sent, self._sent_at = True, time.monotonic()
            self._pieces.put_nowait(piece)

    def _close(self) -> None:
        # Once wire-pod has said all that it has, it waits for a piece and misses the stream's end.
        # It would keep control of him for good.
        if self._has_sent and time.monotonic() - self._sent_at > _LATE_SECONDS:
            self._give(wordless(NEUTRAL))
        self._is_closed = True
        self._pieces.put_nowait(None)

    def _holds_entry(self) -> bool:
        status = self._runtime.character.controller.status
        return status.entry == self._stamps.get("entry") and status.state in IN_CONVERSATION

    def _is_current(self) -> bool:
        return self._holds_entry() and not self._stop.is_set()

    async def _enter(self, event: str, **fields: Any) -> bool:
        outcome = await send(self._runtime, event, fields | self._stamps)
        if outcome.accepted:
            self._stamps = {"session": outcome.session, "entry": outcome.entry}
        return outcome.accepted

    def _post(self, event: str, **fields: Any) -> None:
        self._runtime.post(event, **fields, **self._stamps)
