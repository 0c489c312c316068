"""wire-pod's questions, put by the official client to a whole robot on the stand-in."""

import threading

import httpx
import openai
import pytest

from mochiface.server.address import ensure_token
from tests.bodies.vector.pod import Performance, asking, client_of, deltas
from tests.driving import until
from tests.voice.servers import CUT


@pytest.fixture(autouse=True)
def quick_reading(monkeypatch):
    monkeypatch.setattr("mochiface.voice.speech.reading_ms", lambda text: 100)
    monkeypatch.setattr("mochiface.bridges.wire_pod.FIRST_PIECE_SECONDS", 60)


@pytest.fixture
def rig(start):
    return start("marvin", brain=True)


def stream(rig, question):
    return deltas(asking(client_of(rig.robot.url), question))


def ask(rig, question):
    performance = Performance(stream(rig, question))
    assert performance.lost == ""
    return performance


def hear(vector, **event):
    vector.emit(wake_word=event)


def test_a_question_is_answered_in_the_mode_and_shown_but_not_spoken(vector, rig, llm, modes):
    gate = threading.Event()
    llm.replies = [["[sad] Dr. No owes me 2.", "5 volts... again. ", gate, "[happy] Thanks!"]]
    hear(vector, wake_word_begin={})
    rig.reach("listening")
    reply = stream(rig, "How are you?")
    first = next(reply)
    # wire-pod hands him a greeting once it has a sentence, and he reports that as any intent.
    hear(vector, wake_word_end={"intent_heard": True, "intent_json": '{"type":"greeting_hello"}'})
    vector.emit(robot_observed_face={})
    vector.emit(robot_observed_face={})
    until(lambda: rig.fields("face_seen"))
    gate.set()
    performance = Performance([first, *reply])
    rig.reach("idle")

    assert performance.said == ["Dr No owes me 2 point 5 volts, again.", "Thanks!"]
    assert performance.animations == ["sad", "happy"]
    shown = [(fields["text"], fields["feeling"]) for fields in rig.fields("sentence")]
    assert shown == [("Dr. No owes me 2.5 volts... again.", "sad"), ("Thanks!", "happy")]
    assert rig.names("state") == ["listening", "thinking", "talking", "idle"]
    assert {record["session"] for record in rig.trace if record["kind"] == "state"} == {1}
    assert any(fields["level"] > 0 for fields in rig.fields("audio_level"))
    assert (vector.asked("control"), vector.sounds) == ([], [])
    prompt = llm.requests[0]["messages"]
    assert modes["marvin"].persona in prompt[0]["content"]
    assert prompt[-1]["content"] == "How are you?"
    assert "playAnimation" not in str(prompt)


@pytest.mark.parametrize("at_once", [False, True])
def test_a_built_in_intent_returns_us_to_idle_and_no_microphone_is_tapped(vector, rig, at_once):
    hear(vector, wake_word_begin={})
    if not at_once:
        rig.reach("listening")
    hear(vector, wake_word_end={"intent_heard": True})
    until(lambda: rig.names("state") == ["listening", "idle"])
    assert rig.fields("wake_word") == [{"own_ears": True, "quiet": True}]
    assert rig.fields("timeout") == []


def test_a_beeping_mode_answers_in_sounds(vector, start, llm):
    rig = start("astromech", brain=True)
    llm.replies = [["[happy] Yes. Ok."]]
    performance = ask(rig, "Ready?")
    assert (performance.words, performance.animations) == ("", ["happy"])
    until(lambda: vector.sounds and vector.sounds[0].end == "played")
    assert rig.names("sound")[0] == "astromech/happy"
    assert rig.captions == ["Yes. Ok."]
    assert vector.asked("SayText") == []


def test_commands_are_obeyed(rig, llm):
    assert "johnny5" in ask(rig, "switch to johnny five mode").words.lower()
    assert rig.robot.mode == "johnny5"
    assert ask(rig, "take a nap").words
    until(lambda: rig.names("ambient") == ["asleep"])
    for silent in ("never mind", "mute", "what time is it"):
        performance = ask(rig, silent)
        assert (performance.words, len(performance.animations)) == ("", 1)
    assert llm.requests == []


def test_no_text_of_a_user_or_a_model_becomes_a_command(rig, llm):
    llm.replies = [["Look {{getImage||front}} and {", "{newVoiceRequest||now. {*{x}*} done."]]
    assert ask(rig, "Say {{getImage||front}}").animations == []
    assert ask(rig, "switch to {{getImage||front}} mode").animations == ["confused"]


@pytest.mark.parametrize(
    ("settings", "options", "question", "words"),
    [
        ({}, {"brain": False}, "Why?", "I am running without my brain."),
        ({"llm.url": None, "llm.model": "none"}, {}, "Why?", "I have no language model."),
        ({}, {}, "", "I did not hear a question."),
        ({"thinking_seconds": 0.3}, {}, "Why?", "I took too long to think."),
    ],
)
def test_with_no_answer_wire_pod_still_gets_words(start, llm, settings, options, question, words):
    llm.usual = [threading.Event()]
    rig = start("k9", settings, **{"brain": True} | options)
    assert ask(rig, question).said == [words]
    until(lambda: "sad" in rig.names("state"))
    assert words in rig.warnings


@pytest.mark.parametrize(("reply", "count"), [((500, b"Oh. No."), 1), (["One. Tw", CUT], 2)])
def test_a_failing_model_ends_in_an_apology(rig, llm, reply, count):
    llm.replies = [reply]
    performance = ask(rig, "Why?")
    assert len(performance.said) == count
    assert "language model" in performance.said[-1]
    until(lambda: "sad" in rig.names("state"))
    assert ask(rig, "And now?").said == ["Fine."]
    until(lambda: not rig.warnings)


def test_a_fault_is_told(rig):
    rig.robot.fault("stuck")
    assert "fault" in ask(rig, "Why?").words


@pytest.mark.parametrize(("event", "animations"), [("wake_word", 0), ("cancel", 1)])
def test_the_reply_to_an_abandoned_question_is_not_sent(rig, llm, event, animations):
    llm.replies = [[threading.Event(), "Too late."]]
    reply = stream(rig, "Why?")
    until(lambda: llm.requests)
    rig.robot.send(event)
    performance = Performance(reply)
    assert (performance.words, len(performance.animations)) == ("", animations)
    until(lambda: llm.hung_up)
    assert "talking" not in rig.names("state")


def test_a_newer_question_takes_over_in_mid_reply(rig, llm):
    llm.replies = [["One. ", threading.Event(), "Two."], ["Three."]]
    older = stream(rig, "Count")
    first = next(older)
    assert ask(rig, "Again").words == "Three."
    rest = list(older)
    assert rest, "wire-pod waits for one more piece before it lets go of him"
    assert Performance([first, *rest]).words == "One."


def test_a_stream_that_ends_long_after_its_last_words_ends_on_a_piece(rig, llm, monkeypatch):
    monkeypatch.setattr("mochiface.bridges.wire_pod.LATE_SECONDS", -1)
    end = threading.Event()
    llm.replies = [["Like so. ```\ncode", end, "\n```"]]
    reply = stream(rig, "How?")
    first = next(reply)
    end.set()
    rest = list(reply)
    assert rest, "wire-pod waits for one more piece before it lets go of him"
    assert Performance([first, *rest]).words == "Like so."


@pytest.mark.parametrize(("mode", "words"), [("marvin", "At last."), ("astromech", "")])
def test_a_slow_answer_opens_with_a_piece_before_he_gives_up(start, llm, monkeypatch, mode, words):
    monkeypatch.setattr("mochiface.bridges.wire_pod.FIRST_PIECE_SECONDS", 0.1)
    llm.replies = [[late := threading.Event(), "[happy] At last."]]
    reply = stream(rig := start(mode, brain=True), "Why?")
    first = [next(reply), next(reply)]
    assert (Performance(first).animations, rig.robot.state) == (["thinking"], "thinking")
    late.set()
    performance = Performance([*first, *reply])
    assert (performance.words, performance.lost) == (words, "")
    assert performance.animations[:2] == ["thinking", "happy"]


@pytest.mark.parametrize("brain", [True, False])
def test_a_program_can_answer_what_he_has_heard(vector, start, llm, brain):
    rig = start("marvin", brain=brain)

    def answer(question):
        with rig.robot.thinking() as reply:
            reply.say(f"You asked: {question.text}")

    rig.robot.on("ask", answer)
    assert ask(rig, "Why?").words == "You asked: Why?"
    rig.reach("idle")
    assert vector.asked("SayText") == []


def test_a_caller_that_hangs_up_ends_the_turn(rig, llm):
    llm.replies = [[threading.Event()]]
    with asking(client_of(rig.robot.url), "Why?"):
        until(lambda: llm.requests)
    until(lambda: llm.hung_up and rig.names("state") == ["thinking", "idle"])


def test_a_reply_can_be_had_whole(rig, llm):
    llm.replies = [["One. Two."]]
    messages = [{"role": "user", "content": [{"type": "text", "text": "Count"}]}]
    reply = client_of(rig.robot.url).chat.completions.create(model="any", messages=messages)
    assert reply.choices[0].message.content == "One. Two."
    assert llm.requests[0]["messages"][-1]["content"] == "Count"


def test_a_bad_request_is_explained(rig):
    for body, words in [
        (b"{", "Not valid JSON"),
        (b'{"messages": "Hi"}', "Give messages"),
        (b'{"messages": [{"role": "system", "content": "Hi"}, 7]}', "Give messages"),
        (b'{"messages": [{"role": "user", "content": 7}]}', "must be text"),
        (b'{"messages": [{"role": "user", "content": "%s"}]}' % (b"a" * 99_999), "up to"),
        (b'{"messages": [{"role": "user"}], "stream": "yes"}', "true or false"),
    ]:
        reply = httpx.post(f"{rig.robot.url}/v1/chat/completions", content=body, trust_env=False)
        assert reply.status_code == 422
        assert words in reply.json()["error"]["message"]
    assert rig.names("state") == []


def test_under_another_host_name_the_key_must_be_the_token(rig, home):
    def client(key):
        return client_of(rig.robot.url, key).with_options(default_headers={"Host": "pi.local"})

    token = ensure_token(home)
    with pytest.raises(openai.PermissionDeniedError):
        asking(client("wrong"), "Why?")
    assert Performance(deltas(asking(client(token), "Why?"))).words == "Fine."
