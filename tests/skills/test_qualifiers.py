"""A request with a condition or a time is never done as though it had none."""

import pytest

LATER = "I cannot save that for later. Ask me when it is time, or ask for a reminder."
CONDITION = "I cannot check a condition, so I have not done that."
LEFT_OUT = "I cannot check a condition, so I left that part out."
SPAN = "I cannot change it back by myself, so tell me when."


@pytest.mark.parametrize(
    ("text", "answer"),
    [
        ("turn the volume down in ten minutes", LATER),
        ("Mochi, mute at 7 pm please", LATER),
        ("every morning turn the volume up", LATER),
        ("go to sleep at ten", LATER),
        ("go to bed at half past ten", LATER),
        ("be a cat tomorrow", LATER),
        ("In half an hour, be a cat and turn it down.", LATER),
        ("If I say banana, mute and go to sleep.", CONDITION),
        ("When the timer ends, be a cat.", CONDITION),
        ("when the timer ends be a cat", CONDITION),
        ("If it rains, wake me at six.", CONDITION),
        ("Mochi, if it rains, be a cat.", CONDITION),
        ("go to sleep when I leave", CONDITION),
        ("turn it up unless the baby is asleep", CONDITION),
        ("cancel my alarm if it snows", CONDITION),
    ],
)
def test_what_cannot_wait_or_be_checked_is_declined_whole(rig, text, answer):
    assert not rig.understand(text).then
    result = rig.ask(text)
    assert (result.text, result.afterwards) == (answer, None)


def test_a_change_for_a_while_is_made_and_said_to_last(rig):
    assert rig.ask("turn it down for ten minutes").text == f"Volume 35 percent. {SPAN}"


def test_sleep_for_a_while_is_said_not_to_end_by_itself(rig):
    result = rig.ask("go to sleep for an hour")
    assert result.text == "Good night. I cannot wake myself on time, so call me when you want me."
    assert result.afterwards == ("sleep", {})


@pytest.mark.parametrize(
    "text",
    ["be quiet for a second", "hush for a minute", "stay quiet", "hush, I'm busy for an hour"],
)
def test_a_moment_of_silence_is_a_stop(rig, text):
    assert rig.understand(text).skill == "stop"


def test_a_timer_is_set_without_the_condition_that_follows_it(rig):
    answer = rig.ask("set a timer for five minutes unless I already have one").text
    assert "5 minutes" in answer
    assert answer.endswith(LEFT_OUT)


def test_the_caveat_waits_for_the_answer_to_a_question(rig):
    assert rig.ask("set a timer if I need one").text == "For how long?"
    assert rig.ask("two minutes").text.endswith(LEFT_OUT)


@pytest.mark.parametrize(
    ("text", "skill", "arguments"),
    [
        ("set the volume at 5", "volume", {"percent": 50}),
        ("turn it down if you don't mind", "volume", {"change": -15}),
        ("dance for ten seconds", "perform", {"name": "dance"}),
        ("cancel my alarm if I have one", "alarm_cancel", {}),
        ("remind me to mute in five minutes", "reminder", {"text": "mute", "in_seconds": 300}),
        ("remember that I sneeze if it is sunny", "memory", {"text": "I sneeze if it is sunny"}),
        ("Good night, wake me at 7 am.", "alarm", {"time": "07:00"}),
    ],
)
def test_words_that_only_look_like_one_change_nothing(rig, text, skill, arguments):
    request = rig.understand(text)
    assert (request.skill, request.arguments, request.caveat) == (skill, arguments, "")


def test_a_condition_after_another_request_is_judged_by_itself(rig):
    request = rig.understand("flip a coin and if it's heads, set a timer for two minutes")
    assert (request.skill, request.arguments) == ("chance_coin", {})
    assert rig.ask(request.then).text == CONDITION


def test_a_capable_model_gets_the_condition_but_not_the_wait(rig):
    rig.skills.has_capable_model = True
    assert rig.understand("If it rains, wake me at six.") is None
    assert rig.ask("mute in ten minutes").text == LATER


def test_a_users_skill_is_held_back_unless_it_takes_such_words(rig):
    done = []

    def lamp(on: bool):
        done.append(on)

    def heater(minutes: int):
        done.append(minutes)

    rig.skills.add(lamp, ["turn on the lamp"])
    rig.skills.add(heater, ["start the heater in 5 minutes"])
    assert rig.ask("turn on the lamp in ten minutes").text == LATER
    assert rig.ask("turn on the lamp if it is dark").text == CONDITION
    assert done == []
    assert rig.ask("turn on the lamp for an hour").text == f"Done. {SPAN}"
    assert rig.ask("start the heater in ten minutes").text == "Done."
    assert done == [True, 10]
