"""The small families, by their patterns alone."""

import pytest

from tests.driving import until
from tests.runtime.test_head import Neck


@pytest.mark.parametrize(
    ("text", "mode"),
    [
        ("Switch to cat mode.", "cat"),
        ("Hey Mochi, could you be Wally please?", "wall-e"),
        ("become Johnny Five", "johnny5"),
        ("Canine mode!", "k9"),
        ("switch to mochi", "mochi"),
        ("Change the mode to GLaDOS", "glados"),
        ("I want you to act like a cat", "cat"),
        ("Be Vector, please", "vector"),
        ("Switch to Mochi, Vector", "mochi"),
        ("Switch to Hell Mode.", "hal"),
        ("Switch to Warly Mode.", "wall-e"),
        ("Switch to G-Lud.OS mode.", "glados"),
        ("be HAL 9000", "hal"),
        ("switch to normal mode", "mochi"),
        ("Switch to the gloomy one", "marvin"),
        ("be the one that beeps", "astromech"),
        ("Be a dog", "k9"),
        ("Be yourself.", "mochi"),
        ("Back to normal.", "mochi"),
    ],
)
def test_a_mode_is_switched_to_by_its_name_as_heard(rig, text, mode):
    assert mode in rig.ask(text).text.lower()
    assert rig.runtime.snapshot().mode.name == mode


def test_modes_are_named_listed_and_asked_for(rig):
    assert rig.ask("What mode are you in?").text == "I am in plain mode."
    assert "cat, glados, hal" in rig.ask("Which modes do you have?").text
    assert rig.ask("switch to banana mode").text == "I have no mode called banana."
    assert rig.call("mode", name="banana").text == "I have no mode called banana."
    assert rig.ask("Switch to the scary one").text == "Which mode?"
    assert rig.ask("Change mode").text == "Which mode?"
    rig.ask("Marvin")
    assert rig.runtime.snapshot().mode.name == "marvin"


@pytest.mark.parametrize(
    "text", ["Stop, stop!", "Never mind.", "Um, Vector, stop speaking.", "No, forget it", "Shh"]
)
def test_stop_says_nothing(rig, text):
    assert rig.understand(text).skill == "stop"
    assert rig.ask(text).text == ""


@pytest.mark.parametrize("text", ["Go to sleep.", "Time for bed", "Go to sleep mode", "Goodnight!"])
def test_sleep_comes_after_its_words(rig, text):
    result = rig.ask(text)
    assert (result.text, result.afterwards) == ("Good night.", ("sleep", {}))


def test_the_last_words_are_repeated(rig):
    assert rig.ask("Say that again.").text == "I have not said anything yet."
    rig.skills.last_said = "Bees make {honey}."
    assert rig.ask("Pardon?").text == "Bees make {honey}."


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("I'll call you Pip.", "Pip"),
        ("your name is now pip", "Pip"),
        ("Change your name to Jarvis, please", "Jarvis"),
        ("From now on you're called R2-D2!", "R2-D2"),
        ("Can I call you Sir Zoë from now on?", "Sir Zoë"),
        ("I'm going to name you Seven", "Seven"),
    ],
)
def test_it_is_renamed_and_knows_its_name(rig, text, name):
    rig.ask(text)
    assert rig.ask("Who are you?").text == f"My name is {name}."
    assert rig.understand(f"{name}, go to sleep").skill == "sleep"


def test_a_new_name_is_asked_for_and_checked(rig):
    assert rig.ask("Change your name").is_question
    assert rig.ask("How about Biscuit?").text == "From now on, my name is Biscuit."
    assert "40 letters" in rig.call("about_rename", name="a" * 41).text
    assert rig.setting("name") == "Biscuit"


def test_abilities_come_from_the_declarations(rig):
    def desk_lamp(on: bool): ...

    assert "desk lamp" not in rig.ask("What can you do?").text
    rig.skills.add(desk_lamp, ["lamp on"])
    text = rig.ask("What can you do?").text
    assert "switch modes" in text
    assert text.endswith("You have also taught me desk lamp. Try saying: lamp on.")


@pytest.mark.parametrize(
    ("text", "event", "fields"),
    [
        ("Dance.", "scene", {"name": "dance"}),
        ("Can you do a little dance for me?", "scene", {"name": "dance"}),
        ("play peek-a-boo", "scene", {"name": "peekaboo"}),
        ("Look around", "scene", {"name": "look_around"}),
        ("Give me your grumpiest look.", "express", {"name": "angry"}),
        ("Show me your saddest face.", "express", {"name": "sad"}),
        ("Make an angry face.", "express", {"name": "angry"}),
        ("Look surprised", "express", {"name": "surprised"}),
        ("Smile!", "express", {"name": "happy"}),
        ("wink at me", "express", {"name": "winking"}),
        ("Blink", "blink", {}),
        ("Look left.", "look_at", {"x": -1, "y": 0}),
        ("look up", "look_at", {"x": 0, "y": -1}),
        ("Do a trick", "scene", {}),
    ],
)
def test_it_performs_after_its_words(rig, text, event, fields):
    name, given = rig.ask(text).afterwards
    assert name == event
    assert fields.items() <= given.items()
    rig.context.send(name, **given)


def test_a_users_own_expression_is_performed_by_its_name(write, start):
    write("expressions/very_smug.json", {"name": "very_smug", "pose": {"smile": 1}})
    assert start().ask("Show me your very smug face").afterwards[1]["name"] == "very_smug"


def test_what_cannot_be_performed_is_not_claimed(rig):
    for text, words in (("Make a walrus face", "do not know"), ("Tilt your head", "no moving")):
        result = rig.ask(text)
        assert words in result.text
        assert result.afterwards is None


def test_a_gesture_reaches_a_body_that_makes_them(start):
    made = []

    class Arm:
        gesture = made.append

        def open(self, post): ...

        def close(self): ...

    rig = start(bodies=[("arm", Arm())])
    until(lambda: rig.runtime.bodies.runners[0].is_open)
    event, fields = rig.ask("Tilt your head").afterwards
    rig.context.send(event, **fields)
    until(lambda: made == ["tilt_head"])


@pytest.mark.parametrize(
    ("text", "no"),
    [
        ("Turn on the kitchen lights", "I cannot do that."),
        ("Play some jazz", "I cannot do that."),
        ("Can you do a backflip?", "I cannot do that."),
        ("Who won the game yesterday?", "I have no way to find that out."),
        ("Call my mother", "I cannot do that."),
        ("Start a stopwatch", "I cannot do that."),
        ("How's your battery?", "I have no way to find that out."),
        ("What's the news?", "I have no way to find that out."),
        ("Do I have any new emails?", "I have no way to find that out."),
    ],
)
def test_what_nothing_here_can_do_gets_a_plain_no(rig, text, no):
    assert rig.ask(text).text == f"{no} You can add it with a skill or an MCP server."


@pytest.mark.parametrize(
    "text",
    [
        "Why do buses stop?",
        "What is the volume of a sphere?",
        "How do cats go to sleep?",
        "Be honest",
        "What is dark mode",
        "volume ²",
        "Be glad",
        "Be normal",
        "Be calm",
        "Go to the dock",
        "What is a battery?",
        "Put it down",
        "What is temperature?",
        "What can you do with an egg?",
        "Will it rain on Mars?",
        "Talk like a pirate",
        "I'll call you later",
        "Your name is lovely",
        "Your name is adorable",
        "your name is ridiculous",
        "Text is hard to read",
        "Cool",
        "Let's play a game",
        "?",
        "",
    ],
)
def test_words_that_only_mention_a_skill_go_to_the_model(rig, text):
    assert rig.understand(text) is None


def test_a_head_makes_the_gestures_that_are_asked_for(start):
    rig = start(bodies=[("neck", Neck())])
    until(lambda: rig.runtime.bodies.has_head)
    wishes = {"Nod": "nod", "Shake your head": "shake", "Can you hang your head?": "droop"}
    for words, name in wishes.items():
        assert rig.ask(words).afterwards == ("gesture", {"name": name})
    assert "no moving" in rig.ask("Raise your lift").text


def test_it_says_that_it_sees_someone_only_when_it_does(rig):
    assert rig.ask("can you see me").text.startswith("I do not see anyone.")
    rig.context.send("face_seen")
    assert rig.ask("can you see me").text.startswith("I can see a face")
