import threading

import pytest

from mochiface.skills.memories import MOST_FACTS, Memories

FACTS = [
    "I parked on level 3",
    "my locker code is 4512",
    "my door code is 88",
    "my dog is called Rex",
    "the Wi-Fi password is #Hunter2",
    "Sam likes green tea",
    "I'm allergic to peanuts",
]


def kept(robot):
    return [each["text"] for each in robot.context.service(Memories).listing()]


@pytest.fixture
def told(robot):
    for fact in FACTS:
        robot.say(f"Remember that {fact}, please.")
    robot.skills.last_said = "Something else."
    return robot


def test_the_name_outlasts_a_restart_and_a_mode_switch(boot):
    first = boot()
    assert first.say("What is my name?").startswith("I do not know your name.")
    first.say("Remember that my name is Priya.")
    first.close()
    assert "Priya" in boot(mode="marvin").say("Who am I?")


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("my name is john smith", "John Smith"),
        ("Call me Mary-Jane, please.", "Mary-Jane"),
        ("You can call me Zoë from now on", "Zoë"),
        ("my name is Alexa", "Alexa"),
        ("I'm called O'Neil", "O'Neil"),
    ],
)
def test_a_name_is_kept_as_it_is_written(robot, text, name):
    assert robot.say(text) == f"I will call you {name}."


def test_the_name_in_an_introduction_is_kept_only_after_a_yes(robot):
    assert robot.say("Hi, I'm Priya.") == "Hello, Priya! Shall I remember your name?"
    robot.say("No thanks.")
    assert kept(robot) == []
    robot.say("I'm Priya")
    assert robot.say("Yes please.") == "I will call you Priya."
    assert robot.understand("I'm Dave") is None


@pytest.mark.parametrize(
    "text",
    [
        "I'm tired",
        "I'm Canadian",
        "I'm OK",
        "call me a taxi",
        "call me later",
        "my name is not important",
        "I parked on level 3",
        "remember the Alamo",
        "remember when we went to Rome",
        "I forget my locker code",
        "don't forget me",
        "what is green tea",
        "forget it",
        "do you remember that",
        "I really don't remember that",
        "don't call me Bob",
    ],
)
def test_only_what_is_asked_is_kept_or_forgotten(told, text):
    request = told.understand(text)
    assert not request or not request.skill.startswith("memory")
    assert kept(told) == FACTS


@pytest.mark.parametrize(
    ("question", "fact"),
    [
        ("Where did I park?", "you parked on level 3"),
        ("what's my locker code", "your locker code is 4512"),
        ("what's my dog's name", "your dog is called Rex"),
        ("what is the wifi password", "the Wi-Fi password is #Hunter2"),
        ("what does Sam like", "Sam likes green tea"),
        ("do you remember what I am allergic to", "you're allergic to peanuts"),
    ],
)
def test_it_recalls(told, question, fact):
    assert told.say(question) == f"You told me that {fact}."


def test_it_makes_nothing_up(told):
    assert told.say("what is my favourite colour") == "I cannot find that in my memory."


def test_a_memory_that_is_not_found_is_not_said_never_to_have_been_given(told):
    assert told.say("where did I leave the car") == "I cannot find that in my memory."


def test_the_newer_of_two_comes_first(told):
    told.say("remember that I parked on level 5")
    assert told.say("where did I park") == (
        "You told me that you parked on level 5, and earlier that you parked on level 3."
    )


@pytest.mark.parametrize(
    ("turns", "gone"),
    [
        ("forget where I parked", [0]),
        ("forget what I told you about Sam", [5]),
        ("forget my code", []),
        ("forget my code|the locker one", [1]),
        ("forget my code|the first one", [2]),
        ("forget my code|both", [1, 2]),
        ("forget my bike code", []),
        ("forget about tea", []),
        ("forget about tea|yes", [5]),
        ("what does Sam like|forget that", [5]),
        ("forget everything", []),
        ("forget everything|no", []),
        ("forget everything about my dog", [3]),
        ("forget everything|yes", range(7)),
    ],
)
def test_only_what_is_meant_is_forgotten(told, turns, gone):
    for turn in turns.split("|"):
        told.say(turn)
    assert kept(told) == [fact for at, fact in enumerate(FACTS) if at not in gone]


def test_what_is_forgotten_is_really_gone(told, silent_home):
    file = silent_home / "memory/memory.json"
    (silent_home / "memory/.0123456789abcdef.part").write_bytes(file.read_bytes())
    calls = []
    told.context.service(Memories).on_forget.append(lambda: calls.append(1))
    told.skills.last_said = told.say("what is my locker code")
    assert "4512" not in told.say("forget my locker code") + told.skills.last_said
    assert not [p for p in silent_home.rglob("*") if p.is_file() and b"is 4512" in p.read_bytes()]
    assert calls == [1]


@pytest.mark.parametrize(
    ("question", "facts"),
    [
        ("Can I eat peanut butter?", ["peanuts"]),
        ("Write a poem about my dog", ["Rex"]),
        ("What should I buy for Sam?", ["green tea"]),
        ("Write a rhyme with my name", ["Priya"]),
        ("What is my zip code?", []),
        ("What is a dialling code?", []),
        ("Why do dogs bark?", []),
        ("Tell me about peanuts", []),
        ("How do I choose a good password?", []),
        ("Tell me a joke", []),
    ],
)
def test_a_language_model_is_told_only_what_bears_on_the_question(told, question, facts):
    told.say("my name is Priya")
    lines = told.wait_for(told.skills.context_for(question))
    assert len(lines) == len(facts)
    assert all(fact in line for fact, line in zip(facts, lines, strict=True))


def test_it_has_limits(robot, write):
    assert "up to 300 letters" in robot.call("memory", text="x" * 301).text
    facts = [{"id": f"{at:08x}", "text": f"fact {at}"} for at in range(MOST_FACTS)]
    write("memory/memory.json", {"format": 1, "facts": facts})
    assert robot.say("remember that I like figs").startswith("I can remember only 200 things.")
    assert len(kept(robot)) == MOST_FACTS


def test_the_same_words_are_kept_once(told):
    told.say("remember that My Door code is 88")
    assert sorted(kept(told)) == sorted(FACTS)


def test_what_another_robot_forgets_leaves_this_ones_conversation(told, start):
    other, is_cleared = start(), threading.Event()
    other.context.service(Memories).on_forget.append(is_cleared.set)
    told.say("forget my locker code")
    assert is_cleared.wait(30)


def test_a_fact_of_ones_own_is_found_by_two_words_of_its_subject(robot):
    robot.say("keep in mind that my bike lock code is 4471")
    assert "4471" in robot.say("what was the code for the bike")
    assert robot.understand("what is a code") is None


@pytest.mark.parametrize("wish", ["keep that in mind", "please write it down", "remember that"])
def test_the_wish_to_keep_a_fact_may_follow_it(robot, wish):
    assert (
        robot.say(f"My gate code is 4412, {wish}") == "I will remember that your gate code is 4412."
    )
