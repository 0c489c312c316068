"""The body: his speaker, voice, senses, eyes and gestures, over one connection."""

import logging
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from mochiface.bodies.body import Post
from mochiface.bodies.vector.actions import Actions
from mochiface.bodies.vector.audio import Audio
from mochiface.bodies.vector.console import Console
from mochiface.bodies.vector.event_stream import EventStream
from mochiface.bodies.vector.eyes import Eyes
from mochiface.bodies.vector.identity import read_identity
from mochiface.bodies.vector.link import Link
from mochiface.bodies.vector.saved_eyes import SavedEyes
from mochiface.bodies.vector.screen import Screen
from mochiface.bodies.vector.senses import Senses
from mochiface.bodies.vector.settings import VectorSettings
from mochiface.bodies.vector.wake_word import WakeWord
from mochiface.bodies.vector.wirepod_timer import WirePodTimer
from mochiface.core.model.effects import Outcome
from mochiface.core.model.errors import MochifaceError
from mochiface.core.model.frames import Frame
from mochiface.core.model.modes import Mode
from mochiface.core.model.poses import STOCK_STYLE
from mochiface.core.model.rules import parse_color

log = logging.getLogger("mochiface")

STOCK_MODE = "vector"
_RETRY_SECONDS = 60.0


@dataclass(frozen=True)
class _Connection:
    """The objects that are made anew for each connection."""

    link: Link
    audio: Audio
    actions: Actions
    eyes: Eyes


class Vector:
    """An Anki Vector as a body. Mode `vector` leaves him as he was.

    `eye_color` is the user's own, for modes that have none.
    sdk_config.ini is read at each `open`, so a correction needs no restart.
    """

    def __init__(self, settings: VectorSettings, home: Path, eye_color: str | None = None) -> None:
        self._settings, self._home, self._eye_color = settings, home, eye_color
        self._wake_word = WakeWord()
        self._wire_pod = WirePodTimer()
        self._senses: Senses | None = None
        self._connection: _Connection | None = None
        self._mode: Mode | None = None
        self._applied_eyes: tuple[int | None, Sequence[int]] | None = None
        self._problems: list[str] = []
        self._retry_at = 0.0
        # None once a lost connection has left it unknown whether he is still quiet.
        self._is_quiet: bool | None = False

    @property
    def is_resting(self) -> bool:
        """Whether a line would disturb him: he is docked, asleep or in use by wire-pod."""
        return bool(self._senses and self._senses.is_resting) or self._wire_pod_is_busy()

    def open(self, post: Post) -> None:
        identity = read_identity(self._settings)
        link = Link(identity)
        senses = self._senses = self._senses or Senses(post)
        events = EventStream(link, senses, self._wake_word, self._wire_pod, post)
        console = Console(identity, self._settings.console)
        eyes = Eyes(link, console, SavedEyes(self._home, identity.serial))
        actions = Actions(link, senses, events, self._wire_pod_is_busy)
        self._connection = _Connection(link, Audio(link), actions, eyes)
        self._applied_eyes, self._is_quiet = None, None if self._is_quiet is not False else False
        events.start()

    def close(self) -> None:
        connection, self._connection = self._connection, None
        if connection is None:
            return
        try:
            # What cannot be put back now stays on disk for the next connection.
            self._log_problems([] if connection.link.lost else connection.eyes.wear())
        finally:
            connection.link.close()
            self._wake_word.end()
            if self._senses:
                self._senses.disconnected()

    def check(self) -> None:
        connection = self._connected()
        if connection.link.lost:
            raise connection.link.lost
        if self._mode:
            self._apply_eyes(connection, self._mode)
            self._apply_quiet(connection, self._mode.preset.quiet)

    def wear(self, mode: Mode) -> None:
        self._mode = mode
        self.check()

    def follow(self, outcome: Outcome) -> None:
        is_wordless = bool(self._mode and self._mode.speech)
        self._wire_pod.follow(outcome, time.monotonic(), is_wordless=is_wordless)
        self._wake_word.follow(outcome)
        if outcome.accepted and outcome.event.name == "settings":
            self._eye_color = outcome.event.fields.get("eye_color", self._eye_color)

    def play(self, samples: bytes, volume: float, progress: Callable[[int], bool]) -> None:
        connection = self._connected()
        connection.link.run(connection.audio.play(samples, volume, progress))

    def talk(self, text: str, volume: float, progress: Callable[[int], bool]) -> None:
        """Speaks in his own voice. `volume` is ignored, since only his own setting applies."""
        connection = self._connected()
        connection.link.run(connection.actions.say(text, progress))

    def gesture(self, name: str) -> None:
        # Taking control would make him drop the question that he is listening to.
        if not self._wake_word.in_conversation:
            self._connected().actions.gesture(name)

    def _wire_pod_is_busy(self) -> bool:
        return self._wire_pod.is_busy(time.monotonic())

    def _connected(self) -> _Connection:
        if (connection := self._connection) is None:
            raise MochifaceError("Vector is not connected.")
        return connection

    def _apply_eyes(self, connection: _Connection, mode: Mode) -> None:
        rgb = parse_color(self._eye_color or "") if mode.eye_color is None else mode.eye_color
        look = (None, STOCK_STYLE) if mode.name == STOCK_MODE else (rgb, mode.style)
        if look != self._applied_eyes or (self._problems and time.monotonic() >= self._retry_at):
            self._log_problems(connection.eyes.wear(*look))
            self._applied_eyes, self._retry_at = look, time.monotonic() + _RETRY_SECONDS

    def _apply_quiet(self, connection: _Connection, quiet: bool) -> None:
        """Quiets him or sets him exploring, unless that would wake him or break off a reply."""
        if quiet != self._is_quiet and not (self.is_resting or self._wake_word.in_conversation):
            intent = "intent_imperative_quiet" if quiet else "explore_start"
            connection.link.run(connection.actions.send_intent(intent))
            self._is_quiet = quiet

    def _log_problems(self, problems: list[str]) -> None:
        for problem in problems:
            if problem not in self._problems:
                log.warning("%s", problem)
        self._problems = problems


class VectorWithFace(Vector):
    """Also streams our face to his screen, except in mode `vector` and while he sleeps."""

    smooth = True

    def __init__(self, settings: VectorSettings, home: Path, eye_color: str | None = None) -> None:
        super().__init__(settings, home, eye_color)
        self._screen = Screen(settings.model)

    def open(self, post: Post) -> None:
        super().open(post)
        connection = self._connected()

        def is_wanted() -> bool:
            is_ours = self._mode is not None and self._mode.name != STOCK_MODE
            return is_ours and not (self._senses and self._senses.is_asleep)

        def may_interrupt() -> bool:
            # His speech and our gestures run as animations, and must not be cut short.
            is_ours = self._wake_word.in_conversation or connection.actions.control.is_busy
            return not (is_ours or self._wire_pod_is_busy())

        connection.link.start(self._screen.stream(connection.link, is_wanted, may_interrupt))

    def show(self, frame: Frame) -> None:
        self._screen.draw(frame)
