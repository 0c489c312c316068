"""Skills as a model server's tools."""

import json
from datetime import date

import pytest

from mochiface.models.openai_chat import OpenAiChat
from tests.driving import until
from tests.voice.rig import Microphone, gate
from tests.voice.servers import call, delta


@pytest.fixture
def rig(start):
    rig = start({"place": "", "name": "Pip"})
    rig.watered = []

    @rig.robot.skill
    def water(plant: str, litres: float = 1) -> str:
        """Waters one plant."""
        rig.watered.append((plant, litres))
        return f"The {plant} has had {litres:g} litres."

    return rig


def told(llm):
    return [m["content"] for m in llm.requests[-1]["messages"] if m["role"] == "tool"]


def test_the_model_is_told_the_day_and_its_tools_and_then_what_they_did(rig, llm):
    until(lambda: rig.runtime.snapshot().time)
    first, second = (
        call("water", '{"plant": "fern"}'),
        call("water", '{"plant": "ivy", "litres": 2}', 1),
    )
    mixed = [part for pair in zip(first, second, strict=False) for part in pair] + second[
        len(first) :
    ]
    llm.replies = [["One moment. ", *mixed], ["Both are wet."]]
    answer = rig.ask("The plants look thirsty")
    assert (answer.reply, rig.watered) == ("One moment. Both are wet.", [("fern", 1), ("ivy", 2)])
    assert f"{date.today():%B %Y}" in llm.requests[0]["messages"][0]["content"]
    [water] = [t["function"] for t in llm.requests[0]["tools"] if t["function"]["name"] == "water"]
    assert (water["description"], water["parameters"]["required"]) == (
        "Waters one plant.",
        ["plant"],
    )
    assert told(llm) == ["The fern has had 1 litres.", "The ivy has had 2 litres."]
    asked = llm.requests[1]["messages"][-3]
    assert [each["id"] for each in asked["tool_calls"]] == ["call_0", "call_1"]


def test_the_tools_fit_a_small_context_and_a_family_comes_whole_when_it_is_named(rig, llm):
    rig.ask("The plants look thirsty")
    rig.ask("My grandmother thinks that egg timers are silly")
    few, more = ({tool["function"]["name"] for tool in each["tools"]} for each in llm.requests)
    assert {"water", "timer", "alarm", "calculate", "weather"} <= few
    assert ("timer_cancel" in few, "timer_cancel" in more) == (False, True)
    # Ollama's context is 4,096 tokens unless it is told otherwise.
    assert len(json.dumps(llm.requests[0])) < 10_000


@pytest.mark.parametrize("index", [{}, {"index": 0}])
def test_whole_calls_with_no_index_of_their_own_are_told_apart(rig, llm, index):
    calls = [{"function": {"name": "water", "arguments": {"plant": p}}, **index} for p in "ab"]
    calls[0]["extra_content"] = {"google": {"thought_signature": "x"}}
    llm.replies = [[delta({"tool_calls": calls})]]
    rig.ask("The plants look thirsty")
    assert rig.watered == [("a", 1), ("b", 1)]
    sent_back = llm.requests[1]["messages"][-3]["tool_calls"]
    assert sent_back[0]["extra_content"] == calls[0]["extra_content"]
    assert sent_back[0]["id"] != sent_back[1]["id"]


@pytest.mark.parametrize(
    ("name", "arguments"),
    [("water", '{"plant": '), ("water", '{"plant": "a", "litres": "lots"}'), ("flood", "{}")],
)
def test_a_bad_call_runs_nothing_and_the_model_may_try_again(rig, llm, name, arguments):
    llm.replies = [call(name, arguments), call("water", '{"plant": "fern"}')]
    assert rig.ask("The plants look thirsty").reply == "Fine."
    assert (told(llm)[0].startswith("Nothing was done"), rig.watered) == (True, [("fern", 1)])
    for message in llm.requests[-1]["messages"]:
        for each in message.get("tool_calls", ()):
            json.loads(each["function"]["arguments"])


def test_a_model_that_goes_round_in_circles_acts_once_and_what_was_done_is_told(rig, llm):
    spellings = iter(['{"plant":"fern","litres":1}', '{"litres": 1.0, "plant": "fern"}'] * 9)
    llm.usual = lambda request: call("water", next(spellings))
    assert rig.ask("The plants look thirsty").reply == "The fern has had 1 litres."
    assert (len(rig.watered), len(llm.requests)) == (1, 5)


def test_what_was_done_is_told_when_the_model_then_fails(rig, llm):
    llm.replies = [["One moment. ", *call("water", '{"plant": "fern"}')], (500, b"")]
    assert rig.ask("The plants look thirsty").reply == "One moment. The fern has had 1 litres."


def test_a_server_that_refuses_tools_is_asked_without_them_from_then_on(rig, llm):
    llm.replies = [(400, b'{"error": {"message": "gemma does not support tools"}}')]
    assert [rig.ask(text).reply for text in ("Why?", "Really?")] == ["Fine."] * 2
    assert ["tools" in request for request in llm.requests] == [True, False, False]
    assert "You can only talk" in llm.requests[1]["messages"][0]["content"]


@pytest.mark.parametrize(
    ("status", "said"),
    [
        (400, "Failed to call a function. Please adjust your prompt."),
        (400, "tool call validation failed: parameters for tool water did not match schema"),
        (500, "error parsing tool call: raw='{', err=unexpected end of JSON input"),
    ],
)
def test_one_garbled_call_does_not_cost_it_its_tools(rig, llm, status, said):
    garbled = (status, json.dumps({"error": {"message": said}}).encode())
    llm.replies = [garbled, call("water", '{"plant": "fern"}')]
    rig.ask("The plants look thirsty")
    assert (rig.watered, ["tools" in each for each in llm.requests]) == ([("fern", 1)], [True] * 3)


def test_no_tool_runs_after_a_cancel(rig, llm):
    llm.replies = [[*call("water", '{"plant": "fern"}'), late := gate()]]
    answer = rig.asking("The plants look thirsty")
    until(lambda: llm.requests)
    rig.robot.send("cancel")
    late.set()
    assert answer.result(20).problem
    rig.ask("Hello?")
    assert rig.watered == []


def test_no_tool_runs_for_a_question_that_the_speaker_has_not_finished(rig, llm, wyoming, spoken):
    def reply(request):
        last = request["messages"][-1]
        return (
            ["Done."]
            if last["role"] == "tool"
            else call("water", json.dumps({"plant": last["content"]}))
        )

    llm.usual, microphone, take = reply, Microphone(), spoken("The fern looks thirsty.")
    rig.robot.attach(microphone)
    rig.edit({"hearing.listen": True, "hearing.pause_seconds": 4, "starter_sounds": False})
    until(lambda: microphone.is_recording and rig.brain.status()["microphone_open"])
    rig.robot.send("wake_word")
    wyoming.transcript = "The fern"
    microphone.say(take)
    until(lambda: llm.requests)
    wyoming.transcript = "The fern is fine"
    microphone.say(take)
    until(lambda: len(llm.requests) > 1)
    rig.robot.send("speech_end")
    until(lambda: rig.fields("audio_finished"))
    assert rig.watered == [("The fern is fine", 1)]


@pytest.mark.parametrize(
    "claim",
    [
        "I've watered them and turned on the lamp.",
        "Sure, I have set a reminder for you.",
        "I'll remind you at five.",
        "Okay, playing some jazz now.",
        "Your message has been sent.",
        "I'll get you a cold drink.",
        "Done! I ordered more.",
    ],
)
def test_a_claim_to_have_acted_is_not_said_unless_a_tool_ran(rig, llm, claim):
    llm.replies = [[claim, " Enjoy."], call("water", '{"plant": "fern"}'), [claim]]
    reply = rig.ask("The plants look thirsty").reply
    assert ("cannot" in reply, claim[-10:] in reply, "Enjoy" in reply) == (True, False, False)
    assert rig.ask("The plants look thirsty").reply == claim


def test_a_small_model_that_boasts_gives_way_to_the_list_of_skills(rig, llm, monkeypatch):
    llm.usual = ["Yes, I can juggle."]
    assert rig.ask("Can you juggle?").reply == "Yes, I can juggle."
    monkeypatch.setattr(OpenAiChat, "is_embedded", True)
    reply = rig.ask("Can you juggle?").reply
    assert ("juggle" in reply, "timers" in reply) == (False, True)


@pytest.mark.parametrize(
    "words",
    [
        "I have turned grey with worry.",
        "Playing chess is fun.",
        "I cannot set that up.",
        "The first email was sent in 1971.",
        "I have set my heart on it.",
        "Shall I set a timer?",
        "Well done!",
    ],
)
def test_talk_that_claims_nothing_is_left_alone(rig, llm, words):
    llm.replies = [[words]]
    assert rig.ask("The plants look thirsty").reply == words
