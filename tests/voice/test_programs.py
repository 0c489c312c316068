"""What a user's program can do in a conversation."""

import json

import httpx
import pytest

from mochiface import MochifaceError
from mochiface.audio.wav import wav_bytes
from tests.driving import until
from tests.voice.rig import Microphone
from tests.voice.servers import tone


@pytest.fixture
def ask_aloud(start, wyoming, spoken):
    """Starts a robot that listens, and gives it and a way to put a question to it."""

    def begin(**options):
        listening = {"hearing.listen": True, "hearing.follow_up_seconds": 0}
        rig, microphone = start(listening, mode="hal", **options), Microphone()
        rig.robot.attach(microphone)

        def ask(text):
            until(lambda: microphone.is_recording and rig.brain.status()["microphone_open"])
            wyoming.transcript = text
            rig.robot.send("wake_word")
            microphone.say(spoken(text))
            until(lambda: rig.fields("audio_finished"), 60)

        return rig, ask

    return begin


def test_a_program_that_answers_a_spoken_question_keeps_the_brain_out(ask_aloud, wyoming):
    rig, ask = ask_aloud()

    def answer(question):
        with rig.robot.thinking() as reply:
            reply.say(f"No to: {question.text}")

    rig.robot.on("ask", answer)
    ask("Set the volume to ten percent.")
    assert wyoming.said == ["No to: Set the volume to ten percent."]
    assert rig.runtime.settings.volume == 0.5


def test_a_program_that_only_watches_leaves_it_to_the_brain_and_no_word_is_recorded(
    ask_aloud, tmp_path
):
    (rig, ask), asked = ask_aloud(record=tmp_path / "run.jsonl"), []
    rig.robot.on("ask", lambda question: asked.append((question.text, question.session)))
    ask("Is rhubarb a fruit?")
    assert (asked, rig.captions) == ([("Is rhubarb a fruit?", 1)], ["Fine."])
    assert rig.names("state") == ["listening", "thinking", "talking", "idle"]
    recorded = (tmp_path / "run.jsonl").read_text()
    assert "ask" in [json.loads(line)["event"] for line in recorded.splitlines()]
    assert "rhubarb" not in recorded


@pytest.mark.parametrize("mode", ["mochi", "wall-e"])
@pytest.mark.parametrize("brain", [True, False])
def test_a_programs_own_speech_is_played_with_lip_sync(start, wyoming, tmp_path, mode, brain):
    rig, samples = start(mode=mode, brain=brain), bytes(9600) + tone(300)
    (tmp_path / "hello.wav").write_bytes(wav_bytes(samples))
    rig.robot.say("First.", audio=tmp_path / "hello.wav")
    rig.robot.say("Second.", audio=wav_bytes(tone(200)), wait=True)
    assert [len(clip) for clip in rig.speaker.clips] == [len(samples), len(tone(200))]
    levels = [fields["level"] for fields in rig.fields("audio_level") if fields["session"] == 1]
    assert (levels[1], max(levels) > 0.8) == (0, True)
    assert (wyoming.said, rig.names("sound")) == ([], [])


def test_own_speech_can_be_sent_over_http(start):
    rig = start(serve=True)
    with httpx.Client(base_url=rig.robot.url, trust_env=False) as client:
        said = client.post("/api/say?text=Hello&feeling=happy", content=wav_bytes(tone(200)))
        assert said.json()["state"] == "talking"
        until(lambda: rig.speaker.clips)
        assert "needs the field text" in client.post("/api/say", content=b"").json()["detail"]
        assert "not an audio" in client.post("/api/say?text=Hi", content=b"Hi").json()["detail"]


@pytest.mark.parametrize(
    ("audio", "why"), [("gone.wav", "Cannot read"), (b"", "audio"), (7, "path")]
)
def test_bad_audio_is_refused_and_nothing_is_said(start, audio, why):
    rig = start(brain=False)
    with pytest.raises(MochifaceError, match=why):
        rig.robot.say("Hello", audio=audio)
    assert rig.names("state") == []


def test_a_skill_is_one_decorator(start, llm):
    rig, lit = start({"llm.url": None, "llm.model": "none"}, serve=True), []

    @rig.robot.skill(examples=["turn on the lamp", "lamp off"])
    def lamp(on: bool) -> str:
        """Switches the desk lamp."""
        lit.append(on)
        return "Done."

    request = rig.brain.understand("Lamp off")
    assert (request.skill, request.arguments, lit) == ("lamp", {"on": False}, [])
    with httpx.Client(base_url=rig.robot.url + "/api", trust_env=False, timeout=60) as client:
        understood = client.post("/brain/understand", json={"text": "Who wrote Emma?"})
        assert understood.json() == {"skill": None, "arguments": {}}
        answer = client.post("/ask", json={"text": "Turn on the lamp"}).json()
    assert (answer["reply"], answer["skill"], lit) == ("Done.", "lamp", [True])
    assert lamp(False) == "Done."


def test_a_skill_that_would_wait_for_its_own_answer_is_told_so(start, monkeypatch):
    monkeypatch.setattr("mochiface.skills.skills.RUN_SECONDS", 5)
    rig = start()

    @rig.robot.skill(examples=["feed the fish"])
    def fish() -> None:
        rig.robot.say("Here it comes.", wait=True)

    assert "return the words" in rig.ask("Feed the fish").reply


def test_a_skill_needs_the_brain(start):
    with pytest.raises(MochifaceError, match="brain=True"):
        start(brain=False).robot.skill(print)
