import asyncio

import pytest

from mochiface.packs.wordings import plain_wordings
from mochiface.skills.small_talk import TOPICS, SmallTalk
from mochiface.voice.persona import recites

NO_MODEL = {"llm.url": None, "llm.model": "none"}
BY_FORM = {
    "Hello, Mochi!": "hello",
    "Hi, how are you today?": "how_are_you",
    "Good morning, how are you?": "how_are_you",
    "What are you up to?": "doing",
    "Could you tell me about yourself?": "self",
    "Thank you so much!": "thanks",
    "You're such a clever robot.": "compliment",
    "You are useless.": "insult",
    "Tell me a joke, please.": "joke",
    "I'm feeling a bit down.": "user_sad",
    "I had a rubbish day at work.": "user_sad",
    "I had a rotten day": "user_sad",
    "You alright, mate?": "how_are_you",
    "What's your job?": "job",
    "How are you made?": None,
    "Hello, who wrote Emma?": None,
    "I love you and want a recipe": None,
    "You are not stupid.": None,
    "Tell me a joke about owls.": None,
    "Another one.": None,
}


def reply(rig, text):
    return " ".join(each.text for each in rig.brain.answer(text))


def test_only_small_talk_is_taken_for_it(start):
    talk = SmallTalk(start().brain.skills.context, None)
    assert {text: asyncio.run(talk.topic_of(text)) for text in BY_FORM} == BY_FORM


def test_every_speaking_mode_has_its_own_words_for_every_topic(packs):
    specs = [entry.spec for entry in packs.entries["mode"].values()]
    own = [spec.wordings for spec in specs if spec.persona and not spec.speech]
    for topic in (*TOPICS, "pass"):
        said = [text for each in (plain_wordings(), *own) for text in each[f"talk.{topic}"]]
        assert len(set(said)) == len(said) >= 8


def test_small_talk_is_in_the_modes_words_and_is_no_skill(start, packs):
    rig = start(NO_MODEL | {"mode": "glados"})
    answer = rig.ask("How are you?")
    assert answer.reply in packs.entries["mode"]["glados"].spec.wordings["talk.how_are_you"]
    assert (answer.skill, rig.brain.understand("How are you?")) == (None, None)


def test_no_joke_comes_again_until_all_are_told(start):
    rig = start(NO_MODEL)
    jokes = [reply(rig, text) for text in ("Tell me a joke.", *["Another one!"] * 4)]
    assert sorted(jokes) == sorted(plain_wordings()["talk.joke"])


def test_a_model_server_makes_its_own_small_talk(start, llm):
    assert (reply(start(), "How are you?"), len(llm.requests)) == ("Fine.", 1)


@pytest.mark.parametrize(
    ("sentence", "is_recited"),
    [
        ("I am an extremely clever robot who has been given nothing worth doing.", True),
        ("I'm gloomy, dry, and resigned.", True),
        ("As an AI language model, I have no pets.", True),
        ("I apologize for any confusion.", True),
        ("The answer is Paris, and it will not make you happy.", False),
    ],
)
def test_reciting_the_persona_is_noticed(start, sentence, is_recited):
    assert recites(sentence, start({"mode": "marvin"}).runtime.snapshot()) == is_recited
