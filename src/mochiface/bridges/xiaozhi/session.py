"""Keeps a connected board and its robot in step.

The firmware has no timer out of `listening` or `speaking`. `tts stop` ends the second. Only closing
the connection ends the first, so `supervise` returns when there is no more reason to keep it.
"""

import asyncio
import time
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from mochiface.audio.wav import SAMPLE_RATE
from mochiface.bridges.xiaozhi.board import HOLD_SECONDS, Board
from mochiface.bridges.xiaozhi.downlink import Downlink
from mochiface.bridges.xiaozhi.emotions import nearest_emotion
from mochiface.bridges.xiaozhi.opus import Decoder
from mochiface.core.model.effects import Outcome
from mochiface.core.model.events import IDLE, IN_CONVERSATION, LISTENING, SAD, TALKING, THINKING
from mochiface.core.model.rules import MAX_TEXT
from mochiface.packs.wordings import phrase
from mochiface.voice.exchange import apology_for
from mochiface.voice.hearing import MOST_FOLLOW_UPS

if TYPE_CHECKING:
    from mochiface.core.model.effects import Effect

# How long nothing may happen before the connection is closed, by what the board is doing.
LISTENING_GRACE_SECONDS = 1.0
IDLE_GRACE_SECONDS = 30.0
# The board gives up on a server that has sent nothing for 120 s.
KEEP_ALIVE_SECONDS = 45.0
# `listen detect` is a wake word if `listen start` follows it this soon, and otherwise a question.
_DETECT_SECONDS = 0.4
# A board that hangs up this soon after its last sound has not lost its power or its Wi-Fi.
_HANG_UP_SECONDS = 1.0
_MOST_HELD_SECONDS = 30
_RINGING_LISTEN_SECONDS = 3


class Session:
    """For the asyncio loop, apart from what `body.Link` names and `on_effect`.

    Set `reboots` to have the board restarted when the conversation is over.
    """

    def __init__(self, board: Board, downlink: Downlink) -> None:
        self.has_own_volume = self.reboots = False
        self.on_volume: Callable[[float], object] = lambda _: None
        self._board, self._runtime, self._downlink = board, board.runtime, downlink
        self.queued_seconds = downlink.queued_seconds
        self._decoder = Decoder()
        self._news = asyncio.Event()
        self._mode = "auto"
        self._is_listening = self._wants_to_listen = False
        self._is_aborting = self._was_asked_to_play = False
        self._held: bytearray | None = None
        self._detected: asyncio.TimerHandle | None = None
        self._follow_ups = 0
        self._has_listened = False
        self._sound_at: float | None = None
        self._busy_at = time.monotonic()

    def begin_sound(self) -> Callable[[bytes], bool] | None:
        """A sound that nobody asked for would leave the board listening, so it is not sent."""
        is_asked = self._was_asked_to_play or self._runtime.snapshot().state == TALKING
        return self._downlink.start_speaking() if is_asked and not self._is_aborting else None

    def on_effect(self, effect: "Effect") -> None:
        if isinstance(effect, Outcome) and effect.accepted and effect.event.name != "audio_level":
            self._was_asked_to_play |= effect.event.name == "play"
            self._runtime.tasks.soon(self._follow, effect)

    async def take_listen(self, message: dict[str, Any]) -> None:
        self._cancel_detected()
        state, text = message.get("state"), message.get("text")
        if state == "start":
            self._mode = str(message.get("mode"))
            self._board.body.cancels_echo = self._mode == "realtime"
            self._board.body.is_always_listening = self._mode == "realtime"
            self._is_listening = self._wants_to_listen = self._has_listened = True
            if self._mode == "manual" or self._runtime.snapshot().state != TALKING:
                await self._listen()
        elif state == "stop":
            self._is_listening = self._wants_to_listen = False
            self._end_question()
        elif state == "detect" and isinstance(text, str) and text.strip():
            self._follow_ups, seconds = 0, 0 if self._is_listening else _DETECT_SECONDS
            # Sound that comes before any listening is the wake word's own.
            if self._has_listened or self._sound_at is None:
                self._detected = asyncio.get_running_loop().call_later(seconds, self._ask, text)
        self._stir()

    def take_sound(self, packet: bytes) -> None:
        state, self._sound_at = self._runtime.snapshot().state, time.monotonic()
        # While it thinks, only a board that can be interrupted is worth listening to.
        if state == THINKING and self._mode != "realtime" and self._held is None:
            return
        samples = self._decoder.decode(packet)
        if self._held is not None:
            self._held += samples
            if len(self._held) >= 2 * SAMPLE_RATE * _MOST_HELD_SECONDS:
                self._end_question()
        elif self._mode == "realtime" or (self._is_listening and state in (IDLE, LISTENING)):
            self._board.body.add(samples)

    def take_hang_up(self) -> None:
        """While a board listens, its button only hangs up, so that stops a ringing."""
        is_alive = self._sound_at and time.monotonic() - self._sound_at < _HANG_UP_SECONDS
        if is_alive and self._board.timers.is_ringing:
            self._runtime.post("cancel")

    async def abort(self) -> None:
        """Its button or its wake word. Someone is there, so follow-ups are counted afresh."""
        self._cancel_detected()
        self._is_aborting, self._held = True, None
        self._stop_speaking()
        self._follow_ups = 0
        await self._runtime.send(self._runtime.event("cancel", {}))
        self._is_aborting = False
        self._stir()

    async def supervise(self) -> None:
        """Returns when the connection is to be closed."""
        downlink = self._downlink
        while True:
            self._news.clear()
            now = self._runtime.snapshot()
            is_busy = now.state != IDLE or now.has_more_to_say
            has_finished = not (self._has_sound_due() or downlink.queued_seconds())
            if now.state != TALKING and (now.state in IN_CONVERSATION or has_finished):
                self._stop_speaking()
            if self._wants_to_listen and not (is_busy or downlink.is_speaking):
                await self._listen()
            if now.state in IN_CONVERSATION or downlink.is_speaking:
                self._busy_at = time.monotonic()
            if self._is_over() and not await self._is_held():
                # Listening or a question may have been asked for, and not yet have begun.
                await asyncio.to_thread(self._runtime.loop.wait_until_handled)
                if self._is_over():
                    return
            if time.monotonic() > downlink.sent_at + KEEP_ALIVE_SECONDS:
                downlink.send("llm", emotion="neutral")
            seconds = max(downlink.queued_seconds(), 0.05) if downlink.is_speaking else 0.5
            timer = asyncio.get_running_loop().call_later(seconds, self._news.set)
            await self._news.wait()
            timer.cancel()

    def close(self) -> None:
        self._cancel_detected()
        self._is_aborting = True
        self._downlink.stop_speaking()
        now = self._runtime.snapshot()
        if now.state in IN_CONVERSATION:
            self._runtime.post("activity", state=IDLE, entry=now.entry)

    def _has_sound_due(self) -> bool:
        return self._was_asked_to_play and self._runtime.snapshot().has_more_to_say

    def _is_over(self) -> bool:
        if self._runtime.snapshot().state in (SAD, *IN_CONVERSATION) or self._downlink.is_speaking:
            return False
        grace = LISTENING_GRACE_SECONDS if self._is_listening else IDLE_GRACE_SECONDS
        return time.monotonic() > self._busy_at + grace

    async def _is_held(self) -> bool:
        seconds = await asyncio.to_thread(self._board.timers.seconds_until_due)
        can_wait_long = not (self._is_listening or self.reboots)
        return seconds is not None and (seconds <= HOLD_SECONDS or can_wait_long)

    async def _listen(self) -> None:
        runtime, self._wants_to_listen = self._runtime, False
        fields: dict[str, Any] = {"quiet": True}
        is_ringing = self._board.timers.is_ringing
        if self._mode == "manual":
            self._held = bytearray()
            fields |= {"own_ears": True, "seconds": _MOST_HELD_SECONDS + 1}
        elif not self._board.brain.hearing.is_open:
            why = " ".join(runtime.warnings.current())
            return self._alert(why or phrase("failure.cannot_listen"))
        elif self._follow_ups > MOST_FOLLOW_UPS and not is_ringing:
            return None
        elif self._follow_ups:
            settings = runtime.snapshot().settings
            seconds = _RINGING_LISTEN_SECONDS if is_ringing else settings["listening_seconds"]
            fields |= {"entry": runtime.snapshot().entry, "seconds": seconds}
        outcome = await runtime.send(runtime.event("wake_word", fields))
        self._wants_to_listen = (outcome.reason or "").startswith("stale")
        return None

    def _end_question(self) -> None:
        held, self._held, now = self._held, None, self._runtime.snapshot()
        if held is not None:
            self._board.conversation.ask_spoken(bytes(held))
        elif now.state == LISTENING:
            self._runtime.post("speech_end", entry=now.entry)

    def _ask(self, text: str) -> None:
        self._detected = self._held = None
        self._stop_speaking()
        self._wants_to_listen = False
        self._board.conversation.ask(self._runtime.event("ask", {"text": text[:MAX_TEXT]}))

    def _follow(self, outcome: Outcome) -> None:
        """Shows the board what the robot is doing."""
        name, fields, downlink = outcome.event.name, outcome.event.fields, self._downlink
        text, now = fields.get("text"), self._runtime.snapshot()
        is_current = outcome.entry == now.entry and not self._is_aborting
        if name == "ask" and text:
            self._board.lines.append({"who": "you", "text": text})
            downlink.send("stt", text=text)
            downlink.send("llm", emotion=THINKING)
        elif name in ("say", "reply_ready", "sentence") and text and is_current:
            if now.state == TALKING and outcome.event not in now.waiting:
                self._board.lines.append({"who": "robot", "text": text})
                downlink.caption(text, nearest_emotion(fields.get("feeling"), now.packs.library))
        elif outcome.state == SAD and name in ("failed", "timeout"):
            can_say = self._board.brain.has_voice and self._runtime.settings.is_english
            if not can_say or now.settings["mute"]:
                self._alert(fields.get("reason") or phrase("failure.too_slow"))
        elif name == "cancel":
            self._stop_speaking()
        elif name == "settings" and "volume" in fields:
            self.on_volume(now.settings["volume"])
        self._news.set()

    def _stop_speaking(self) -> None:
        if self._downlink.is_speaking:
            self._downlink.stop_speaking()
            self._was_asked_to_play = False
            self._follow_ups += 1
            # In real time the board goes back to listening without saying so.
            self._is_listening = self._mode == "realtime"
            is_new_question = self._runtime.snapshot().state in (LISTENING, THINKING)
            self._wants_to_listen = self._is_listening and not is_new_question
            self._stir()

    def _alert(self, problem: str) -> None:
        status, message = phrase("board.sorry"), apology_for(problem)
        self._downlink.send("alert", status=status, message=message, emotion="sad")
        self._busy_at = time.monotonic() + 3  # Long enough to read it.

    def _cancel_detected(self) -> None:
        if self._detected:
            self._detected.cancel()
        self._detected = None

    def _stir(self) -> None:
        self._busy_at = max(self._busy_at, time.monotonic())
        self._news.set()
