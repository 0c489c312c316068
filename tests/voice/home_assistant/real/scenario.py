"""An owner's first hour with Home Assistant. `test_real.py` runs it, in a network namespace."""

import os
import socket
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from mochiface.bridges.home_assistant import media, pipeline_run
from mochiface.bridges.home_assistant.identity import ensure_identity
from tests.voice import servers
from tests.voice.home_assistant.client import link_of
from tests.voice.home_assistant.conftest import NO_SERVERS
from tests.voice.home_assistant.real.house import PATIENCE_SECONDS, URL, House, eventually
from tests.voice.rig import Microphone

SATELLITE, LAMP = "assist_satellite.mochi_assist_satellite", "input_boolean.lamp"
SETTINGS = NO_SERVERS | {"listening_seconds": 120, "listening_total_seconds": 180}
SETTINGS |= {"thinking_seconds": 180}


@pytest.fixture
def house(tmp_path):
    names = {name for _, name in socket.if_nameindex()}
    assert {"house0", "house1"} <= names, "This must run in the namespace that test_real.py makes."
    house = House(tmp_path / "house")
    house.start()
    yield house
    house.process.kill()


def test_an_owners_first_hour(house, start, command, wyoming, llm, write, monkeypatch):
    # A slow machine is no fault of the link's.
    monkeypatch.setattr(pipeline_run, "START_SECONDS", PATIENCE_SECONDS)
    monkeypatch.setattr(media, "FETCH_SECONDS", PATIENCE_SECONDS)
    key = command("home-assistant", "--answers", "home-assistant").out.splitlines()[1]
    rig = start(SETTINGS, host="0.0.0.0")
    add_speech(house, wyoming)
    adopt(house, key)
    use_entities(house, rig)
    announce(house, rig, wyoming)
    assert "no_answer" in ask(house)["error"].values()
    microphone = open_microphone(house, rig)
    speak(house, rig, microphone, wyoming)
    answer_its_question(house, rig, microphone, wyoming)
    time_something(house, rig)

    write("modes/owl/mode.json", {"name": "owl"})
    eventually(
        lambda: "owl" in house.states()["select.mochi_mode"]["attributes"].get("options", ())
    )

    rig.robot.close()
    house.reach("sensor.mochi_state", "unavailable")
    rig = start(SETTINGS | {"hearing.listen": False}, host="0.0.0.0")
    house.reach("sensor.mochi_state", "idle")
    house.stop()
    eventually(lambda: not link_of(rig).status()["connected"])
    house.start()
    house.reach(SATELLITE, "idle")

    key = command("home-assistant", "--renew", "--answers", "robot").out.splitlines()[1]
    assert house.step(house.waiting_flow("reauth"), noise_psk=key)["reason"] == "reauth_successful"
    house.reach("sensor.mochi_state", "idle")
    use_its_tools(house, rig, llm)


def add_speech(house, wyoming):
    wyoming.ms_per_letter = 30
    house.add("wyoming", host="127.0.0.1", port=int(wyoming.url.rpartition(":")[2]))
    engines = {"stt_engine": house.find("stt."), "tts_engine": house.find("tts.")}
    languages = ("language", "conversation_language", "stt_language", "tts_language")
    pipeline = house.command(
        "assist_pipeline/pipeline/create",
        name="Spoken",
        conversation_engine="conversation.home_assistant",
        **engines,
        **dict.fromkeys(languages, "en"),
        **dict.fromkeys(("tts_voice", "wake_word_entity", "wake_word_id")),
    )
    house.command("assist_pipeline/pipeline/set_preferred", pipeline_id=pipeline["id"])
    exposure = {"assistants": ["conversation"], "entity_ids": [LAMP], "should_expose": True}
    house.command("homeassistant/expose_entity", **exposure)


def adopt(house, key):
    flow = house.step(house.waiting_flow("zeroconf"))
    assert flow["step_id"] == "encryption_key"
    assert house.step(flow, noise_psk="A" * 43 + "=")["errors"] == {"base": "invalid_psk"}
    assert house.step(flow, noise_psk=key)["type"] == "create_entry"
    house.reach(SATELLITE, "idle")


def use_entities(house, rig):
    house.reach("select.mochi_mode", "mochi")
    house.call("select.select_option", "select.mochi_mode", option="marvin")
    house.call("number.set_value", "number.mochi_volume", value=70)
    eventually(lambda: (rig.robot.mode, rig.runtime.settings.volume) == ("marvin", 0.7))
    rig.robot.mode = "hal"
    rig.robot.send("face_seen")
    house.reach("select.mochi_mode", "hal")
    house.reach("binary_sensor.mochi_presence", "on")
    sense = "event.mochi_sense"
    eventually(lambda: house.states()[sense]["attributes"]["event_type"] == "face_seen")

    house.call("switch.turn_on", "switch.mochi_microphone")
    eventually(lambda: "may not" in rig.warnings)
    assert not rig.runtime.settings.hearing.listen
    actions = "esphome." + ensure_identity(rig.home).name.replace("-", "_")
    house.call(f"{actions}_show", text="Bins")
    assert notes(rig) == ["Bins"]
    house.call(f"{actions}_hide")
    assert notes(rig) == []


def announce(house, rig, wyoming):
    rig.speaker.clips.clear()
    house.call("assist_satellite.announce", SATELLITE, message="The washing is done.")
    assert "announcement" not in rig.warnings
    assert wyoming.said == ["The washing is done."]
    assert rig.fields("say")[-1]["text"] == "The washing is done."
    _chime, words = rig.speaker.clips
    assert len(words) // 32 == pytest.approx(600, abs=150)
    rig.reach("idle")


def open_microphone(house, rig):
    rig.robot.attach(microphone := Microphone())
    rig.brain.listen(True)
    eventually(lambda: rig.brain.hearing.is_open)
    house.reach("switch.mochi_microphone", "on")
    return microphone


def speak(house, rig, microphone, wyoming):
    rig.trace.clear()
    wyoming.transcript = "Turn on the lamp."
    rig.robot.send("wake_word")
    rig.settle()
    microphone.say(Path(os.environ["QUESTION"]).read_bytes())
    eventually(lambda: "idle" in rig.names("state"))
    assert rig.names("state") == ["listening", "thinking", "talking", "idle"], rig.warnings
    assert any(wyoming.heard[-1])
    assert rig.captions[-1] == wyoming.said[-1]
    assert len(rig.speaker.clips[-1]) // 32 == pytest.approx(30 * len(wyoming.said[-1]), abs=150)
    house.reach(LAMP, "on")
    house.reach(SATELLITE, "idle")


def ask(house):
    action = {"domain": "assist_satellite", "service": "ask_question", "return_response": True}
    question = {"entity_id": SATELLITE, "question": "Tea?", "preannounce": False}
    return house.send("call_service", service_data=question, **action)


def answer_its_question(house, rig, microphone, wyoming):
    wyoming.transcript = "Yes please."
    with ThreadPoolExecutor() as pool:
        asking = pool.submit(ask, house)
        eventually(lambda: rig.robot.state == "listening")
        rig.settle()
        microphone.say(Path(os.environ["QUESTION"]).read_bytes())
        assert asking.result()["result"]["response"]["sentence"] == "Yes please."
    rig.reach("idle")


def time_something(house, rig):
    timers = house.find("timer_list.")
    house.call("timer_list.create_timer", timers, name="tea", duration={"seconds": 1})
    house.call("timer_list.create_timer", timers, name="bread", duration={"hours": 1})
    eventually(lambda: any(name.endswith("/timer") for name in rig.names("sound")))
    rig.robot.send("touched")
    eventually(lambda: [text.split()[-1] for text in notes(rig)] == ["bread"])


def use_its_tools(house, rig, llm):
    """The manual's recipe, with a stand-in for the language model."""
    house.add("mcp_server")
    house.call("input_boolean.turn_on", LAMP)
    recipe = {"url": f"{URL}/api/mcp", "key": house.token, "trusted": True}
    rig.edit({"llm.url": llm.url} | {f"mcp.house.{name}": recipe[name] for name in recipe})
    eventually(lambda: rig.brain.skills.sources.offered)

    def turn_off(request):
        names = [tool["function"]["name"] for tool in request["tools"]]
        return servers.call(next(n for n in names if n.endswith("TurnOff")), '{"name": "Lamp"}')

    llm.replies = [turn_off, ["There. Darkness."]]
    assert rig.ask("Turn off the lamp.").reply == "There. Darkness."
    house.reach(LAMP, "off")


def notes(rig):
    return [note["text"] for note in rig.runtime.snapshot().notes]
