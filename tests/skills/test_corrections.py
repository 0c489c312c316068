"""People change their minds in mid-sentence, and it is the last thing said that counts."""

import pytest


@pytest.mark.parametrize(
    ("said", "meant"),
    [
        ("set a timer for ten minutes no wait fifteen", "set a timer for fifteen minutes"),
        ("Set a timer for 1 hour 30 minutes. Sorry, 2 hours.", "set a timer for 2 hours"),
        ("set a timer for fifteen, no wait, fifty minutes", "set a timer for fifty minutes"),
        ("wake me at 6 pm, I mean 6:30", "wake me at 6:30 pm"),
        ("wake me at 9 on Monday, no, tomorrow", "wake me at 9 tomorrow"),
        ("wake me at 9 on Monday, no, Tuesday, no, at 10", "wake me at 10 on Tuesday"),
        ("volume to 80%, no, 40", "volume to 40%"),
        ("be a cat, no, be hal", "be hal"),
        ("remind me at 5 to give Jo 2 pills, no, at 6", "remind me at 6 to give Jo 2 pills"),
        ("remember that my code is 1234, no, 1243", "remember that my code is 1243"),
        ("set a timer for five minutes, actually never mind", "never mind"),
        ("mute... no, forget it", "never mind"),
        ("sorry, what time is it", "what time is it"),
    ],
)
def test_a_corrected_request_is_the_same_as_a_clean_one(rig, said, meant):
    assert rig.understand(meant)
    assert rig.understand(said) == rig.understand(meant)


@pytest.mark.parametrize("words", ["tell Sam, sorry, I am late", "take two pills, no, three"])
def test_a_reminder_keeps_words_that_are_no_clear_correction(rig, words):
    assert rig.understand(f"remind me at five to {words}").arguments["text"] == words


def test_chat_is_left_to_the_model_whatever_it_ends_with(rig):
    assert rig.understand("I have two cats, no, three") is None
    assert rig.understand("it is a long story, never mind") is None


def test_it_stops_dancing_when_told_to(rig):
    assert rig.ask("stop dancing").afterwards == ("cancel", {})
