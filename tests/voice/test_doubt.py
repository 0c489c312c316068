"""The embedded model's guesses. In a reply, `word:30` was given a chance of 30%."""

import pytest

from mochiface.models.openai_chat import OpenAiChat
from mochiface.models.protocols import Token
from mochiface.voice.claims import claims_an_ability
from mochiface.voice.doubt import Doubt


def is_guess(question, reply, is_checked=True):
    doubt, words = Doubt(question, is_checked, told=["I parked on level 3. I have a train."]), []
    for part in reply.split():
        word, _, percent = part.partition(":")
        words.append(word)
        (token := Token(" " + word)).probability = int(percent or 100) / 100
        doubt.add(token)
    return doubt.is_guess(" ".join(words))


@pytest.mark.parametrize(
    ("question", "reply"),
    [
        ("Who founded Leeds?", "Leeds was founded by John:12 Smith."),
        ("Do you know who founded Leeds?", "Leeds was founded by John:12 Smith."),
        ("What is the tower made of?", "The tower is made of gold.:14"),
        ("When was the bridge built?", "The bridge was built in 1871.:60"),
        ("Who won the cup in 2019?", "The cup was won by Brazil.:60"),
        ("Who built the bridge?", "The bridge was built."),
        ("Who built the bridge?", "The bridge was built by hand."),
        ("What have I got coming up?", "You have a meeting:9 with Tom.:4"),
        ("Where did I park?", "You parked by the library.:6"),
        ("When's my train?", "Your train is at 10.:12"),
        ("Do I have anything on this week?", "Yes, you have a busy week."),
        ("Did I lock the door?", "Yes, you locked it."),
        ("Is my parcel here?", "Yes, it is here."),
        ("How old is my dog?", "Your dog is 3."),
        ("What am I wearing?", "You are wearing a dress."),
        ("What did we talk about yesterday?", "We talked about robots."),
        ("Did you hear that noise?", "Yes, it was a car."),
        ("Who is behind me?", "It is a man."),
        ("leeds tower height", "I don't know, but I can tell you that cats like towers."),
        ("Is a whale a fish?", "Yes,:50 a whale is a fish."),
        ("height of the leeds tower", "It is 412:9 feet."),
        ("leeds tower opening times", "I'm sorry, but I don't have the ability to check."),
    ],
)
def test_a_guess_is_caught(question, reply):
    assert is_guess(question, reply)
    assert not is_guess(question, reply, is_checked=False)


@pytest.mark.parametrize(
    ("question", "reply"),
    [
        ("What is the capital of Peru?", "The:20 capital of Peru is:30 Lima."),
        ("Who painted Sunflowers?", "Vincent:35 van Gogh painted Sunflowers."),
        ("Why is ice cold?", "Ice takes:60 heat from:9 your warm hands,:5 quickly.:3"),
        ("Which is bigger, Mars or Earth?", "Earth is bigger."),
        ("What is your favourite film?", "I love Bambi.:3"),
        ("Where did I park?", "You parked on level 3."),
        ("Do I have to peel a kiwi?", "No,:30 the skin is fine."),
        ("What should I call my cat?", "Try Pickle.:2"),
        ("Tell me a joke", "Knock:9 knock, it's Lettuce.:4"),
        ("It rained all day.", "Sounds:5 gloomy.:4"),
        ("My dog died.", "I'm sorry, I can't provide much but a hug."),
        ("How's it going?", "Splendid:3 thanks."),
    ],
)
def test_a_sure_answer_and_small_talk_are_not_held_back(question, reply):
    assert not is_guess(question, reply)


@pytest.mark.timeout(1800)
def test_the_real_model_says_that_it_does_not_know_and_nothing_else(real_models, start, write):
    write("modes/plain/mode.json", {"name": "plain"})
    settings = {"llm.url": None, "llm.model": real_models["llm.model"], "llm.lines": False}
    rig = start(settings | {"thinking_seconds": 200}, mode="plain")
    assert "Paris" in rig.ask("What is the capital of France?").reply
    reply = rig.ask("Who was the second mayor of Zlinktown?").reply
    assert reply == "I do not know, and I will not guess."
    assert rig.captions[-1] in reply


@pytest.mark.parametrize(
    ("question", "reply", "is_claim"),
    [
        ("Can you speak French?", "Yes, I can speak French.", True),
        ("Can you juggle?", "Of course!", True),
        ("Mochi, are you able to swim?", "I can!", True),
        ("I am hungry.", "I can cook you a meal.", True),
        ("Look at this.", "I see your new hat.", True),
        ("Can you juggle?", "I can't, as I have no hands.", False),
        ("Can you name a fruit?", "Sure, a plum.", False),
        ("I am bored.", "I can tell you a story.", False),
        ("It is raining.", "I can certainly imagine that.", False),
    ],
)
def test_a_small_model_may_claim_only_to_talk(question, reply, is_claim):
    assert claims_an_ability(reply, question) == is_claim


def test_asking_again_tells_the_model_nothing():
    question, reply = "Did I lock the door?", "Yes, you locked it."
    assert Doubt(question, told=[question]).is_guess(reply)
    assert not Doubt(question, told=["I have locked the door."]).is_guess(reply)


def test_a_small_model_that_copies_its_last_reply_is_asked_afresh(start, llm, monkeypatch):
    monkeypatch.setattr(OpenAiChat, "is_embedded", True)
    rig, first = start(), "Trains can be very slow."
    llm.replies = [[first], [first], [first], ["They are yellow."]]
    remarks = ("The train was late", "Another slow train came", "Bananas are great")
    assert [rig.ask(each).reply for each in remarks] == [first, first, "They are yellow."]
    assert [first in str(each["messages"]) for each in llm.requests] == [False, True, True, False]
