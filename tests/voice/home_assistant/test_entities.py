import pytest

from mochiface.bridges.home_assistant.catalog import SENSE_NAMES
from tests.driving import until


def test_the_entities_follow_the_robot(linked):
    rig, client = linked()
    assert client.states == {
        **{"mode": "mochi", "expression": "neutral", "volume": 50, "mute": False},
        **{"microphone": False, "state": "idle", "presence": False},
    }
    rig.robot.express("cool", 60)
    until(lambda: client.states["expression"] == "cool")
    rig.robot.express("cool", 0.2)
    until(lambda: client.states["expression"] == "neutral")
    rig.robot.mode = "cat"
    rig.edit({"volume": 0.3, "mute": True})
    rig.robot.send("face_seen")
    rig.robot.send("activity", state="thinking")
    wanted = {"mode": "cat", "volume": 30, "mute": True, "presence": True, "state": "thinking"}
    until(lambda: wanted.items() <= client.states.items())


def test_the_robot_follows_the_entities(linked):
    rig, client = linked(brain=False)
    for name, value in {"mode": "hal", "volume": 80, "mute": True, "expression": "loving"}.items():
        client.set(name, value)
        assert client.states[name] == value
    now = rig.runtime.snapshot()
    assert (now.mode.name, now.showing) == ("hal", "loving")
    until(lambda: (rig.runtime.settings.volume, rig.runtime.settings.mute) == (0.8, True))


def test_a_bad_value_changes_nothing_and_keeps_the_link(linked):
    _, client = linked()
    before = dict(client.states)
    for volume in (101, -5, float("nan"), float("inf")):
        client.set("volume", volume)
    client.set("mode", "nobody")
    client.set("expression", "")
    assert client.states == before


def test_each_sense_is_an_event_every_time(linked):
    rig, client = linked()
    assert {"touched", "battery_low"} <= set(client.entities["sense"].event_types)
    for name in (senses := [*SENSE_NAMES, "touched", "touched"]):
        rig.robot.send(name)
    until(lambda: [value for name, value in client.history if name == "sense"] == senses)


def test_the_microphone_closes_freely_and_opens_only_if_allowed(linked):
    rig, client = linked({"hearing.listen": True, "hearing.device": "no such microphone"})
    client.set("microphone", False)
    assert not rig.runtime.settings.hearing.listen
    client.history.clear()
    client.set("microphone", True)
    assert not rig.runtime.settings.hearing.listen
    assert client.history == [("microphone", False)]
    assert "may not" in rig.warnings
    rig.edit({"home_assistant.may_open_microphone": True})
    client.set("microphone", True)
    assert rig.runtime.settings.hearing.listen
    assert client.states["microphone"]


def test_a_new_mode_has_the_lists_read_again_once_the_talk_is_over(linked, connect, write):
    rig, client = linked()
    with rig.robot.thinking():
        write("modes/owl/mode.json", {"name": "owl"})
        rig.runtime.watcher.check()
        client.set("mute", True)
        assert client.goodbyes == []
    assert until(lambda: client.goodbyes) == [True]
    assert "owl" in connect(rig).entities["mode"].options


def test_the_actions_say_show_and_play(linked, wyoming):
    rig, client = linked()
    assert client.act("show", text="<b>Post</b>").success
    assert [note["text"] for note in rig.runtime.snapshot().notes] == ["<b>Post</b>"]
    assert client.act("hide").success
    assert rig.runtime.snapshot().notes == ()
    sound = next(iter(rig.runtime.packs.library.sounds))
    assert client.act("play", sound=sound).success
    until(lambda: sound in rig.names("sound"))
    assert client.act("say", text="Dinner.").success
    until(lambda: wyoming.said == ["Dinner."])


@pytest.mark.parametrize(
    ("action", "data", "problem"),
    [("play", {"sound": "nothing"}, "sound"), ("say", {"text": "a" * 5000}, "text")],
)
def test_an_action_that_fails_says_why(linked, action, data, problem):
    result = linked()[1].act(action, **data)
    assert not result.success
    assert problem in result.error_message
