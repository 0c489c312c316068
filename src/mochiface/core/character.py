"""One step: events in, effects out, and a frame for whoever wants one.

Timers fire at their own due times, however late `step` is called, and before the events of that
step. So a script and a seed give one trace, whatever the frame rate.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from .asked import FEEDBACK, show_asked
from .face.face import Face
from .mind.ambient import Ambient
from .mind.controller import Controller, cancels
from .mind.director import FEELING, REACTION, Director
from .mind.inbox import Inbox
from .mind.world import World
from .model import sounds
from .model.chance import Chance
from .model.context import Context
from .model.effects import Outcome
from .model.events import ERROR, IN_CONVERSATION, LISTENING, LOOKS, NOTES, SENSES, TALKING
from .model.library import DEFAULT_MODE
from .model.numbers import NEVER
from .notes import Notes
from .sound.queue import SoundQueue
from .temperament import Temperament
from .words import Words

if TYPE_CHECKING:
    from collections.abc import Callable, Sequence
    from typing import Any

    from .mind.transitions import Status
    from .model.effects import Effect
    from .model.events import Event
    from .model.frames import Frame
    from .model.library import Library

_AT_ONCE = -NEVER
_NOT_INTERACTION = ("face_seen", "face_lost", "battery_low")


class Character:
    """`due_ms` is when `step` next has work to do, and `face.due_ms` when the frame next moves.

    Clear `gives_outcomes` if nobody waits to hear what became of an event. Set `follow_face` to
    take over the eyes' answer to `face_at`.
    """

    def __init__(
        self,
        library: Library,
        mode: str = DEFAULT_MODE,
        seed: int = 0,
        settings: dict[str, Any] | None = None,
        now_ms: int = 0,
    ) -> None:
        context = self.context = Context(library, mode, settings or {})
        self.inbox = Inbox()
        self.controller = Controller(context)
        self.world = World(context, now_ms)
        self.ambient = Ambient(context, self.world, Chance(seed, "ambient"), now_ms)
        self.queue = SoundQueue(context, Chance(seed, "takes"))
        self._director = Director(context, self.world, self.ambient)
        self._temperament = Temperament(
            context, self.world, self.ambient, self._director, self.queue, seed, now_ms
        )
        self.chatter = self._temperament.chatter
        self.gives_outcomes = True
        self.follow_face: Callable[[Event, int], None] | None = None
        self._timer_ms = self.due_ms = now_ms
        look = self._director.update(self.controller.status, False, None, now_ms)
        assert look
        self.face = Face(look, context.mode, library, seed, now_ms)
        self.notes = Notes(context, self.world, self.ambient, self.queue, self.face)
        self._words = Words(context, self._director, self.queue, self.face, self.notes)

    @property
    def has_more_to_say(self) -> bool:
        """Whether speech or a sound is under way or waiting."""
        return bool(self._words.is_speaking or self.controller.waiting or self.queue.playing)

    def showing(self) -> tuple[str, str]:
        """What has the face: "expression", "scene" or "card", and its name."""
        return self._director.showing()

    def post(self, event: Event) -> None:
        self.inbox.post(event)
        self.due_ms = _AT_ONCE

    def step(self, now_ms: int) -> Sequence[Effect]:
        if now_ms < self.due_ms:
            return ()
        while self._timer_ms <= now_ms:
            if timeout := self.controller.overdue(self._timer_ms):
                self._handle(timeout, self._timer_ms)
            self._settle(self._timer_ms)

        events, removed = self.inbox.take()
        if removed:
            for event, reason in removed:
                self._conclude(event, reason, now_ms)
        unsettled = False
        for event in events:
            # A level only moves the mouth and puts off a deadline, and they come thick and fast.
            if event.name == "audio_level":
                self._hear(event, now_ms)
            else:
                self._handle(event, now_ms)
                unsettled = True
        if unsettled:
            self._settle(now_ms)
        self.due_ms = self._timer_ms
        if effects := self.context.effects:
            self.context.effects = []
        return effects or ()

    def frame(self, now_ms: int) -> Frame:
        """What to show. Call `step` first."""
        return self.face.frame(now_ms)

    def reload(self, library: Library, now_ms: int) -> None:
        """Carries on with edited data. The next `step` shows it."""
        old = self.context.mode
        self.context.library = library
        self.context.choose(old.name, {})
        if self.context.mode.name != old.name:
            self._wear(self.context.mode.name, now_ms)
        self._temperament.forget(now_ms)
        self._director.redress()
        self._timer_ms = self.due_ms = min(self._timer_ms, now_ms)

    def _hear(self, level: Event, now_ms: int) -> None:
        fields = level.fields
        if "clip" in fields:
            reason = self.queue.report(False, fields["clip"], now_ms)
        else:
            reason = self.controller.hear(level, now_ms)
        if reason is None:
            self.face.hear(fields["level"], fields.get("shape", 0), now_ms)
            if fields.get("silent", False) is not self._words.is_silent:
                self._words.is_silent = not self._words.is_silent
                self._settle(now_ms)
        if reason or self.gives_outcomes:
            self._conclude(level, reason, now_ms)

    def _handle(self, event: Event, now_ms: int) -> None:
        before = self.controller.status
        reason = self.controller.handle(event, now_ms)
        if reason is None:
            reason = self._act(event, before, now_ms)
        if reason or self.gives_outcomes:
            self._conclude(event, reason, now_ms)
        before = self.controller.status
        if self.controller.waiting and (say := self.controller.release(now_ms)):
            self._enter(say, before, now_ms)
            self._conclude(say, None, now_ms, True)

    def _conclude(
        self, event: Event, reason: str | None, now_ms: int, has_waited: bool = False
    ) -> None:
        if reason and event.name != "face_at":  # A camera would flood the trace.
            self.context.trace(now_ms, "ignored", event.name, reason=reason)
        if self.gives_outcomes:
            status = self.controller.status
            self.context.effects.append(
                Outcome(event, reason, status.state, status.session, status.entry, has_waited)
            )

    def _act(self, event: Event, before: Status, now_ms: int) -> str | None:
        """Does all that an accepted event means beyond the state machine."""
        if cancels(event, before.state):
            self._interrupt(now_ms)
            self._director.preempt()
        if self.controller.status.entry != before.entry:
            self._enter(event, before, now_ms)
        elif event.name == "face_at" and self.follow_face:
            self.follow_face(event, now_ms)
        elif event.group == LOOKS:
            return show_asked(event, self.context, self._director, self.ambient, self.face, now_ms)
        elif event.group == SENSES:
            self._sense(event, now_ms)
        elif event.group == NOTES:
            return self.notes.handle(event, now_ms)
        elif event.name == "sentence":
            self._words.show(event, now_ms)
        else:
            return self._adjust(event, now_ms)
        return None

    def _interrupt(self, now_ms: int, is_say: bool = False) -> None:
        self.queue.cut()
        if is_say:
            self._director.set_aside()
        else:
            self._director.clear()
        self.notes.caption("", now_ms)
        self.face.release_gaze(now_ms)
        self.ambient.stir(now_ms)

    def _enter(self, event: Event, before: Status, now_ms: int) -> None:
        context, status = self.context, self.controller.status
        self._words.stop()
        self._director.clear(FEELING, REACTION)
        if status.session != before.session or status.state == ERROR:
            self._interrupt(now_ms, event.name == "say")
        elif event.name in FEEDBACK:
            self.ambient.stir(now_ms)
        if status.state == ERROR:
            self._director.preempt()
        self.ambient.restart(now_ms)
        self.world.attended_ms = now_ms
        self._temperament.chatter.postpone(now_ms)

        cue = None if event.fields.get("quiet") else context.theme.states[status.state].sound
        # Few sets have every cue, so one that is absent is not worth a warning.
        clip = self.queue.takes.find(cue) if cue else None
        if cue and not clip and status.state == LISTENING:
            clip = self.queue.takes.find(DEFAULT_MODE + "/" + cue)
        if clip:
            self.queue.add([clip], sounds.FAULT_CUE if status.faults else sounds.SPEECH, now_ms)
        self._words.start(event, status, now_ms)

    def _sense(self, event: Event, now_ms: int) -> None:
        arrives = event.name == "face_seen" and self.world.in_view_since_ms is None
        if arrives or event.name not in _NOT_INTERACTION:
            self.ambient.stir(now_ms)
        self.world.notice(event, now_ms)
        self._temperament.respond(event.name, self.controller.status.state, now_ms)
        self.world.note_handling(event, now_ms)

    def _adjust(self, event: Event, now_ms: int) -> str | None:
        context, name, fields = self.context, event.name, event.fields
        if name in ("sound_started", "sound_finished"):
            reason = self.queue.report(name == "sound_finished", fields.get("clip"), now_ms)
            self._words.has_speaker = self._words.has_speaker or not reason
            return reason
        if name == "next_line":
            return self.chatter.stock(fields["about"], fields["text"], fields.get("mode"))
        if name == "play":
            clip = self.queue.takes.find(fields["name"])
            if clip is None:
                return "no such sound"
            return self.queue.add([clip], sounds.ASKED, now_ms, fields.get("volume"))
        if name == "mode":
            if fields["name"] not in context.library.modes:
                return "no such mode"
            self._wear(fields["name"], now_ms)
        elif name == "settings":
            context.choose(context.mode.name, fields)
            if context.settings["mute"]:
                self.queue.cut()
        self.world.notice(event, now_ms)
        self._director.redress()
        return None

    def _wear(self, mode: str, now_ms: int) -> None:
        self.context.choose(mode, {})
        self.queue.drop()
        self._temperament.forget(now_ms)
        self._director.clear(REACTION)
        self._director.preempt()
        self.ambient.stir(now_ms)
        self.context.trace(now_ms, "mode", mode)

    def _settle(self, now_ms: int) -> None:
        """Lets every part catch up with the others, and finds the next timer."""
        status, queue, notes = self.controller.status, self.queue, self.notes
        idle, talking = status.state == "idle", status.state == TALKING
        own_ms = self._temperament.update(status.state, now_ms)
        mood = notes.review(idle, now_ms)
        ambient_ms = self.ambient.update(now_ms, idle)
        queue.update(now_ms, talking)
        line = None if status.state in IN_CONVERSATION else queue.line
        if look := self._director.update(status, line is not None, mood, now_ms):
            self.face.show(look, self.context.mode, now_ms)
        self._words.update(status, line, now_ms)
        own_ms = min(own_ms, notes.update(status, now_ms))
        self._timer_ms = min(
            self.controller.deadline_ms, ambient_ms, own_ms, queue.due_ms, self._director.due_ms
        )
