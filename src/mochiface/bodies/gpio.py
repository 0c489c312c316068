"""A touch pad and a push-to-talk button, through gpiozero."""

import queue
import threading
import time
import warnings
from contextlib import ExitStack

from mochiface.core.model.errors import MochifaceError

from .body import Post
from .contacts import Contact, PushToTalk, Touch
from .settings import GpioSettings, Switch

# A contact, whether it is now down, and since when. None ends the thread.
Edges = queue.SimpleQueue[tuple[Contact, bool, float] | None]


class Gpio:
    """Posts `touched` and `stroked` for one pin, and `wake_word` and `speech_end` for another."""

    def __init__(self, settings: GpioSettings) -> None:
        if settings.touch_pin is None and settings.talk_pin is None:
            raise MochifaceError("The gpio body has no pins. Set touch_pin or talk_pin in [gpio].")
        self._settings = settings
        self._closers = ExitStack()

    def open(self, post: Post) -> None:
        settings, edges = self._settings, Edges()
        touch = Touch(post, settings.bounce_seconds, settings.stroke_seconds)
        talk = PushToTalk(post, settings.bounce_seconds)
        self._watch(settings.touch_pin, settings.touch_kind, touch, edges)
        self._watch(settings.talk_pin, settings.talk_kind, talk, edges)
        thread = threading.Thread(
            target=_follow, args=([touch, talk], edges), name="mochiface pins", daemon=True
        )
        thread.start()
        self._closers.callback(thread.join)
        self._closers.callback(edges.put, None)

    def close(self) -> None:
        self._closers.close()

    def _watch(self, pin: int | None, kind: Switch, contact: Contact, edges: Edges) -> None:
        from gpiozero import DigitalInputDevice, GPIOZeroError, PinFactoryFallback

        if pin is None:
            return
        try:
            with warnings.catch_warnings(action="ignore", category=PinFactoryFallback):
                # Not gpiozero's bounce_time: some of its backends then lose a quick release.
                device = DigitalInputDevice(pin, pull_up=kind == "button")
        except (GPIOZeroError, OSError) as error:
            raise MochifaceError(
                f"Pin {pin} cannot be used: {str(error).rstrip('.!')}. "
                "`mochiface doctor` says what to do."
            ) from error
        self._closers.callback(device.close)
        device.when_activated = lambda: edges.put((contact, True, time.monotonic()))
        device.when_deactivated = lambda: edges.put((contact, False, time.monotonic()))


def _follow(contacts: list[Contact], edges: Edges) -> None:
    while True:
        wait_seconds = min(contact.due for contact in contacts) - time.monotonic()
        try:
            edge = edges.get(timeout=min(max(wait_seconds, 0), 3600))
        except queue.Empty:
            for contact in contacts:
                contact.advance(time.monotonic())
            continue
        if edge is None:
            return
        contact, is_down, now = edge
        contact.change(is_down, now)
