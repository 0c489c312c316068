import re
from random import Random

import pytest


@pytest.fixture
def rig(start):
    return start(before_start=lambda context: setattr(context, "random", Random(1)))


def outcomes(rig, said, times=60):
    request = rig.understand(said)
    return {rig.wait_for(rig.skills.run(request)).note for _ in range(times)}


def test_every_outcome_comes_up_and_no_other(rig):
    assert outcomes(rig, "Flip a coin.") == {"Heads", "Tails"}
    assert outcomes(rig, "roll a die") == set("123456")
    assert outcomes(rig, "roll a four-sided dice") == set("1234")
    assert outcomes(rig, "pick a number between minus one and two") == {"-1", "0", "1", "2"}
    assert outcomes(rig, "random number from 3 to 1") == set("123")
    assert outcomes(rig, "give me a number under 3") == set("12")
    assert outcomes(rig, "Pick one: fish and chips, pizza or Thai curry") == {
        "fish and chips",
        "pizza",
        "Thai curry",
    }


@pytest.mark.parametrize(
    ("said", "count", "bonus"),
    [("roll two dice", 2, 0), ("3d6+2", 3, 2), ("roll a d8 twice", 2, 0)],
)
def test_the_total_is_that_of_the_dice(rig, said, count, bonus):
    *numbers, total = map(int, re.findall(r"\d+", rig.ask(said).text))
    assert (len(numbers), total) == (count + bool(bonus), sum(numbers[:count]) + bonus)


def test_many_coins_are_counted(rig):
    assert sum(map(int, re.findall(r"\d+", rig.ask("flip a coin fifty times").text))) == 50


def test_what_cannot_be_thrown_is_refused(rig):
    assert "1 to 100" in rig.ask("roll a million dice").text
    assert "1 to 100" in rig.call("chance_coin", count=0).text
    assert "sides" in rig.ask("roll a d0").text
    assert "beyond" in rig.call("chance_number", high=10**100).text


def test_the_choices_are_asked_for(rig):
    assert rig.ask("pick something").is_question
    assert rig.ask("Ann, Bo and Cy").note in ("Ann", "Bo", "Cy")
