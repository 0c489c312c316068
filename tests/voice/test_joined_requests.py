"""Two or more requests in one breath."""

import pytest

from mochiface.skills.joined_requests import splits_of
from mochiface.skills.timers.service import Timers
from tests.driving import until

NO_MODEL = {"llm.url": None, "llm.model": "none"}


@pytest.fixture
def plain(start, write):
    write("modes/plain/mode.json", {"name": "plain"})

    def plain(settings=NO_MODEL):
        rig = start(settings, mode="plain")
        until(lambda: rig.runtime.snapshot().time)
        return rig

    return plain


def reply(rig, text):
    return " ".join(each.text for each in rig.brain.answer(text))


def labels(rig):
    return [each.label for each in rig.brain.skills.context.service(Timers).entries()]


def test_where_a_request_ends(plain):
    rig = plain()
    wanted = {
        "Set a timer for an hour and a half and turn it up": ("timer", "turn it up"),
        "What time is it? And what's the date?": ("time", "what's the date?"),
        "Flip a coin, roll a die and dance": ("chance_coin", "roll a die and dance"),
        "Play some music, then could you flip a coin": ("unable", "could you flip a coin"),
        "Good night, and wake me at 7": ("alarm", "Good night"),
        "Dance and tell me a joke": ("perform", "tell me a joke"),
        "Tell me a joke and set a timer for 2 minutes": ("timer", "Tell me a joke"),
        "Cancel my alarm and set one for 8": ("alarm_cancel", "set an alarm for 8"),
        "Timer for 2 minutes and another for 9 minutes": ("timer", "Timer for 9 minutes"),
        "Remind me at 6 to call mum and wake me at 7": ("reminder", "wake me at 7"),
        "What's the weather in Oslo and is it cold": ("weather", ""),
        "What is song and dance": None,
        "Dance and go to sleep": ("perform", ""),
        "Stop and flip a coin": ("chance_coin", ""),
        "Wake me at 7 on Monday and Friday": ("alarm", ""),
        "Set a timer for 5 minutes called stir and turn": ("timer", ""),
        "Remind me at 6 to go home and set the table": ("reminder", ""),
        "Remember that I sing and dance": ("memory", ""),
        "Choose between sleep and dance": ("chance_pick", ""),
    }
    found = {text: rig.brain.understand(text) for text in wanted}
    assert {text: each and (each.skill, each.then) for text, each in found.items()} == wanted
    assert labels(rig) == []


@pytest.mark.parametrize("addition", ["tell me when it is done", "start it", "make sure I hear it"])
def test_words_that_add_to_a_request_are_not_a_second(addition):
    assert splits_of(f"Set a timer for ten minutes and {addition}") == []


def test_each_is_done_and_answered_in_order(plain):
    rig = plain()
    answer = rig.ask("Set an egg timer for 5 minutes, a rice timer for 9 minutes and what is 6 x 7")
    assert labels(rig) == ["egg", "rice"]
    assert answer.reply.index("egg") < answer.reply.index("rice") < answer.reply.index("42")


def test_the_second_is_understood_after_the_first_is_done(plain):
    rig = plain()
    reply(rig, "Set an egg timer for 5 minutes")
    reply(rig, "Set a rice timer for 9 minutes and then cancel it")
    assert labels(rig) == ["egg"]


def test_the_second_waits_for_the_answer_to_a_question_about_the_first(plain):
    rig = plain()
    assert reply(rig, "Set a timer and what is 6 times 7") == "For how long?"
    assert reply(rig, "Three minutes").endswith("6 times 7 is 42.")
    assert len(labels(rig)) == 1


def test_a_users_text_keeps_its_and(plain):
    rig, notes = plain(), []

    @rig.robot.skill(examples=["jot {line}"])
    def jot(line: str):
        notes.append(line)

    reply(rig, "jot sing and dance")
    assert notes == ["sing and dance"]


def test_the_model_gets_only_the_rest_and_may_not_claim_to_have_done_it(plain, llm):
    rig = plain({})
    llm.replies = [["I have watered the fern."]]
    said = reply(rig, "What is 6 times 7, and is the fern thirsty?")
    assert llm.requests[0]["messages"][-1]["content"] == "is the fern thirsty?"
    assert said.startswith("6 times 7 is 42. I cannot do that.")
