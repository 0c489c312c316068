"""A user's skills, with no model of any kind."""

import asyncio
import threading
from datetime import date
from enum import Enum
from typing import Annotated, Literal

import pytest
from pydantic import Field

from mochiface.core.model.errors import MochifaceError


class Speed(Enum):
    SLOW = 1
    VERY_FAST = 2


def lamp(on: bool):
    """Switches the desk lamp."""
    return f"lamp {on}"


def door(locked: bool):
    return f"door {locked}"


def brightness(level: Annotated[int, Field(ge=0, le=100)]):
    return f"brightness {level}"


def strip(colour: Literal["red", "light blue", "blue"], blinks: int = 0):
    return f"strip {colour} {blinks}"


def fan(speed: Speed):
    return f"fan {speed.name}"


def shopping(item: str):
    """Adds to the shopping list."""
    return f"item {item}"


def post(person: str, message: str):
    return f"to {person}: {message}"


def brew(cups: int, minutes: float):
    return f"brew {cups} {minutes}"


def bins():
    return "Tuesday"


EXAMPLES = {
    lamp: ["turn on the lamp", "lamp off"],
    door: ["lock the door"],
    brightness: ["set the brightness to 40"],
    strip: ["make the strip red"],
    fan: ["run the fan slow"],
    shopping: ["add milk to the shopping list"],
    post: ["tell {person} that {message}"],
    brew: ["brew 2 cups for 3 minutes"],
    bins: ["when is bin day"],
}


@pytest.fixture
def rig(start):
    rig = start()
    for function, examples in EXAMPLES.items():
        rig.skills.add(function, examples)
    return rig


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("Turn on the lamp.", "lamp True"),
        ("lamp off", "lamp False"),
        ("Lamp on!", "lamp True"),
        ("Mochi, could you switch my desk lamp off, please?", "lamp False"),
        ("turn off the lamp on the desk", "lamp False"),
        ("Unlock the door", "door False"),
        ("open the door", "door False"),
        ("lock the doors", "door True"),
        ("brightness seventy five percent", "brightness 75"),
        ("set the strip to light blue", "strip light blue 0"),
        ("strip blue, 3 blinks", "strip blue 3"),
        ("run the fan very fast", "fan VERY_FAST"),
        ("Add two tins of Bob's beans to my shopping list.", "item two tins of Bob's beans"),
        ("put eggs on the shopping list", "item eggs"),
        ("tell Ana that the lamp is on", "to Ana: the lamp is on"),
        ("brew for two and a half minutes, four cups", "brew 4 2.5"),
        ("When is the bin day?", "Tuesday"),
    ],
)
def test_arguments_are_read_by_their_types(rig, text, said):
    assert rig.ask(text).text == said


@pytest.mark.parametrize(
    "text",
    [
        "Is the lamp on?",
        "Don't turn on the lamp",
        "turn on the heater",
        "who invented the lamp",
        "remove milk from the shopping list",
        "when is boxing day",
        "off",
    ],
)
def test_other_requests_about_the_same_things_run_nothing(rig, text):
    request = rig.understand(text)
    assert request is None or request.skill not in [each.__name__ for each in EXAMPLES]


@pytest.mark.parametrize(
    ("text", "question", "answer", "said"),
    [
        ("switch the lamp", "On or off?", "off please", "lamp False"),
        ("the door", "Lock or unlock?", "unlock it", "door False"),
        ("change the brightness", "What level?", "twenty", "brightness 20"),
        ("set the strip", "Red, light blue or blue?", "Blue.", "strip blue 0"),
        ("add to the shopping list", "What item?", "Earl Grey", "item Earl Grey"),
        ("brew cups for 4 minutes", "How many cups?", "six", "brew 6 4.0"),
    ],
)
def test_a_missing_argument_is_asked_for(rig, text, question, answer, said):
    asked = rig.ask(text)
    assert (asked.text, asked.is_question) == (question, True)
    assert rig.ask(answer).text == said


def test_a_value_outside_its_limits_runs_nothing(rig):
    assert "less than or equal to 100" in rig.ask("set the brightness to 400").text


def test_an_exception_is_a_spoken_failure_that_keeps_its_secrets(rig, caplog):
    def garage():
        raise OSError("https://example.invalid/?key=hunter2")

    rig.skills.add(garage, ["open the garage"])
    assert rig.ask("open the garage").text == "Sorry, that did not work."
    assert "garage failed" in caplog.text


def test_a_skill_may_be_async_and_may_return_nothing(rig):
    async def bell():
        await asyncio.sleep(0)

    rig.skills.add(bell, "ring the bell")
    assert rig.ask("Ring the bell").text == "Done."


def test_a_skill_that_hangs_is_given_up_on(rig, monkeypatch):
    monkeypatch.setattr("mochiface.skills.skills.RUN_SECONDS", 0.01)
    released = threading.Event()

    def hang():
        released.wait()

    rig.skills.add(hang, ["hang about"])
    assert "too long" in rig.ask("hang about").text
    released.set()


def test_a_skill_takes_the_place_of_a_built_in_one_of_its_name(rig):
    def volume(level: int):
        return f"stereo {level}"

    rig.skills.add(volume, ["volume 3"])
    assert rig.ask("set the volume to 8").text == "stereo 8"
    assert rig.setting("volume") == 0.5


def _takes_a_lock(lock: threading.Thread): ...
def _takes_any(*words): ...
def _takes_a_day(day: date): ...


@pytest.mark.parametrize(
    ("function", "examples", "problem"),
    [
        (lambda: None, [], "made with def"),
        (_takes_a_lock, [], "a type that cannot be used"),
        (_takes_any, [], "words cannot be given by its name"),
        (_takes_a_day, ["book Monday"], "day cannot be read from words"),
        (shopping, ["buy {thing}"], "{thing}, which is no argument"),
        (shopping, ["{item}"], "needs some words"),
        (shopping, ["{item} and {item}"], "only once"),
        (lamp, [3], "Each example is a sentence"),
    ],
)
def test_a_declaration_that_cannot_work_is_refused_at_once(rig, function, examples, problem):
    with pytest.raises(MochifaceError, match=problem):
        rig.skills.add(function, examples)
