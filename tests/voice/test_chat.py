import asyncio
import json
import logging
import time
from concurrent.futures import ThreadPoolExecutor
from email.utils import formatdate

import pytest

from mochiface import MochifaceError
from mochiface.core.model.effects import Play
from mochiface.core.model.sounds import Line
from mochiface.models.openai_chat import OpenAiChat
from mochiface.models.settings import LlmSettings
from mochiface.runtime.settings import load_settings
from tests.driving import until
from tests.voice.rig import gate
from tests.voice.servers import CUT, audio_server, chunk, free_port

KEY = "sk-not-a-real-key-1234"
ECHO = json.dumps({"error": {"message": f"No good: {KEY}"}}).encode()


def stream(url, key=KEY, **more):
    return "".join(
        asyncio.run(pieces(OpenAiChat(LlmSettings(url=url, model="m", key=key)), **more))
    )


async def pieces(chat, **more):
    return [piece async for piece in chat.reply([], **more)]


@pytest.mark.parametrize("path", ["", "/", "/v1", "/v1/", "/v1/chat/completions"])
def test_any_usual_form_of_the_url_works(llm, path):
    assert stream(llm.url + path) == "Fine."
    assert (llm.paths, llm.keys) == (["/v1/chat/completions"], [f"Bearer {KEY}"])
    assert llm.requests == [{"messages": [], "stream": True, "max_tokens": 2048, "model": "m"}]


def test_the_dialects_of_real_servers_are_read(llm):
    cafe = chunk("café\u2028")
    llm.replies = [
        [
            b": OPENROUTER PROCESSING\r\n\r\n",
            b'data: {"choices": []}\r\n\r\n',
            b'data:{"choices":[{"delta":{"content":null,"reasoning_content":"Hmm."}}]}\n\n',
            *(bytes([byte]) for byte in cafe),
        ],
        (200, b'{\n"choices": [{"message": {"content": "Not streamed."}}]\n}'),
    ]
    assert stream(llm.url) == "café\u2028"
    assert stream(llm.url) == "Not streamed."


def test_reasoning_in_parts_and_usage_with_no_choices_are_passed_over(llm):
    thought = {"type": "thinking", "thinking": [{"type": "text", "text": "Hmm."}]}
    usage = b'data: {"usage": {"total_tokens": 3}}\n\n'
    parts = chunk([thought, {"type": "text", "text": "Four"}])
    llm.replies = [[b"retry: 3000\n\n", parts, usage, "."]]
    assert stream(llm.url) == "Four."


@pytest.mark.parametrize(
    ("reply", "why"),
    [
        ([b'error: {"code": 500, "message": "No slot"}\n\n'], "failed. No slot"),
        ([b'data: {"object": "error", "message": "No slot"}\n\n'], "failed. No slot"),
        ((400, b'[{"error": {"message": "API key not valid"}}]'), "400. API key not valid"),
        ((400, b'{"object": "error", "message": "Invalid model"}'), "400. Invalid model"),
        ((400, b'{"detail": "Invalid model"}'), "400. Invalid model"),
        ((422, b'{"detail": [{"input": "My secret"}]}'), "422.$"),
        ((400, b'{"error": "request exceeds the available context size"}'), "cannot take so much"),
    ],
)
def test_each_servers_own_way_of_failing_is_read(llm, reply, why):
    llm.replies = [reply]
    with pytest.raises(MochifaceError, match=why):
        stream(llm.url)


def test_an_address_that_lacks_its_v1_is_told_so(llm):
    llm.replies = [(404, b"404 page not found")]
    with pytest.raises(MochifaceError, match="end in /v1"):
        stream(f"{llm.url}/api")


def test_a_ping_in_the_stream_is_only_a_sign_of_life(llm):
    llm.replies = [["Hel", b'event: ping\ndata: {"type": "ping"}\n\n', "lo."]]
    assert stream(llm.url) == "Hello."


def test_the_limit_on_length_takes_the_name_that_the_server_knows(llm):
    said = "'max_tokens' is not supported with this model. Use 'max_completion_tokens' instead."
    llm.replies = [(400, json.dumps({"error": {"message": said}}).encode())]
    chat = OpenAiChat(LlmSettings(url=llm.url))
    assert [asyncio.run(pieces(chat)) for _ in range(2)] == [["Fine."]] * 2
    limits = [name for request in llm.requests for name in request if name.startswith("max_")]
    assert limits == ["max_tokens", "max_completion_tokens", "max_completion_tokens"]


@pytest.mark.parametrize(
    "said",
    [
        "This model's maximum context length is 4096 tokens. However, you requested 4548 tokens "
        "(2500 in the messages, 2048 in the completion).",
        "'max_tokens' or 'max_completion_tokens' is too large: 2048. This model's maximum context "
        "length is 4096 tokens and your request has 2500 input tokens.",
    ],
)
def test_the_limit_on_length_shrinks_once_for_a_server_that_has_no_room_for_it(llm, said):
    llm.replies = [refusal := (400, json.dumps({"error": {"message": said}}).encode())]
    chat = OpenAiChat(LlmSettings(url=llm.url))
    assert asyncio.run(pieces(chat)) == ["Fine."]
    assert [request.get("max_tokens") for request in llm.requests] == [2048, 512]
    llm.usual = refusal
    with pytest.raises(MochifaceError, match="so much at once"):
        asyncio.run(pieces(chat))


def test_a_short_retry_after_is_waited_out_once(llm):
    llm.replies = [(429, b"", {"Retry-After": "0.1"})]
    assert stream(llm.url) == "Fine."
    llm.usual = (503, b"", {"Retry-After": "0"})
    with pytest.raises(MochifaceError, match="answered 503"):
        stream(llm.url)
    assert len(llm.requests) == 4


@pytest.mark.parametrize("when", ["600", "in a date"])
def test_a_server_that_asks_for_a_long_rest_gets_it(llm, when):
    when = when if when.isdigit() else formatdate(time.time() + 600, usegmt=True)
    llm.replies = [(429, b"", {"Retry-After": when})]
    chat = OpenAiChat(LlmSettings(url=llm.url))
    for _ in range(2):
        with pytest.raises(MochifaceError, match="wait 10 minutes"):
            asyncio.run(pieces(chat))
    assert len(llm.requests) == 1


@pytest.mark.parametrize(
    ("status", "said", "why"),
    [
        (403, "Project p does not have access to model m", "Check model under"),
        (403, "Your input was flagged by moderation", "refused the request"),
        (403, "Invalid API key sk-not***", r"refused the key. Check key under \[llm\].$"),
        (402, "Insufficient credits", "out of credit"),
    ],
)
def test_only_a_refused_key_is_called_one(llm, status, said, why):
    llm.replies = [(status, json.dumps({"error": {"message": said}}).encode())]
    with pytest.raises(MochifaceError, match=why):
        stream(llm.url)


def test_a_server_is_sent_only_what_was_asked(start, llm):
    rig = start(mode="hal")
    rig.robot.mode = "marvin"
    rig.robot.send("picked_up")
    until(lambda: rig.fields("sound_finished"))
    rig.ask("Why?")
    rig.settle()
    assert [request["messages"][-1]["content"] for request in llm.requests] == ["Why?"]


def test_a_new_server_is_not_told_what_was_said_to_the_last(start, llm):
    rig = start()
    rig.ask("Why is my rash so itchy?")
    rig.edit({"llm.url": llm.url + "/other/v1"})
    rig.ask("Why?")
    assert ("other" in llm.paths[-1], "rash" in str(llm.requests[-1])) == (True, False)


@pytest.mark.parametrize("is_hosted", [True, False])
def test_a_hosted_voice_is_sent_no_answer_to_an_unfinished_question(start, monkeypatch, is_hosted):
    monkeypatch.setattr("mochiface.models.settings.is_loopback", lambda _: not is_hosted)
    rig, said = start(), []

    async def voice(text):
        said.append(text)
        return b""

    draft = rig.runtime.tasks.call(rig.brain._thinker.draft, "Why?", voice)
    until(draft.reply.written.done)
    rig.settle()
    assert said == ([] if is_hosted else ["Fine."])
    rig.runtime.tasks.call(draft.confirm)
    until(lambda: said == ["Fine."])


@pytest.mark.parametrize("is_hosted", [True, False])
def test_idle_chatter_is_not_sent_to_a_hosted_voice(start, monkeypatch, is_hosted):
    monkeypatch.setattr("mochiface.models.settings.is_loopback", lambda _: not is_hosted)
    with audio_server() as voice:
        rig = start({"voice.url": voice.url}, mode="marvin")
        chatter = Play(clip=1000, what=Line(about="chatter", text="Nobody asked."), volume=1)
        rig.runtime.tasks.call(rig.robot._conversation.speech._change_line, chatter)
        until(lambda: is_hosted or "Nobody asked" in str(voice.requests))
        rig.ask("Why?")
        assert ("Nobody asked" in str(voice.requests)) != is_hosted


def test_closing_ends_a_silent_answer_with_a_plain_error(start, llm):
    rig, llm.replies = start(), [[gate()]]
    with ThreadPoolExecutor() as threads:
        answer = threads.submit(lambda: list(rig.brain.answer("Why?")))
        until(lambda: llm.requests)
        rig.robot.close()
        with pytest.raises(MochifaceError, match="closed"):
            answer.result(20)


def test_a_proxy_never_sees_a_request_to_this_machine(llm, monkeypatch):
    for name in ("HTTP_PROXY", "http_proxy"):
        monkeypatch.setenv(name, f"http://127.0.0.1:{free_port()}")
    for name in ("NO_PROXY", "no_proxy"):
        monkeypatch.delenv(name, raising=False)
    assert stream(llm.url) == "Fine."


@pytest.mark.parametrize(
    ("reply", "why"),
    [
        ((401, ECHO), "refused the key"),
        ((429, ECHO), "busy or out of credit"),
        ((404, b'{"error": "model \\"m\\" not found"}'), 'model "m" not found'),
        ((500, ECHO), "No good: (the key)"),
        ((200, b"<html>A router's page</html>"), "OpenAI-compatible"),
        ([b"data: " + ECHO + b"\n\n"], "No good: (the key)"),
        (["The answer i", CUT], "broke off"),
        ([], "nothing to say"),
        (["<think>So.</think> ... 🙂"], "nothing to say"),
        ([gate()], "went quiet"),
    ],
)
def test_one_failure_makes_it_briefly_sad_and_says_why(start, llm, wyoming, caplog, reply, why):
    caplog.set_level(logging.DEBUG)
    patience = 0.2 if why == "went quiet" else 20
    rig = start({"llm.key": KEY, "llm.timeout_seconds": patience, "sad_seconds": 0.05})
    llm.replies = [reply]
    answer = rig.asking("Hello?").result(20)
    assert answer.reply == ""
    assert why in answer.problem
    until(lambda: rig.names("state") == ["thinking", "sad", "idle", "talking", "idle"])
    assert why in rig.warnings
    assert answer.problem.startswith(wyoming.said[0])
    assert KEY not in f"{answer} {rig.trace} {rig.outcomes} {caplog.text} {rig.runtime.settings}"

    rig.edit({"llm.timeout_seconds": 20})
    assert rig.ask("Hello?").reply == "Fine."
    assert rig.warnings == ""


def test_a_dead_server_is_named_and_a_new_one_needs_no_restart(start, llm):
    port = free_port()
    rig = start({"llm.url": f"http://127.0.0.1:{port}/v1"})
    assert f"Check that it runs at 127.0.0.1:{port}" in rig.ask("Hello?").problem
    rig.edit({"llm.url": llm.url, "llm.model": "other", "llm.key": KEY})
    assert rig.ask("Hello?").reply == "Fine."
    assert (llm.requests[0]["model"], llm.keys) == ("other", [f"Bearer {KEY}"])


def test_a_stream_cut_halfway_says_what_it_has_and_then_why(start, llm, wyoming):
    rig = start()
    llm.replies = [["It is blue. And the reas", CUT]]
    answer = rig.ask("Why?")
    assert answer.reply == "It is blue."
    assert "broke off" in answer.problem
    assert rig.names("state")[:3] == ["thinking", "talking", "sad"]
    assert wyoming.said[0] == "It is blue."


def test_a_reply_that_runs_out_of_tokens_ends_on_a_whole_sentence(start, llm):
    llm.replies = [["It is blue. And the", chunk(finish="length")]]
    answer = start().ask("Why?")
    assert (answer.reply, answer.problem) == ("It is blue.", None)


def test_a_model_that_never_stops_is_hung_up_on(start, llm):
    llm.replies = [["And on it goes. "] * 200 + [gate()]]
    assert 10 < len(list(start().brain.answer("Talk"))) < 200
    until(lambda: llm.hung_up)


@pytest.mark.parametrize(
    "text",
    [
        f'[llm]\nurl = "https://me:{KEY}@example.com"',
        f'[llm]\nurl = "https://example.com/v1?key={KEY}"',
        f'[llm]\nurl = "{KEY}"',
        f'[llm]\nkey = "{KEY}\\nmore"',
        f'[llm]\nkey = ["{KEY}"]',
        f'[voice]\nurl = "tcp://{KEY}"',
    ],
)
def test_a_bad_setting_is_named_without_its_value(home, write, text):
    write("settings.toml", text)
    with pytest.raises(MochifaceError, match=r"(llm|voice)\.(url|key)") as error:
        load_settings(home)
    assert KEY not in str(error.value)


def test_an_address_with_a_doubled_dot_cannot_be_reached(monkeypatch):
    monkeypatch.setenv("no_proxy", "*")
    with pytest.raises(MochifaceError, match=r"cannot reach .* at 127\.0\.\.1:8080"):
        stream("http://127.0..1:8080")
