"""A touch pad and a push-to-talk button, through gpiozero."""

import queue
import threading
import time
import warnings
from collections.abc import Iterator
from contextlib import ExitStack
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from mochiface.core.model.errors import MochifaceError
from mochiface.findings import Finding

from .body import Post
from .contacts import Contact, PushToTalk, Touch
from .libraries import require_libraries
from .pi import OptionalPin, check_gpiozero
from .plugin import BodyConfig, BodyPlugin, BodySettings, PinUse

Switch = Literal["pad", "button"]
# A contact, whether it is now down, and since when. None ends the thread.
Edges = queue.SimpleQueue[tuple[Contact, bool, float] | None]


class GpioSettings(BodySettings):
    """The section [gpio]. A pad drives its pin high when touched. A button grounds its pin."""

    touch_pin: OptionalPin = 17
    touch_kind: Switch = "pad"
    talk_pin: OptionalPin = 27
    talk_kind: Switch = "button"
    stroke_seconds: Annotated[float, Field(ge=0.1, le=10)] = 0.6
    bounce_seconds: Annotated[float, Field(ge=0, le=0.5)] = 0.03

    @model_validator(mode="after")
    def _refuse_a_shared_pin(self) -> Self:
        if self.touch_pin is not None and self.touch_pin == self.talk_pin:
            raise MochifaceError(
                f"touch_pin and talk_pin are both {self.talk_pin}. Move one, or set it to false."
            )
        return self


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
            target=_handle_edges, args=([touch, talk], edges), name="mochiface pins", daemon=True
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


def _handle_edges(contacts: list[Contact], edges: Edges) -> None:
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


def _make(config: BodyConfig[GpioSettings]) -> Gpio:
    require_libraries(config.name, {"gpiozero": "gpiozero"}, "pi")
    return Gpio(config.settings)


def _check(config: BodyConfig[GpioSettings]) -> Iterator[Finding]:
    return check_gpiozero(config.root)


def _pins(config: BodyConfig[GpioSettings]) -> Iterator[PinUse]:
    yield "touch_pin in [gpio]", config.settings.touch_pin
    yield "talk_pin in [gpio]", config.settings.talk_pin


PLUGIN = BodyPlugin(make=_make, settings=GpioSettings, checks=[_check], pins=_pins)
