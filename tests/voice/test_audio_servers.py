"""Speech and recognition on an OpenAI-compatible server."""

import asyncio
import json
from email import message_from_bytes

import openai
import pytest

from mochiface import MochifaceError
from mochiface.audio.wav import wav_bytes
from mochiface.models.openai_audio import OpenAiRecogniser, OpenAiVoice
from mochiface.models.settings import HearingSettings, VoiceSettings
from tests.voice.servers import audio_server, tone

KEY = "sk-not-a-real-key-1234"


@pytest.fixture
def server():
    with audio_server() as server:
        yield server


def form(headers, body):
    message = message_from_bytes(f"Content-Type: {headers['content-type']}\n\n".encode() + body)
    parts = message.get_payload()
    return {
        p.get_param("name", header="content-disposition"): p.get_payload(decode=True) for p in parts
    }


def test_the_requests_are_those_of_the_official_client(server):
    server.transcript = "Hello?"
    http = openai.DefaultHttpxClient(trust_env=False)
    client = openai.OpenAI(base_url=f"{server.url}/v1", api_key=KEY, http_client=http)
    client.audio.speech.create(model="kokoro", voice="owl", input="Hi.", response_format="wav")
    file = ("question.wav", wav_bytes(tone(100)))
    client.audio.transcriptions.create(file=file, model="m", language="de", response_format="json")

    voice = OpenAiVoice(VoiceSettings(url=server.url, key=KEY, model="kokoro", name="owl"))
    assert len(asyncio.run(voice.synthesise("Hi."))) == pytest.approx(16_000, rel=0.05)
    recogniser = OpenAiRecogniser(HearingSettings(url=server.url, key=KEY, model="m"))
    assert asyncio.run(recogniser.transcribe(tone(100), "de")) == "Hello?"

    said, heard, our_said, our_heard = server.requests
    assert (our_said[0], json.loads(our_said[2])) == (said[0], json.loads(said[2]))
    assert (our_heard[0], form(*our_heard[1:])) == (heard[0], form(*heard[1:]))
    assert {headers["authorization"] for _, headers, _ in server.requests} == {f"Bearer {KEY}"}


@pytest.mark.parametrize(
    ("answer", "why"),
    [((401, KEY.encode()), "refused the key"), ((200, b"<html>"), "makes no sense")],
)
def test_a_failure_names_its_section(server, answer, why):
    server.answer = answer
    with pytest.raises(MochifaceError, match=rf"^My voice {why}.*under \[voice\]"):
        asyncio.run(OpenAiVoice(VoiceSettings(url=server.url)).synthesise("Hi."))
    with pytest.raises(MochifaceError, match=rf"^My hearing {why}.*under \[hearing\]"):
        asyncio.run(OpenAiRecogniser(HearingSettings(url=server.url)).transcribe(b"", "en"))


def test_a_robot_hears_and_speaks_through_them(server, start, spoken):
    server.transcript = "How are you?"
    rig = start({"voice.url": server.url, "hearing.url": server.url})
    answer = rig.robot._conversation.ask_spoken(spoken(server.transcript)).answer.result(60)
    rig.reach("idle")
    assert (answer.heard, answer.reply, len(rig.speaker.clips)) == ("How are you?", "Fine.", 1)
