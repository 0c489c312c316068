import pytest


@pytest.mark.parametrize(
    ("text", "level"),
    [
        ("Turn it up", 0.65),
        ("a bit quieter please", 0.35),
        ("Set the volume to 30%.", 0.3),
        ("volume seven", 0.7),
        ("volume 5 percent", 0.05),
        ("volume 900", 1),
        ("Turn the volume up a bit", 0.65),
        ("You're too loud!", 0.35),
        ("I can't hear you", 0.65),
        ("set volume to twenty five per cent", 0.25),
        ("Turn it up to 8", 0.8),
        ("Max volume", 1),
        ("Set the volume to three quarters", 0.75),
        ("Turn the volume up 10%.", 0.6),
        ("Volume down 2.", 0.3),
        ("Increase the volume to 70 percent.", 0.7),
        ("Lower the volume by 90 percent", 0.05),
    ],
)
def test_the_volume_is_set_and_said(rig, text, level):
    assert rig.ask(text).text == f"Volume {level * 100:.0f} percent."
    assert rig.setting("volume") == level


@pytest.mark.parametrize("level", ["-10", "minus ten", "deafening"])
def test_a_level_that_is_none_gets_the_range(rig, level):
    assert rig.ask(f"Set the volume to {level}.").text == "My volume goes from 0 to 100 percent."
    assert rig.setting("volume") == 0.5


def test_a_missing_level_is_asked_for(rig):
    assert rig.ask("Change the volume").is_question
    assert rig.ask("Eighty, please").text == "Volume 80 percent."
    assert rig.ask("What's the volume?").text == "My volume is 80 percent."


@pytest.mark.parametrize(
    ("off", "on"), [("mute", "Unmute yourself"), ("Mute the volume", "Unnute."), ("mute", "louder")]
)
def test_mute_takes_effect_before_its_own_reply(rig, off, on):
    assert (rig.ask(off).text, rig.setting("mute")) == ("Muted.", True)
    rig.ask(on)
    assert not rig.setting("mute")


def test_unmuting_at_no_volume_makes_it_heard(rig):
    rig.ask("volume zero")
    assert rig.setting("volume") == 0
    rig.ask("Unmute")
    assert rig.setting("volume") == 0.5
