import re

import pytest

from mochiface.brain.commands import find_command
from mochiface.brain.host import Situation
from mochiface.brain.persona import KEEPS_SECONDS, MOST_CHARACTERS, MOST_EXCHANGES, Memory
from mochiface.core.model.settings import default_settings
from tests.driving import until


@pytest.fixture
def find(packs):
    modes = packs.library.modes
    usual = {"state": "idle", "mode": modes["mochi"], "modes": modes, "expression": str}
    return lambda text: find_command(text, Situation(**usual, settings=default_settings()))


@pytest.mark.parametrize(
    ("text", "event", "fields"),
    [
        ("Switch to cat mode.", "mode", {"name": "cat"}),
        ("Hey Mochi, could you be Wally please?", "mode", {"name": "wall-e"}),
        ("become Johnny Five", "mode", {"name": "johnny5"}),
        ("Canine mode!", "mode", {"name": "k9"}),
        ("switch to mochi", "mode", {"name": "mochi"}),
        ("Change the mode to GLaDOS", "mode", {"name": "glados"}),
        ("switch to banana mode", None, {}),
        ("Stop, stop!", "cancel", {}),
        ("Never mind.", "cancel", {}),
        ("mute", "settings", {"mute": True}),
        ("Unmute yourself", "settings", {"mute": False}),
        ("Turn it up", "settings", {"volume": 0.65, "mute": False}),
        ("a bit quieter please", "settings", {"volume": 0.35, "mute": False}),
        ("Set the volume to 30%.", "settings", {"volume": 0.3, "mute": False}),
        ("volume seven", "settings", {"volume": 0.7, "mute": False}),
        ("volume 5 percent", "settings", {"volume": 0.05, "mute": False}),
        ("volume 900", "settings", {"volume": 1, "mute": False}),
        ("Go to sleep.", "sleep", {}),
        ("What’s the time?", None, {}),
        ("What's the weather like today?", None, {}),
        ("Um, Vector, stop speaking.", "cancel", {}),
        ("No, forget it", "cancel", {}),
        ("Unnute.", "settings", {"mute": False}),
        ("Mute the volume", "settings", {"mute": True}),
        ("Turn the volume up a bit", "settings", {"volume": 0.65, "mute": False}),
        ("You're too loud!", "settings", {"volume": 0.35, "mute": False}),
        ("set volume to twenty five per cent", "settings", {"volume": 0.25, "mute": False}),
        ("Turn it up to 8", "settings", {"volume": 0.8, "mute": False}),
        ("Max volume", "settings", {"volume": 1, "mute": False}),
        ("Set the volume to deafening", None, {}),
        ("Time for bed", "sleep", {}),
        ("Go to sleep mode", "sleep", {}),
        ("I want you to act like a cat", "mode", {"name": "cat"}),
        ("Be Vector, please", "mode", {"name": "vector"}),
        ("Switch to Mochi, Vector", "mode", {"name": "mochi"}),
        ("Switch to Hell Mode.", "mode", {"name": "hal"}),
        ("Switch to Warly Mode.", "mode", {"name": "wall-e"}),
        ("Switch to G-Lud.OS mode.", "mode", {"name": "glados"}),
        ("be HAL 9000", "mode", {"name": "hal"}),
        ("switch to normal mode", "mode", {"name": "mochi"}),
    ],
)
def test_commands_are_understood(find, text, event, fields):
    command = find(text)
    assert (command.event, command.fields) == (event, fields)


@pytest.mark.parametrize(
    "text",
    [
        "What time is it in Tokyo?",
        "Why do buses stop?",
        "What is the volume of a sphere?",
        "How do cats go to sleep?",
        "Be honest",
        "What is dark mode",
        "volume ²",
        "Be glad",
        "Be normal",
        "Put it down",
        "What is temperature?",
        "What day is Christmas?",
        "What can you do with an egg?",
        "Will it rain on Mars?",
        "Talk like a pirate",
        "?",
    ],
)
def test_a_question_that_only_mentions_one_goes_to_the_model(find, text):
    assert find(text) is None


def test_commands_are_carried_out_with_no_language_model(start, llm):
    rig = start({"llm.url": None, "llm.model": "none", "units": "fahrenheit", "clock_hours": 12})
    assert "no weather report" in rig.ask("What is the weather?").reply
    rig.robot.send("weather", temperature_c=-20, code=73)
    assert rig.ask("What is the weather?").reply == "It is minus 4 degrees and snowing."
    rig.robot.send("clock", time="15:04")
    assert rig.ask("What time is it?").reply == "It is 3:04 PM."
    assert rig.ask("Switch to marvin mode").reply == "Now I am marvin."
    assert rig.robot.mode == "marvin"
    stopped = rig.ask("Stop")
    assert (stopped.reply, stopped.problem) == ("", None)
    rig.ask("Go to sleep")
    until(lambda: "asleep" in rig.names("ambient"))
    assert llm.requests == []


def test_what_a_model_would_make_up_is_answered_in_code(start, llm):
    rig = start({"mute": True}, mode="hal")
    rig.robot.send("weather", temperature_c=4, code=0)
    rig.robot.send("clock", time="15:04")

    def reply(question):
        return " ".join(sentence.text for sentence in rig.brain.answer(question))

    assert re.fullmatch(r"It is \w+day, \w+ \d+, \d{4}\.", reply("What day is it, Hal?"))
    assert reply("Is it going to rain?") == "I have no forecast. It is 4 degrees and clear."
    assert reply("What mode are you in?") == "I am in hal mode."
    assert "cat, glados, hal" in reply("Which modes do you have?")
    assert "switch modes" in reply("What can you do?")
    assert reply("What's the volume?") == "Volume 50 percent."
    assert llm.requests == []


def test_unmuting_at_no_volume_makes_it_heard(start):
    rig = start({"volume": 0})
    rig.ask("Unmute")
    assert rig.runtime.character.context.settings["volume"] == 0.5


def test_mute_takes_effect_before_its_own_reply(start, wyoming):
    rig = start()
    rig.ask("Mute")
    assert (rig.captions, wyoming.said) == (["Muted."], [])
    rig.ask("Unmute")
    assert wyoming.said == ["I can speak again."]


def test_memory_is_bounded_in_length_and_in_time():
    now = [0]
    memory = Memory(lambda: now[0])
    for number in range(20):
        memory.add(f"q{number}", "a")
    assert [m["content"] for m in memory.messages()[::2]] == [
        f"q{number}" for number in range(20 - MOST_EXCHANGES, 20)
    ]
    memory.add("q" * 4000, "a" * 4000)
    assert 0 < sum(len(m["content"]) for m in memory.messages()) <= MOST_CHARACTERS
    now[0] = KEEPS_SECONDS + 1
    assert memory.messages() == []
