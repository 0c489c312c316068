"""A request to end something has nearly the meaning of a request for it, and must not do it."""

import pytest

from mochiface.skills.matcher import Matcher
from mochiface.skills.meaning import Meaning


def by_meaning(rig, text, skill):
    """What is done if the embedding model is sure that `skill` is meant."""
    return Matcher(text, rig.context).by_meaning(Meaning(chances={skill: 1}))


@pytest.mark.parametrize(
    ("text", "mode"),
    [
        ("Stop being a cat.", "mochi"),
        ("exit cat mode", "mochi"),
        ("turn cat mode off", "mochi"),
        ("I'm tired of cat mode", "mochi"),
        ("leave this mode", "mochi"),
        ("switch from cat to hal", "hal"),
        ("turn off hal mode", "cat"),
    ],
)
def test_only_the_present_mode_is_left(start, text, mode):
    rig = start("cat")
    assert mode in rig.ask(text).text.lower()
    assert rig.runtime.snapshot().mode.name == mode


@pytest.mark.parametrize(
    "text", ["turn off mute", "mute off", "cancel mute", "disable silent mode"]
)
def test_ending_mute_brings_the_sound_back(rig, text):
    rig.ask("mute")
    rig.ask(text)
    assert not rig.setting("mute")


def test_a_name_that_is_only_checked_is_not_changed(rig):
    assert rig.understand("You're called Mochi, right?").skill == "about"


def test_told_to_stop_sleeping_it_stays_awake(rig):
    assert rig.understand("stop sleeping").skill == "sleep_wake"


@pytest.mark.parametrize(
    ("skill", "meant", "opposite"),
    [
        ("mode", "cat mode would be nice", "what is cat mode like"),
        ("mode", "give me cat mode", "delete cat mode"),
        ("mode", "get into hal mode", "get out of hal mode"),
        ("mode", "I fancy you being hal", "I've had enough of being hal"),
        ("volume_mute", "I want mute", "I want to turn off mute"),
        ("sleep", "start sleeping for a bit", "quit sleeping for a bit"),
        ("volume_mute", "leave the sound off", "leave the sound on"),
        ("volume_unmute", "start the sound", "stop the sound"),
        ("volume", "it is not loud enough", "it is loud enough"),
        ("volume", "make the volume high", "is the volume high"),
    ],
)
def test_a_sure_meaning_does_not_overrule_the_words(rig, skill, meant, opposite):
    assert by_meaning(rig, meant, skill).skill == skill
    assert by_meaning(rig, opposite, skill) is None


@pytest.mark.parametrize(
    ("text", "arguments"),
    [
        ("as loud as you can", {"percent": 100}),
        ("speak as quietly as possible", {"percent": 10}),
        ("go back to how loud you were", {}),
    ],
)
def test_a_volume_that_is_compared_is_no_step_up_or_down(rig, text, arguments):
    assert by_meaning(rig, text, "volume").arguments == arguments
