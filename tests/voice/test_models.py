"""Consent, downloads and the models' processes. The hub is a server on loopback."""

import subprocess
import sys
import threading
from contextlib import closing

import httpx
import pytest

from mochiface import MochifaceError
from mochiface.models import engines, store
from mochiface.models.catalog import MB, find_model
from mochiface.models.slots import BUSY
from mochiface.models.store import InterruptedDownloadError
from mochiface.runtime.settings import load_settings
from tests.driving import until
from tests.voice.rig import own_file
from tests.voice.servers import free_port

# The first run downloads the models.
pytestmark = [pytest.mark.usefixtures("voice_extra"), pytest.mark.timeout(1800)]

LOCAL = {"llm.url": None, "voice.url": None, "hearing.url": None}
WEIGHTS = bytes(range(256)) * 4000


def slot_of(rig, kind):
    return next(each for each in rig.brain.status()["faculties"] if each["kind"] == kind)


def prepare(home, name="someone/model/small.gguf", kind="llm"):
    return store.prepare(find_model(kind, name, home), 0, lambda *_: None, threading.Event())


@pytest.fixture
def voice_on_hub(hub, smallest):
    file = own_file("voice", "*.onnx")
    for name in ("en_US-ljspeech-medium", "en_GB-owl-low"):
        hub.files[f"{name}.onnx"] = file.read_bytes()
        hub.files[f"{name}.onnx.json"] = file.with_suffix(".onnx.json").read_bytes()
    return hub


def test_nothing_is_requested_before_the_yes_which_names_the_size(start, hub, home):
    rig = start(LOCAL | {"llm.lines": True}, mode="hal")
    assert "Download 1.1 GB from huggingface.co" in rig.brain.status()["consent"]["question"]
    assert "needs a download of 726 MB" in rig.ask("Hello?").problem
    assert rig.ask("What time is it?").problem is None
    assert (hub.requests, (home / "models").exists()) == ([], False)


def test_the_question_offers_a_choice_with_sizes_and_fit(start, hub, monkeypatch):
    monkeypatch.setattr(store, "total_memory_bytes", lambda: 2000 * MB)
    choices = start(LOCAL).brain.status()["consent"]["choices"]
    assert [(each["name"], each["bytes"] // MB, each["fits"]) for each in choices] == [
        ("skills", 357, True),
        ("quick", 1083, True),
        ("larger", 3782, False),
        ("server", 357, True),
    ]
    assert "3.8 GB to download" in choices[2]["text"]
    assert "too much for this machine" in choices[2]["text"]


@pytest.mark.parametrize(
    ("choice", "wanted"),
    [("skills", None), ("quick", "360M"), ("larger", "1.7B"), ("server", None)],
)
def test_only_what_is_chosen_is_fetched_and_the_choice_is_kept(
    start, hub, llm, home, choice, wanted
):
    rig = start(LOCAL, serve=True, remember=True)
    server = {"url": llm.url, "model": "mine"} if choice == "server" else {}
    with httpx.Client(base_url=rig.robot.url + "/api/brain", trust_env=False) as client:
        for wrong in ({"choice": "huge"}, {"choice": "server"}, {"choice": "server", "url": "x"}):
            assert client.post("/consent", json=wrong).status_code == 422
        assert hub.requests == []
        assert client.post("/consent", json={"choice": choice, **server}).json()["consent"] is None
    until(lambda: {slot.state for slot in rig.brain.models.slots.values()}.isdisjoint(BUSY))
    assert ("SmolLM2" in rig.warnings, (wanted or "whisper") in rig.warnings) == (
        bool(wanted),
        True,
    )
    assert rig.ask("What is six times seven?").skill == "calculate"
    assert rig.ask("Why?").reply == ("Fine." if server else "")
    chosen = rig.runtime.settings.llm
    rig.robot.close()
    assert load_settings(home).llm == chosen


def test_a_download_that_is_stopped_waits_for_a_new_yes_in_the_next_run_too(
    start, hub, monkeypatch
):
    monkeypatch.setattr("mochiface.models.local.FIRST_RETRY_SECONDS", 600)
    hub.files["small.gguf"], hub.cut_at = WEIGHTS, 300_000
    settings = {"llm.url": None, "llm.model": "someone/model/small.gguf"}
    rig = start(settings, download=True)
    until(lambda: "paused" in slot_of(rig, "llm")["problem"])
    rig.brain.stop_downloads()
    assert rig.brain.status()["consent"]
    rig.robot.close()
    rig = start(settings)
    until(lambda: rig.brain.status()["consent"])
    rig.brain.agree()
    until(lambda: ("GET", "small.gguf", "bytes=300000-") in hub.requests)


def test_a_model_that_the_user_names_is_asked_about_with_the_hubs_size(start, hub, home):
    hub.files["small.gguf"], hub.sizes["small.gguf"] = WEIGHTS, 420 * MB
    rig = start({"llm.url": None, "llm.model": "someone/model/small.gguf"})
    consent = until(lambda: rig.brain.status()["consent"])
    assert consent["question"].startswith("Download 420 MB")
    assert ([each[0] for each in hub.requests], (home / "models").exists()) == (["HEAD"], False)
    hub.sizes.clear()
    rig.brain.agree()
    until(lambda: list(home.rglob("small.gguf")))


@pytest.mark.parametrize(("name", "why"), [("huge", "too small"), ("gone", "has no open model")])
def test_no_yes_is_asked_for_a_model_that_could_not_be_had(start, hub, name, why):
    hub.files["huge.gguf"], hub.sizes["huge.gguf"] = WEIGHTS, 10**14
    rig = start({"llm.url": None, "llm.model": f"someone/model/{name}.gguf"})
    until(lambda: why in rig.warnings)
    assert rig.brain.status()["consent"] is None


def test_with_no_hub_the_question_says_that_the_size_is_not_known(start, monkeypatch):
    monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{free_port()}")
    rig = start({"llm.url": None, "llm.model": "someone/model/small.gguf"})
    assert "size not known" in until(lambda: rig.brain.status()["consent"])["question"]


def test_after_the_yes_it_downloads_recovers_speaks_and_then_needs_no_network(start, voice_on_hub):
    hub, seen = voice_on_hub, []
    hub.cut_at = 10 * MB
    rig = start({"voice.url": None})
    rig.brain.on_status = lambda: seen.append(slot_of(rig, "voice"))
    rig.brain.agree()
    until(lambda: slot_of(rig, "voice")["state"] == "ready", 90)
    assert ("GET", "en_US-ljspeech-medium.onnx", f"bytes={10 * MB}-") in hub.requests
    assert any("paused" in each["problem"] for each in seen)
    done = [each["done_bytes"] for each in seen]
    assert done == sorted(done)
    assert len(set(done)) > 50
    rig.robot.close()

    hub.requests.clear()
    again = start({"voice.url": None})
    again.robot.say("Hello.", wait=True)
    assert (len(again.speaker.clips), hub.requests) == (1, [])


def test_a_modes_voice_is_asked_about_and_the_default_speaks_meanwhile(start, voice_on_hub, write):
    write("modes/owl/mode.json", {"name": "owl", "voice": "en_GB-owl-low"})
    rig = start({"voice.url": None})
    rig.brain.agree()
    until(lambda: slot_of(rig, "voice")["state"] == "ready", 90)
    rig.ask("Switch to owl mode")
    assert len(rig.speaker.clips) == 1
    assert rig.brain.status()["consent"]["models"] == [{"name": "en_GB-owl-low", "bytes": 64 * MB}]
    assert not [name for _, name, _ in voice_on_hub.requests if "owl" in name]


def test_an_interrupted_download_carries_on_in_the_next_run_with_no_second_yes(hub, home):
    hub.files["small.gguf"], hub.cut_at = WEIGHTS, 300_000
    with pytest.raises(InterruptedDownloadError):
        prepare(home)
    model = find_model("llm", "someone/model/small.gguf", home)
    assert (store.ready_file(model), store.needs_consent(model)) == (None, False)
    assert prepare(home).read_bytes() == WEIGHTS
    assert hub.requests[-1] == ("GET", "small.gguf", "bytes=300000-")
    assert not list(home.rglob("*.part"))


def test_a_damaged_download_is_thrown_away(hub, home):
    hub.files["small.gguf"], hub.damage = WEIGHTS, True
    with pytest.raises(InterruptedDownloadError, match="damaged"):
        prepare(home)
    assert prepare(home).read_bytes() == WEIGHTS


def test_a_model_that_cannot_be_converted_is_refused_before_its_weights_are_fetched(hub, home):
    hub.files = dict.fromkeys(("tokenizer.json", "tokenizer_config.json"), b"{}")
    hub.files |= {"model.safetensors": WEIGHTS, "config.json": b'{"model_type": "qwen2"}'}
    with pytest.raises(MochifaceError, match=r"Name SmolLM2, or a \.gguf file"):
        prepare(home, "someone/model")
    assert ("GET", "model.safetensors", None) not in hub.requests


def test_a_model_that_is_too_big_is_refused_before_it_is_fetched(start, hub, home, monkeypatch):
    monkeypatch.setattr(store, "total_memory_bytes", lambda: 512 * MB)
    rig = start({"llm.url": None}, download=True)
    assert "set url to an OpenAI-compatible server" in rig.ask("Hello?").problem
    assert hub.requests == []

    hub.files["small.gguf"], hub.sizes["small.gguf"] = WEIGHTS, 4000 * MB
    with pytest.raises(MochifaceError, match=r"needs 4\.2 GB of memory"):
        prepare(home)
    assert [method for method, _, _ in hub.requests] == ["HEAD"]


@pytest.mark.parametrize(
    ("name", "why"),
    [
        ("llama3", "There is no model 'llama3'"),
        ("../../elsewhere/x", "There is no model"),
        ("nobody/nothing", "has no open model nobody/nothing"),
        ("empty", "holds no model"),
        ("broken.gguf", "A model failed"),
    ],
)
def test_a_model_that_cannot_be_had_is_a_warning_and_the_rest_runs(start, hub, write, name, why):
    write("broken.gguf", WEIGHTS)
    write("empty/readme.txt", "")
    rig = start({"llm.url": None, "llm.model": name}, download=True)
    until(lambda: why in rig.warnings, 60)
    assert why in rig.ask("Hello?").problem
    assert rig.ask("What time is it?").problem is None


def test_the_embedded_model_answers_nobody_without_its_key(smallest):
    url, key = smallest.run(smallest.slots["llm"].call("address"))
    origin = "/".join(url.split("/")[:3])
    assert origin.startswith("http://127.0.0.1:")
    with httpx.Client(trust_env=False) as client:
        for path in ("/", "/health", "/props", "/slots", "/v1/models", "/v1/chat/completions"):
            assert client.get(origin + path).status_code in (401, 404)
        assert client.post(url + "/chat/completions", json={}).status_code == 401
        assert client.get(url + "/models", headers={"Authorization": f"Bearer {key}"}).is_success


def test_the_voice_starts_no_telemetry(smallest, tmp_path, monkeypatch):
    """Its first act is to write an identifier for the machine and the session."""
    (folder := tmp_path / "user").mkdir()
    for name in ("HOME", "TMPDIR", "XDG_CACHE_HOME"):
        monkeypatch.setenv(name, str(folder))
    monkeypatch.delenv("ORT_DISABLE_TELEMETRY", raising=False)
    with closing(engines.start_worker(0)) as worker:
        worker.run(engines.load, "piper.Piper", own_file("voice", "*.onnx"), 1)
    assert list(folder.iterdir()) == []


def test_a_users_own_file_runs_comes_back_after_a_crash_and_ends_with_the_robot(start, smallest):
    file = own_file("llm", "*.gguf")
    rig = start({"llm.url": None, "llm.model": str(file)})
    assert rig.brain.status()["consent"] is None
    assert "Paris" in rig.ask("What is the capital of France?").reply
    slot = rig.brain.models.slots["llm"]
    slot.worker.close()
    assert rig.ask("What do cows eat?").reply
    rig.robot.close()
    assert not slot.worker.is_alive


def test_a_worker_ends_when_its_robot_is_killed(smallest):
    import psutil

    file = own_file("llm", "*.gguf")
    program = (
        "import sys; from mochiface.models import engines; worker = engines.start_worker(0);"
        "worker.run(engines.load, 'llama.Llama', sys.argv[1], 1); print(); input()"
    )
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-uc", program, file], **pipes) as robot:
        robot.stdout.readline()
        [worker] = psutil.Process(robot.pid).children()
        robot.kill()

    def has_ended():
        try:
            return worker.status() == psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return True

    until(has_ended)
