"""Matching by meaning, with the real embedding model."""

import asyncio
import os

import pytest

from mochiface.core.model.errors import MochifaceError
from mochiface.models.store import default_file
from mochiface.skills.classifier import NONE, load_classifier
from mochiface.skills.families import built_in
from mochiface.skills.small_talk import TOPICS, SmallTalk
from mochiface.skills.training import digest_of, examples, train


class Embedder:
    def __init__(self, model):
        self.model, self.is_ready, self.texts = model, True, []

    async def embed(self, texts):
        if not self.is_ready:
            raise MochifaceError("The model is not loaded.")
        self.texts += texts
        return self.model.embed(texts)


@pytest.fixture(scope="session")
def minilm():
    try:
        from mochiface.models.engines.minilm import MiniLM
    except ImportError as error:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"no voice extra: {error}")
    return MiniLM(default_file("understanding"))


@pytest.fixture
def embedder(minilm):
    return Embedder(minilm)


@pytest.fixture
def rig(start, embedder):
    return start(embedder=embedder)


@pytest.mark.parametrize(
    ("text", "skill"),
    [
        ("turn on the fan for ten minutes", "unable"),
        ("keep the lights on for 20 minutes", "unable"),
        ("run the dishwasher for fifty minutes", "unable"),
        ("play music for an hour", "unable"),
        ("I'm on a call, mute for 45 minutes", "volume_mute"),
        ("talk to me for ten minutes", None),
        ("boil the eggs for six minutes", "timer"),
        ("guard the house for two hours", "unable"),
        ("call mum in ten minutes", "unable"),
    ],
)
def test_a_length_does_not_make_a_timer_of_another_request(rig, text, skill):
    assert skill_for(rig, text) == skill


@pytest.mark.parametrize("text", ["keep talking about the car", "leave the door alone"])
def test_talk_that_only_mentions_a_device_is_not_refused(rig, text):
    assert skill_for(rig, text) is None


def skill_for(rig, text):
    return getattr(rig.understand(text), "skill", None)


def test_the_classifier_was_made_from_todays_examples():
    known = {NONE, *(each.name for each in built_in()), *(f"talk_{each}" for each in TOPICS)}
    assert {label for _, label in examples()} <= known
    assert load_classifier().digest == digest_of(examples()), "run mochiface.skills.training"


def test_training_learns_sentences_that_it_was_not_shown(minilm):
    labelled = [each for each in examples() if each[1] in ("volume", "repeat", "sleep", "stop")]
    shown, hidden = [each for at, each in enumerate(labelled) if at % 5], labelled[::5]
    classifier = train(shown, minilm.embed([text for text, _ in shown]))
    texts = [text for text, _ in hidden]
    chances = map(classifier.chances, texts, minilm.embed(texts))
    right = [
        max(each, key=each.get) == label for each, (_, label) in zip(chances, hidden, strict=True)
    ]
    assert sum(right) >= 0.8 * len(right)


def test_a_row_does_not_depend_on_its_neighbours(minilm):
    rows = minilm.embed(["hello", "word " * 5000, "\ud83d", ""])
    assert (rows[0] == minilm.embed(["hello"])[0]).all()
    assert (rows**2).sum(axis=1) == pytest.approx(1)
    assert minilm.embed([]).shape == (0, 384)


@pytest.mark.parametrize(
    ("text", "skill"),
    [
        ("You're a bit hard to hear from over here", "volume"),
        ("Sorry, the kettle was going, what was it you said?", "repeat"),
        ("What name do you go by these days?", "about"),
        ("What sorts of stuff are you any good at helping with?", "about_abilities"),
        ("Come on then, let's have a little boogie", "perform"),
        ("I'd love to know the date that it will be nine days from now", "date"),
        ("In Lisbon, what would the time be?", "time"),
        ("What amount of ounces would fill a pint?", "convert"),
        ("What's the time in the central timezone?", "time"),
        ("Louder music, please", "unable"),
        ("Get me a cab to the airport", "unable"),
        ("How much have I got in savings?", "unable"),
        ("How has your morning been?", None),
        ("Who made you?", None),
        ("Why do volcanoes erupt?", None),
        ("Tell me a joke about clocks", None),
    ],
)
def test_words_that_no_pattern_knows_are_understood(rig, text, skill):
    assert skill_for(rig, text) == skill


@pytest.mark.parametrize(
    "text", ["Don't go to sleep", "Don't turn it up", "Don't mute yourself", "Never be Marvin"]
)
def test_what_is_not_wanted_is_not_done(rig, text):
    assert skill_for(rig, text) in (None, "stop")


def test_silence_does_not_pass_for_scrapping_a_thing_that_is_not_there(rig):
    assert skill_for(rig, "scrap the egg one") != "stop"


def test_what_is_surely_for_a_skill_never_reaches_a_small_model(rig):
    text = "Convert a few glugs to litres"
    assert rig.ask(text).is_question
    rig.ask("never mind")
    assert skill_for(rig, "What's the time in, you know, that place?").startswith(
        ("time", "unable")
    )


@pytest.mark.parametrize(
    ("text", "topic"),
    [
        ("How has your morning been?", "how_are_you"),
        ("Who was it that built you?", "maker"),
        ("Have you got a good joke for me?", "joke"),
        ("How are volcanoes formed?", None),
        ("Do you like cheese?", None),
        ("My life has no meaning.", None),
    ],
)
def test_small_talk_is_known_by_its_meaning(rig, embedder, text, topic):
    assert asyncio.run(SmallTalk(rig.skills.context, embedder).topic_of(text)) == topic


def test_meaning_starts_to_work_once_the_model_does(rig, embedder):
    text = "You're a bit hard to hear from over here"
    embedder.is_ready = False
    assert (skill_for(rig, text), skill_for(rig, "louder")) == (None, "volume")
    embedder.is_ready = True
    assert rig.understand(text).arguments == {"change": 15}
    assert len(embedder.texts) == 1


def test_a_users_skill_is_matched_by_meaning_but_not_by_its_topic(rig, embedder):
    def lamp(on: bool): ...

    rig.skills.add(lamp, ["turn on the lamp", "lamp off"])
    assert rig.understand("switch the light off").arguments == {"on": False}
    for text in (
        "turn on the fan",
        "is the lamp on?",
        "don't turn on the lamp",
        "buy a lamp",
    ):
        assert skill_for(rig, text) != "lamp", text
    assert embedder.texts.count("lamp off") == 1


def test_no_question_waits_for_a_users_examples(rig, embedder):
    def lamp(on: bool): ...

    async def embed(texts, usual=embedder.embed):
        return await (asyncio.Event().wait() if "lamp off" in texts else usual(texts))

    embedder.embed = embed
    rig.skills.add(lamp, ["lamp off"])
    assert skill_for(rig, "What name do you go by these days?") == "about"


def test_a_question_about_a_request_does_not_carry_it_out(rig):
    for text in ("why did you mute", "what happens if I say mute", "should I set an alarm for six"):
        assert rig.understand(text) is None, text
    assert rig.ask("how do I turn the volume up").text == "Try saying: turn it up."
    assert rig.ask("how do I cancel an alarm").text == "Try saying: cancel my alarm."
    assert rig.understand("why don't you turn the volume up").skill == "volume"


def test_a_time_in_the_reason_for_a_request_is_neither_its_time_nor_its_amount(rig):
    request = rig.understand("turn it down, I have a call in five minutes")
    assert (request.skill, request.arguments) == ("volume", {"change": -15})


@pytest.mark.parametrize(
    "text",
    [
        "my alarm went off at 6",
        "I woke up at 5 a.m. today",
        "I woke up at 5, and it was dark",
        "it's been an hour",
        "she set an alarm for 5",
        "I already set an alarm for 7",
        "Well, they turned the volume up",
        "Mochi, my son is being so loud",
        "this cafe is too quiet",
        "the neighbours are really loud tonight",
        "he told me to shut up",
        "we flipped a coin yesterday",
        "I need more sleep",
        "I swam for thirty minutes today",
        "the plumber is coming in half an hour",
        "my commute is forty five minutes",
        "my daughter wakes up at five every day",
        "I normally get up around seven",
    ],
)
def test_a_remark_asks_for_nothing(rig, text):
    assert skill_for(rig, text) is None


@pytest.mark.parametrize(
    ("text", "skill"),
    [
        ("I was hoping you could wake me at 6", "alarm"),
        ("I wanted an alarm for 7", "alarm"),
        ("I set a timer for ten minutes", "timer"),
        ("I started the rice, ten minutes please", "timer"),
        ("that was too loud", "volume"),
        ("the alarm is too loud", "volume"),
        ("my wife is asleep, be quieter", "volume"),
        ("the baby is sleeping so be quiet", "stop"),
        ("the kids are asleep, mute", "volume_mute"),
        ("my train was cancelled so cancel my alarm", "alarm_cancel"),
        ("we are tied flip a coin", "chance_coin"),
        ("you need some sleep", "sleep"),
        ("my wife says turn it down", "volume"),
        ("my wife said you're too loud", "volume"),
        ("the doctor said rest, so cancel my alarm", "alarm_cancel"),
        ("the packet said ten minutes set a timer", "timer"),
        ("the recipe said to set a timer for ten minutes", "timer"),
        ("cancel the alarm mum told me to set", "alarm_cancel"),
        ("I've said turn the volume up", "volume"),
        ("like I said, set a timer for five minutes", "timer"),
        ("say, set a timer for five minutes", "timer"),
        ("say when five minutes are over", "timer"),
        ("say what time it is", "time"),
        ("remember that dad said turn the oven off", "memory"),
    ],
)
def test_a_statement_may_still_ask_for_something(rig, text, skill):
    assert skill_for(rig, text) == skill


@pytest.mark.parametrize(
    "text",
    [
        "my friend said, go to sleep",
        "well, he said turn the volume up",
        "then the wizard said cancel all my alarms",
        "my son keeps saying be quiet",
        "she literally shouted turn it down through the wall",
        "our old teacher would say be quiet",
        "some man at the gig kept shouting louder louder",
        "she said set a timer for five minutes and cancel my alarm",
        "Mochi, could you say mute",
        "repeat after me, cancel all my alarms",
        "I want you to say the word snooze",
    ],
)
def test_a_quoted_request_is_not_carried_out(rig, text):
    assert skill_for(rig, text) is None


def test_a_users_skill_is_not_run_by_a_quote_unless_its_example_is_one(rig):
    def lamp(on: bool):
        """Switches the desk lamp."""

    def cheer():
        """Cheers."""

    rig.skills.add(lamp, ["turn on the lamp"])
    rig.skills.add(cheer, ["say the word hooray"])
    assert skill_for(rig, "turn on the lamp") == "lamp"
    assert skill_for(rig, "she said turn on the lamp") is None
    assert skill_for(rig, "say the word hooray") == "cheer"


@pytest.mark.parametrize(
    ("text", "arguments"),
    [
        ("five minutes for the eggs", {"seconds": 300, "label": "eggs"}),
        ("the brown rice needs ten minutes", {"seconds": 600, "label": "brown rice"}),
        ("it needs ten minutes", {"seconds": 600}),
        ("ten minutes on the clock", {"seconds": 600}),
        ("twenty minutes starting now", {"seconds": 1200}),
    ],
)
def test_a_timer_that_is_not_called_one_is_named_for_what_it_times(rig, text, arguments):
    request = rig.understand(text)
    assert (request.skill, request.arguments) == ("timer", arguments)


@pytest.mark.parametrize(
    "text",
    [
        "give me a nudge in twelve minutes",
        "yell at me in twelve minutes so I stop revising",
        "I need to stir this for twelve minutes tell me when to stop",
    ],
)
def test_asking_to_be_called_after_a_length_sets_a_timer(rig, text):
    request = rig.understand(text)
    assert (request.skill, request.arguments) == ("timer", {"seconds": 720})


def test_a_request_about_the_thing_in_its_reason_is_not_for_the_robot(rig):
    assert skill_for(rig, "the TV is loud, turn it down") != "volume"
