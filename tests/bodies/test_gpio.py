import queue

import pytest
from gpiozero import Button, Device
from gpiozero.pins.mock import MockFactory
from hypothesis import given
from hypothesis import strategies as st

from mochiface import MochifaceError
from mochiface.bodies.contacts import PushToTalk, Touch
from mochiface.bodies.gpio import Gpio, GpioSettings
from mochiface.testing import Simulation


def events_of(make, edges, until):
    """The events, when a contact goes down and up in turn at these times."""
    events = []
    contact = make(lambda event, **_: events.append(event))
    for index, now in enumerate([*edges, until]):
        while contact.due <= now:
            contact.advance(contact.due)
        if index < len(edges):
            contact.change(index % 2 == 0, now)
    return events


@pytest.mark.parametrize(
    ("edges", "expected"),
    [
        ([1, 1.2], ["touched"]),
        ([1, 1.001], ["touched"]),
        ([1, 1.002, 1.004, 1.2, 1.203, 1.206], ["touched"]),
        ([1, 1.1, 1.3, 1.4], ["touched", "touched"]),
        ([1, 1.1, 2, 2.1, 3, 3.1], ["touched"] * 3),
        ([1, 1.8], ["stroked"]),
        ([1, 6], ["stroked"] * 3),
        ([1, 1.1, 1.3, 1.4, 1.6, 1.7, 1.9, 2], ["touched", "touched", "stroked"]),
        ([1, 1.8, 1.9, 2], ["stroked"]),
        ([1, 1.8, 3, 3.1], ["stroked", "touched"]),
    ],
)
def test_a_tap_is_told_from_a_stroke(edges, expected):
    assert events_of(lambda post: Touch(post, 0.03, 0.6), edges, until=10) == expected


@given(st.lists(st.tuples(st.floats(0.0001, 0.1), st.floats(0.0001, 0.1)), min_size=1))
def test_however_a_button_bounces_each_press_is_released(spans):
    edges = [0.0]
    for span in spans:
        edges += [edges[-1] + span[0], edges[-1] + sum(span)]
    events = events_of(lambda post: PushToTalk(post, 0.03), edges[1:], until=edges[-1] + 5)
    events = [event for event in events if event != "audio_level"]
    assert events
    assert events == ["wake_word", "speech_end"] * (len(events) // 2)


def test_a_held_button_keeps_the_robot_listening():
    robot = Simulation()
    button = PushToTalk(robot.send, 0.03)
    button.change(True, 0)
    for second in range(1, 26):
        robot.advance(1)
        button.advance(second)
    assert robot.state == "listening"
    button.change(False, 25.5)
    assert robot.state == "thinking"


@pytest.fixture
def pins(monkeypatch):
    monkeypatch.setattr(Device, "pin_factory", factory := MockFactory())
    yield factory
    factory.reset()
    factory.close()


@pytest.fixture
def start(pins):
    bodies = []

    def start(**settings):
        events = queue.SimpleQueue()
        bodies.append(Gpio(GpioSettings(**settings)))
        bodies[-1].open(lambda event, **_: event == "audio_level" or events.put(event))
        return bodies[-1], lambda: events.get(timeout=30)

    yield start
    for body in bodies:
        body.close()


def test_a_pad_is_active_high_and_a_button_is_pulled_up(pins, start):
    _, heard = start(stroke_seconds=10)
    assert (pins.pin(17).pull, pins.pin(27).pull) == ("down", "up")
    pins.pin(17).drive_high()
    pins.pin(17).drive_low()
    assert heard() == "touched"
    pins.pin(27).drive_low()
    assert heard() == "wake_word"
    pins.pin(27).drive_high()
    assert heard() == "speech_end"


def test_pins_and_kinds_are_settings(pins, start):
    _, heard = start(touch_pin=5, touch_kind="button", talk_pin=False, stroke_seconds=0.1)
    pins.pin(5).drive_low()
    assert heard() == "stroked"
    Button(27).close()


def test_a_busy_pin_is_named_and_the_body_can_be_opened_later(pins):
    body = Gpio(GpioSettings())
    with Button(27), pytest.raises(MochifaceError, match="Pin 27 cannot be used"):
        body.open(print)
    body.close()
    body.open(print)
    body.close()
    Button(17).close()
