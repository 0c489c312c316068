"""The controller task: the only one that touches the character."""

from __future__ import annotations

from typing import TYPE_CHECKING

from mochiface.core.character import Character
from mochiface.core.model.effects import Missing, Play, Speak, StopClip, StopSpeech, Traced
from mochiface.core.model.errors import MochifaceError
from mochiface.core.model.events import Event
from mochiface.core.sound.reader import Reader

from .host import Host
from .script import MAX_WAITING, Timeline, parse_line

if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

    from mochiface.core.model.effects import Effect
    from mochiface.core.model.frames import Frame

    from .amplifier import Amplifier
    from .clock import Clock
    from .console import Console
    from .display import Display
    from .pack import Pack
    from .touch import Touch
    from .wall_clock import WallClock

FRAME_MS = 33


class Controller:
    """Give it whichever of `amplifier`, `touch` and `wall_clock` the board has."""

    def __init__(
        self, pack: Pack, clock: Clock, console: Console, display: Display, seed: int
    ) -> None:
        self.amplifier: Amplifier | None = None
        self.touch: Touch | None = None
        self.wall_clock: WallClock | None = None
        self._pack, self._clock, self._console, self._display = pack, clock, console, display
        self._host = Host(16 * display.height)
        self._paused_ms = 0
        self.start(pack.mode, seed, {})

    def start(self, mode: str, seed: int, changes: dict[str, Any]) -> None:
        """Begins again with a new character, whose time is 0."""
        self.forget()
        settings = dict(self._pack.settings)
        settings.update(changes)
        self.character: Character = Character(self._pack.library, mode, seed, settings)
        self.character.gives_outcomes = False
        self._reader, self._timeline = Reader(), Timeline()
        self._clock.now_ms = self._stepped_ms = self._frame_ms = 0
        self._frame: Frame | None = None
        if self.amplifier:
            self.amplifier.stop()
        if self.wall_clock:
            self.wall_clock.due_ms = 0

    def forget(self) -> None:
        """Gives back the character's memory, since there may not be room for two. Then `start`."""
        self.character = self._timeline = self._reader = self._frame = None  # type: ignore[assignment]
        self._pack.forget()

    def tick(self) -> None:
        """Does all that is due, and waits for nothing."""
        clock, host = self._clock, self._host
        clock.advance(host.is_here)
        if self.touch:
            self.touch.poll()
        if self._console.has_input():
            self._read_lines()
        if host.is_here:
            if clock.uptime_ms >= host.gone_ms:
                self._resume()
            return

        now_ms, character = clock.now_ms, self.character
        self._catch_up(now_ms)
        if self.amplifier:
            self.amplifier.feed()
        if self.wall_clock:
            # Asking the network can take a second, so it waits for a quiet moment.
            is_quiet = character.controller.status.state == "idle" and not character.queue.playing
            if is_quiet and (time_ms := self.wall_clock.poll(clock.uptime_ms)) is not None:
                self._tell_time(time_ms)
        # A display that is behind gets the newest frame when it is ready, and none in between.
        if now_ms >= self._frame_ms and not self._display.inbox:
            self._frame_ms = now_ms - now_ms % FRAME_MS + FRAME_MS
            frame = character.frame(now_ms)
            if frame is not self._frame:
                self._frame = frame
                self._display.inbox.append(frame)

    def post(self, event: Event) -> None:
        """The event is handled on the next tick."""
        self._timeline.add(self._clock.now_ms, event)

    def sense(self, name: str) -> None:
        """A touch belongs to whichever character is on the screen."""
        if self._host.is_here:
            self._console.write({"event": name})
        else:
            self.post(Event(name, {}))

    def take_line(self, line: bytes) -> None:
        line = line.strip()
        try:
            if line == b"?":
                self._host.forget()
                self._console.note("ready", height=self._display.height)
            elif line == b"-":
                self._resume()
            elif line and line[0] in b"+=":
                self._take_frame(line)
            elif line:
                self._take_event(line)
        except MochifaceError as error:
            self._console.complain("line", str(error))

    def _read_lines(self) -> None:
        """While the timeline is full, lines are left in the port."""
        for _ in range(MAX_WAITING):
            if not (self._timeline.has_room() and (line := self._console.read_line())):
                return
            self.take_line(line)

    def _take_event(self, line: bytes) -> None:
        at_ms, event, start = parse_line(line, self._pack)
        if self._host.is_here:
            raise MochifaceError("A host is showing its own character. Send events to it.")
        if start:
            self.start(start["mode"], start["seed"], event.fields)
        else:
            at_ms = self._clock.now_ms if at_ms is None else max(at_ms, self._stepped_ms)
            self._timeline.add(at_ms, event, len(line))

    def _take_frame(self, line: bytes) -> None:
        try:
            if screen := self._host.hear(line, self._clock.uptime_ms):
                self._pause()
                self._display.inbox.append(screen)
        finally:
            print(".")

    def _pause(self) -> None:
        if not self._host.is_here:
            self._host.is_here, self._paused_ms = True, self._clock.uptime_ms
            self._console.note("paused")
            if self.amplifier:
                self.amplifier.stop()

    def _resume(self) -> None:
        if self._host.is_here:
            self._host.is_here, self._frame = False, None
            self._console.note("resumed")
            time_ms = self.character.world.time_of_day_ms(self._clock.now_ms)
            if time_ms is not None:
                self._tell_time(time_ms + self._clock.uptime_ms - self._paused_ms)

    def _tell_time(self, time_ms: int) -> None:
        minutes, second = divmod(time_ms // 1000 % 86400, 60)
        self.post(Event("clock", {"time": f"{minutes // 60}:{minutes % 60}:{second}"}))

    def _catch_up(self, now_ms: int) -> None:
        """Steps at each due time, so that the trace does not depend on how late this task is."""
        character, reader, timeline = self.character, self._reader, self._timeline
        while (at_ms := min(timeline.due_ms, character.due_ms, reader.due_ms)) <= now_ms:
            while timeline.due_ms <= at_ms:
                character.post(timeline.take())
            if reader.due_ms <= at_ms and (heard := reader.poll(at_ms)):
                character.post(heard)
            self._stepped_ms = at_ms
            look = character.face.look
            if effects := character.step(at_ms):
                self._carry_out(effects, at_ms)
            if character.face.look is not look:
                self._pack.tidy(character)
        self._stepped_ms = now_ms

    def _carry_out(self, effects: Sequence[Effect], at_ms: int) -> None:
        for effect in effects:
            if isinstance(effect, Traced):
                self._console.write(effect.record)
            elif isinstance(effect, Speak):
                self._reader.start(effect, at_ms)
            elif isinstance(effect, StopSpeech):
                self._reader.stop()
            elif isinstance(effect, Missing):
                self._console.complain("sound", str(effect))
            elif isinstance(effect, Play) and self.amplifier:
                self.amplifier.play(effect)
            elif isinstance(effect, StopClip) and self.amplifier:
                self.amplifier.stop()
