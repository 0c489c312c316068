"""What `mochiface doctor` says of the brain."""

import json
import sys

import pytest

from mochiface.doctor import examine
from mochiface.models import store
from mochiface.models.catalog import MB
from mochiface.runtime.settings import save_settings
from tests.pulse import pulse_server
from tests.voice.servers import free_port

KEY = "sk-not-a-real-key-1234"


@pytest.fixture
def finding(home):
    def find(subject, settings):
        save_settings(home, settings)
        (found,) = [each for each in examine(home) if each.subject == subject]
        return f"{found.verdict}: {found.text} {found.fix}"

    return find


def test_each_server_is_really_asked(finding, llm, wyoming):
    urls = {"llm.url": llm.url, "llm.key": KEY}
    urls |= {"voice.url": wyoming.url, "hearing.url": wyoming.url}
    for kind in ("llm", "voice", "hearing"):
        assert finding(kind, urls).startswith("ok: The server answers")
    assert (llm.keys[0], bool(wyoming.said), bool(wyoming.heard)) == (f"Bearer {KEY}", True, True)


@pytest.mark.parametrize(("status", "words"), [(401, "Check key"), (404, "Check url and model")])
def test_a_refusal_is_a_fault_that_never_shows_the_key(finding, llm, status, words):
    llm.usual = (status, json.dumps({"error": f"No good: {KEY}"}).encode())
    said = finding("llm", {"llm.url": llm.url, "llm.key": KEY})
    assert (said.startswith("fault"), words in said, KEY in said) == (True, True, False)


@pytest.mark.parametrize(
    ("kind", "scheme"), [("llm", "http"), ("voice", "tcp"), ("hearing", "tcp")]
)
def test_a_dead_server_is_a_fault(finding, kind, scheme):
    address = f"127.0.0.1:{free_port()}"
    said = finding(kind, {f"{kind}.url": f"{scheme}://{address}"})
    assert (said.startswith("fault"), address in said) == (True, True)


def test_a_missing_extra_is_a_fault_only_for_a_model_that_was_asked_for(finding, monkeypatch):
    monkeypatch.setitem(sys.modules, "xllamacpp", None)
    assert finding("llm", {}).startswith("warning: I have no language model. Install the voice")
    assert finding("llm", {"llm.model": "someone/model"}).startswith("fault")
    assert finding("llm", {"llm.model": "none"}).startswith("ok")


def test_models_are_looked_for_on_disk_and_never_fetched(voice_extra, finding, hub, home, write):
    assert "will ask to download openai/whisper-base (293 MB)" in finding("hearing", {})
    assert "will ask to download someone/model." in finding("llm", {"llm.model": "someone/model"})
    write("own.gguf", b"weights")
    assert finding("llm", {"llm.model": "own.gguf"}).startswith("ok: own.gguf is here")
    assert (hub.requests, (home / "models").exists()) == ([], False)


def test_too_little_memory_names_the_way_out(voice_extra, finding, monkeypatch):
    monkeypatch.setattr(store, "total_memory_bytes", lambda: 512 * MB)
    said = finding("llm", {})
    assert said.startswith("warning: This machine is too small")
    assert "set url to an OpenAI-compatible server" in said


def test_with_listening_on_the_microphone_and_wake_word_are_checked(voice_extra, finding, program):
    with pulse_server(program, ("room",), microphone="room"):
        assert finding("microphone", {"hearing.listen": True}).startswith("ok")
        assert "fault: No microphone matches" in finding("microphone", {"hearing.device": "attic"})
        assert "wake word 'hey_you'" in finding("microphone", {"hearing.wake_word": "hey_you"})
