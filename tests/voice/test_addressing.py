"""Which recognised words call the robot, however its name was spelt."""

import pytest

from mochiface.models.name_sounds import count_syllables
from mochiface.voice.addressing import (
    after_garbled_name,
    after_name,
    before_name,
    ends_in_stop,
    is_garbled_call,
    is_remark,
    may_be_stop,
)


@pytest.mark.parametrize(
    ("name", "text", "rest"),
    [
        ("Mochi", "Mochi, what time is it?", "What time is it?"),
        ("Mochi", "mochi is it raining", "Is it raining"),
        ("Mochi", "Hey Mochi.", ""),
        ("Mochi", "Mochi? Mochi!", ""),
        ("Mochi", "Machai. Tell me a joke.", "Tell me a joke."),
        ("Mochi", "Okay, Moe Chee, 5 plus 5.", "5 plus 5."),
        ("Mochi", "What time is it, Mochi?", "What time is it?"),
        ("Mochi", "Hey Mochi, I need a timer.", "I need a timer."),
        ("Luna", "Hey Luna, a joke please.", "A joke please."),
        ("Pip", "Hip what time is it?", "What time is it?"),
        ("Zoë", "Zoe, hello.", "Hello."),
        ("R2-D2", "R2D2, come here.", "Come here."),
        ("Mr. Bolt", "Mr Bolt, dance!", "Dance!"),
        ("小智", "小智, 你好", "你好"),
        ("Mochi", "Mochi is on my desk.", None),
        ("Mochi", "I bought some mochi.", None),
        ("Mochi", "Mocha, please.", None),
        ("Mochi", "Much of it was gone.", None),
        ("Mochi", "Match.", None),
        ("Pip", "Pipes freeze.", None),
        ("Pip", "Pop.", None),
        ("Juniper", "Jupiter, the planet.", None),
        ("Juniper", "A juniper bush.", None),
        ("!!", "Hello, there.", None),
        ("Mochi", "", None),
    ],
)
def test_a_call_begins_or_ends_with_the_name(name, text, rest):
    assert after_name(text, name) == rest


def test_an_r_that_many_would_not_say_does_not_hide_a_long_name():
    assert after_name("Marchy, what time is it?", "Mochi") == "What time is it?"
    assert after_name("Marks, out of ten.", "Max") is None


def test_stop_is_the_last_of_a_few_words():
    assert all(ends_in_stop(text, False) for text in ("Stop.", "My tie, stop!", "Stop, stop."))
    others = ("Don't stop.", "The bus stop.", "Stop the car.", "We went to the store.", "A star.")
    assert not any(ends_in_stop(text, True) for text in others)
    assert (ends_in_stop("Matastar.", True), ends_in_stop("Matastar.", False)) == (True, False)


def test_a_stop_that_came_out_as_other_words_is_worth_hearing_again():
    texts = (
        "Hipster.",
        "I am here to get the stuff.",
        "Give the stall.",
        "Okay.",
        "Start the car now please.",
    )
    assert [may_be_stop(text) for text in texts] == [True, True, True, False, False]
    texts = ("Pipster.", "Pip and style.", "Pipes freeze.", "Pip is on the desk.")
    assert [is_garbled_call(text, "Pip") for text in texts] == [True, True, False, False]


@pytest.mark.parametrize(
    ("text", "rest"),
    [
        ("Hey kids, tell me a joke.", "Tell me a joke."),
        ("No cheese, set a timer.", "Set a timer."),
        ("What time is it?", "What time is it?"),
        ("Much he.", ""),
        ("Mocha, please, and a bun.", None),
        ("Mochi can dance well.", None),
        ("Mochi sleeps.", None),
        ("Don't set a timer.", None),
    ],
)
def test_a_name_that_was_misheard_takes_only_its_own_place(text, rest):
    assert after_garbled_name(text, "Mochi") == rest


@pytest.mark.parametrize(
    ("text", "words", "before"),
    [
        ("Mochi, what time is it?", "What time is it?", ""),
        ("Hey Moe Chee.", "", "Hey"),
        ("Good morning, Mochi.", "", "Good morning"),
        ("Hey, what time is it?", "What time is it?", ""),
        ("What time is it, Mochi?", "What time is it?", "What time is it,"),
    ],
)
def test_the_name_is_looked_for_after_the_words_that_came_before_it(text, words, before):
    assert before_name(text, "Mochi", words) == before


def test_a_remark_is_about_the_speaker_or_the_robot():
    texts = ("I had a rotten day.", "Good morning!", "All day is bad.", "Ice is cold.")
    assert list(map(is_remark, texts)) == [True, True, False, False]


def test_a_names_syllables_are_counted_from_its_spelling():
    counts = {"Pip": 1, "Jake": 1, "Björn": 1, "Bubble": 2, "Jo-Jo": 2, "Juniper": 3, "小猫": 0}
    assert {name: count_syllables(name) for name in counts} == counts
