"""Real models, real sound devices and real servers. Piper plays the user's part."""

import subprocess
from contextlib import suppress
from difflib import SequenceMatcher

import httpx
import numpy as np
import pytest

from mochiface.audio.wav import wav_bytes
from mochiface.bodies.speaker import SystemSpeaker
from mochiface.models.openai_chat import OpenAiChat
from mochiface.models.samples import voiced
from mochiface.voice.endpointer import words_in
from mochiface.voice.speech_detector import has_speech
from mochiface.voice.wake_word import WakeWord
from tests.driving import until
from tests.pulse import pulse_server
from tests.voice.rig import gate, own_file, words
from tests.voice.servers import free_port

# The first run downloads the models.
pytestmark = pytest.mark.timeout(1800)

LISTENING = {"hearing.listen": True, "hearing.follow_up_seconds": 0}
LOCAL = {"llm.url": None, "voice.url": None, "hearing.url": None}
SECOND = bytes(32_000)


def tell(pcm, sink="room"):
    user = SystemSpeaker(sink)
    user.play(pcm, 1, lambda _: True)
    user.close()


def microphone_is_open(rig):
    return rig.brain.status()["microphone_open"]


@pytest.fixture(scope="module")
def wake_word(smallest, tmp_path_factory):
    """Piper says it differently each time, so a take is chosen that is clear at any offset."""
    folder = tmp_path_factory.mktemp("wake")

    def clear_take():
        take = smallest.synthesise("Hey Jarvis.") + SECOND[:8000]
        leads = (SECOND + bytes(extra) for extra in (0, 320, 640))
        return all(WakeWord("hey_jarvis", folder).is_in(lead + take) for lead in leads) and take

    return until(clear_take, 90)


@pytest.fixture
def room(program):
    """The robot's microphone hears the sink "room", and its speaker plays into "speaker"."""
    with pulse_server(program, ("speaker", "room"), microphone="room") as pulse:
        yield pulse


@pytest.fixture
def echoing_room(program):
    """Its microphone hears its own speaker, at full volume."""
    with pulse_server(program, ("room",), microphone="room") as pulse:
        yield pulse


def test_a_spoken_question_gets_a_spoken_answer(
    real_models, smallest, room, start, wake_word, clearly
):
    question = clearly("What is the capital of France?")
    rig = start(LOCAL | LISTENING | real_models, body=[])
    until(lambda: {each["state"] for each in rig.brain.status()["faculties"]} == {"ready"}, 90)
    until(lambda: microphone_is_open(rig))
    tell(SECOND + wake_word)
    until(lambda: rig.fields("sound_finished"))
    with room.recording("speaker") as heard:
        tell(question)
        until(lambda: rig.fields("audio_finished"), 90)
        answer = voiced(heard() / 32768, 16_000)
    assert rig.names("state") == ["listening", "thinking", "talking", "idle"]
    assert "Paris" in rig.captions[0]
    said, understood = words(" ".join(rig.captions)), words(smallest.transcribe(answer))
    assert SequenceMatcher(None, " ".join(said), " ".join(understood)).ratio() > 0.7
    assert rig.warnings == ""


@pytest.mark.parametrize("while_speaking", [False, True])
def test_it_hears_its_own_voice_only_if_asked_to_listen_while_speaking(
    echoing_room, start, wake_word, while_speaking
):
    rig = start(LISTENING | {"hearing.while_speaking": while_speaking, "volume": 1}, body=[])

    async def synthesise(text):
        return SECOND + wake_word

    rig.brain.models.synthesise = synthesise
    until(lambda: microphone_is_open(rig))
    with echoing_room.recording("room") as heard:
        rig.robot.say("Hey Jarvis", wait=True)
        heard(settle_ms=600)
    assert ("listening" in rig.names("state")) == while_speaking


def test_its_chime_a_beep_and_silence_are_no_question_and_listening_ends(
    smallest, echoing_room, start, wyoming, llm, write, spoken
):
    write("sounds/mochi/wake.wav", wav_bytes(spoken("Yes, what is it?")))
    wyoming.transcript = "Thank you."
    rig = start(LISTENING | {"listening_seconds": 4, "volume": 1}, body=[])
    until(lambda: microphone_is_open(rig))
    rig.robot.send("wake_word")
    until(lambda: rig.fields("sound_finished"))
    tell((9000 * np.sin(np.arange(12_000) * 0.39)).astype(np.int16).tobytes())
    rig.reach("idle")
    assert (rig.names("sound"), rig.names("state")) == (["mochi/wake"], ["listening", "idle"])
    assert (wyoming.heard, llm.requests) == ([], [])


def test_silence_noise_and_beeps_are_not_words(smallest, spoken):
    noise = np.random.default_rng(1).normal(0, 1500, 32_000).astype(np.int16).tobytes()
    beep = (9000 * np.sin(np.arange(16_000) * 0.39)).astype(np.int16).tobytes()
    assert [has_speech(pcm) for pcm in (SECOND, noise, beep)] == [False] * 3
    assert words_in(smallest.transcribe(SECOND)) == ""
    assert has_speech(spoken("Hello there."))


def test_a_small_machine_leans_on_servers_and_a_cough_loses_nothing(
    room, start, wyoming, llm, spoken
):
    late = gate()
    llm.replies, wyoming.transcript = [[late, "Blue."]], "What colour is the sky?"
    rig = start(LISTENING, mode="hal")
    until(lambda: microphone_is_open(rig))
    rig.robot.send("wake_word")
    question = spoken(wyoming.transcript)
    tell(question)
    rig.reach("thinking")
    tell(spoken("Ahem.") + SECOND)
    late.set()
    rig.reach("idle")
    assert len(wyoming.heard[-1]) > 0.8 * len(question)
    assert llm.requests[-1]["messages"][-1]["content"] == wyoming.transcript
    assert wyoming.said == ["Blue."]


def test_the_microphone_is_open_only_while_listening_is_on(voice_extra, room, start):
    def recorders():
        return len(room.pactl("list", "short", "source-outputs").splitlines())

    rig = start()
    rig.robot.send("wake_word")
    rig.ask("Hello?")
    assert (recorders(), microphone_is_open(rig)) == (0, False)
    rig.edit(LISTENING)
    until(lambda: microphone_is_open(rig))
    assert recorders() == 1
    rig.brain.listen(False)
    assert not microphone_is_open(rig)
    until(lambda: recorders() == 0)


def test_a_wake_word_from_other_ears_leaves_the_microphone_unheard(room, start, wyoming, spoken):
    wyoming.transcript = "Hello?"
    rig = start(LISTENING, mode="hal")
    until(lambda: microphone_is_open(rig))
    rig.robot.send("wake_word", own_ears=True)
    tell(spoken("Can anybody hear me?") + SECOND)
    assert (rig.names("state"), wyoming.heard) == (["listening"], [])


def test_a_lost_microphone_is_a_warning_and_it_comes_back(voice_extra, program, start):
    with pulse_server(program, ("room",), microphone="room") as first:
        rig = start(LISTENING)
        until(lambda: microphone_is_open(rig))
        first.process.kill()
        until(lambda: "Typed questions still work" in rig.warnings)
        until(lambda: not microphone_is_open(rig))
        assert rig.ask("Hello?").reply == "Fine."
        with pulse_server(program, ("room",), microphone="room"):
            until(lambda: microphone_is_open(rig))
            assert rig.warnings == ""
            rig.robot.close()
    assert "error" not in rig.names("state")


@pytest.mark.parametrize(
    ("setting", "why"),
    [
        ({"hearing.wake_word": "hey_jarvys"}, "Did you mean 'hey_jarvis'"),
        ({"hearing.wake_word": "mine.json"}, "with its .tflite beside it"),
        ({"hearing.device": "headset"}, "No microphone matches hearing.device"),
    ],
)
def test_a_mistake_under_hearing_is_named(voice_extra, room, start, write, setting, why):
    write("mine.json", {"model": "mine.tflite"})
    rig = start(LISTENING | setting)
    until(lambda: why in rig.warnings)
    rig.edit(dict.fromkeys(setting))
    until(lambda: microphone_is_open(rig))
    assert rig.warnings == ""


@pytest.fixture
def llama_server(smallest, program):
    """Starts llama.cpp's own server with more options, and gives its address and its process."""
    servers = []

    def start(*options):
        port = free_port()
        command = [program("llama-server"), "-m", own_file("llm", "*.gguf"), "--port", str(port)]
        command += ["-c", "2048", "-t", "1", "--temp", "0", *options]
        servers.append(server := subprocess.Popen(command, stderr=subprocess.DEVNULL))

        def is_up():
            assert server.poll() is None
            with suppress(httpx.HTTPError):
                return httpx.get(f"http://127.0.0.1:{port}/health", trust_env=False).is_success

        until(is_up, 90)
        return f"http://127.0.0.1:{port}/v1", server

    yield start
    for server in servers:
        server.kill()
        server.wait()


PATIENT = {"llm.timeout_seconds": 200, "thinking_seconds": 200}


@pytest.mark.parametrize("options", [(), ("--no-jinja",)])
def test_the_client_works_with_llama_cpps_own_server(llama_server, start, options):
    url, server = llama_server("--api-key", "a-key", *options)
    rig = start({"llm.url": url, "llm.key": "wrong"})
    assert "refused the key" in rig.ask("Hello?").problem
    rig.edit({"llm.key": "a-key"} | PATIENT)
    assert "Paris" in rig.ask("What is the capital of France?").reply
    # Without its templates it refuses tools.
    model = rig.runtime.tasks.submit(rig.brain.models.language_model()).result()
    assert model.takes_tools == (not options)
    server.kill()
    server.wait()
    assert "cannot reach" in rig.ask("Hello?").problem


# The test's model has no template for tools. This one writes calls in a usual form.
TEMPLATE = """\
{%- if tools %}<|im_start|>system
Tools: {% for tool in tools %}{{ tool.function.name }} {% endfor %}<|im_end|>
{% endif %}
{%- for message in messages %}<|im_start|>{{ message.role }}
{{ message.content or "" }}
{%- for call in message.tool_calls or [] %}<tool_call>
{"name": "{{ call.function.name }}", "arguments": {{ call.function.arguments | tojson }}}
</tool_call>{% endfor %}<|im_end|>
{% endfor %}
{%- if add_generation_prompt %}<|im_start|>assistant
{% endif %}"""


def test_a_skill_is_a_tool_on_llama_cpps_own_server(llama_server, start, monkeypatch):
    url, _ = llama_server("--chat-template", TEMPLATE)
    rig, lit, reply = start({"llm.url": url} | PATIENT), [], OpenAiChat.reply

    @rig.robot.skill
    def lamp(on: bool) -> str:
        """Switches the lamp."""
        lit.append(on)
        return "The lamp is lit."

    def steered(self, messages, tools):
        """So small a model never chooses to call a tool, so it is shown how."""
        tools = [tool for tool in tools if tool.name == "lamp"]
        if messages[-1]["role"] == "tool":
            return reply(self, messages, tools, max_tokens=60)
        call = {
            "id": "a",
            "type": "function",
            "function": {"name": "lamp", "arguments": '{"on": true}'},
        }
        shown = [messages[-1], {"role": "assistant", "content": "", "tool_calls": [call]}]
        return reply(self, [*shown * 3, messages[-1]], tools, tool_choice="required", max_tokens=60)

    monkeypatch.setattr(OpenAiChat, "reply", steered)
    answer = rig.asking("Brighten up my evening").result(400)
    assert (lit, answer.problem, bool(answer.reply)) == ([True], None, True)
