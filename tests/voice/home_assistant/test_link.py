import json
import socket
import subprocess
import sys
from types import SimpleNamespace

import aioesphomeapi as esphome
import httpx
import pytest

from mochiface.bridges.home_assistant import connection, device, discovery, link
from mochiface.bridges.home_assistant.identity import ensure_identity, files_of
from mochiface.doctor import examine
from mochiface.runtime.settings import load_settings, save_settings
from tests.driving import until
from tests.voice.home_assistant.client import link_of, port_of
from tests.voice.home_assistant.conftest import NO_SERVERS, ON
from tests.voice.servers import free_port


@pytest.fixture(autouse=True)
def no_announcing(monkeypatch):
    """A robot on loopback must never get as far as making an mDNS socket."""
    made = []
    monkeypatch.setattr(discovery, "AsyncZeroconf", lambda *args, **_: made.append(args))
    yield
    assert made == []


def is_closed(client):
    client.settimeout(20)
    try:
        while client.recv(1000):
            pass
    except ConnectionResetError:
        pass
    return True


def test_it_is_off_and_unloaded_until_it_is_turned_on(silent_home):
    program = """
import json, sys, mochiface
with mochiface.Robot(body=[], serve=True, port=0):
    print(json.dumps([name for name in sys.modules if "." not in name]))
"""
    loaded = json.loads(subprocess.check_output([sys.executable, "-c", program]))
    assert not {"aioesphomeapi", "noise", "zeroconf"} & set(loaded)
    assert not files_of(silent_home)[1].exists()


def test_the_command_turns_a_running_robot_on_and_off(start, connect, command, home):
    rig, port = start(), free_port()
    done = command("home-assistant", "--port", port)
    key = ensure_identity(home).key
    assert key in done.out.splitlines()
    assert str(port) in done.out
    assert files_of(home)[1].stat().st_mode & 0o077 == 0
    client = connect(rig, key)
    assert (port_of(rig), client.info.friendly_name) == (port, "Mochi")
    assert key in command("home-assistant", "--answers", "home-assistant").out
    assert load_settings(home).home_assistant.is_answering

    command("home-assistant", "--off")
    until(lambda: client.goodbyes and not link_of(rig).status()["port"])
    assert rig.robot._conversation.hear is None
    with pytest.raises(ConnectionRefusedError):
        socket.create_connection(("127.0.0.1", port))


def test_plain_text_and_a_wrong_key_are_refused(start, connect):
    rig = start(ON)
    with pytest.raises(esphome.RequiresEncryptionAPIError):
        connect(rig, key="")
    with pytest.raises(esphome.InvalidEncryptionKeyAPIError):
        connect(rig, key="A" * 43 + "=")
    until(lambda: "wrong key" in rig.warnings)
    connect(rig)
    assert rig.warnings == ""


def test_a_new_key_shuts_out_the_old_and_keeps_the_identity(linked, connect, command, home):
    (rig, client), old = linked(), ensure_identity(home)
    command("home-assistant", "--renew")
    until(lambda: client.goodbyes)
    with pytest.raises(esphome.InvalidEncryptionKeyAPIError):
        connect(rig, old.key)
    assert connect(rig).info.mac_address == client.info.mac_address


def test_the_page_shows_and_renews_the_key_and_the_settings_never_hold_it(linked, home):
    rig, client = linked(serve=True)
    url, key = rig.robot.url + "/api/", ensure_identity(home).key
    status = httpx.get(url + "home-assistant")
    assert status.json()["connected"]
    assert key not in status.text + httpx.get(url + "settings").text
    assert httpx.post(url + "home-assistant/key").json() == {"key": key}
    assert httpx.post(url + "home-assistant/key/renew").json()["key"] != key
    until(lambda: client.goodbyes)


def test_a_restarted_robot_is_the_same_device_on_the_same_port(linked):
    settings = {"home_assistant.port": free_port()}
    rig, before = linked(settings)
    rig.robot.close()
    assert until(lambda: before.goodbyes) == [True]
    assert linked(settings)[1].info == before.info


def test_a_busy_port_is_a_warning_until_it_is_free(start, connect, monkeypatch):
    monkeypatch.setattr(link, "RETRY_SECONDS", 0.05)
    with socket.create_server(("127.0.0.1", 0)) as other:
        rig = start(ON | {"home_assistant.port": other.getsockname()[1]})
        until(lambda: "is in use" in rig.warnings)
    connect(rig)
    assert rig.warnings == ""


def test_a_damaged_key_opens_nothing_until_it_is_renewed(start, connect, command, write):
    write("home_assistant/key", "secret")
    rig = start(ON)
    until(lambda: "--renew" in rig.warnings)
    assert link_of(rig).status()["port"] is None
    assert "--renew" in command("home-assistant").err
    command("home-assistant", "--renew")
    connect(rig)


def test_a_key_file_from_another_editor_is_the_same_key(home):
    identity = ensure_identity(home)
    files_of(home)[1].write_text(f" {identity.key}\r\n", encoding="utf-8-sig")
    assert ensure_identity(home) == identity


def test_clients_with_no_key_cannot_keep_home_assistant_out(linked, connect):
    rig, first = linked()
    address = ("127.0.0.1", port_of(rig))
    idle = [socket.create_connection(address) for _ in range(device.MOST_CONNECTIONS + 4)]
    connect(rig).settle()
    first.settle()
    assert is_closed(idle[0])
    for each in idle:
        each.close()


def test_a_silent_client_is_dropped_unless_it_answers_pings(linked, monkeypatch):
    monkeypatch.setattr(connection, "SILENCE_SECONDS", 2)
    rig, client = linked()
    monkeypatch.setattr(connection, "HANDSHAKE_SECONDS", 4.5)
    with socket.create_connection(("127.0.0.1", port_of(rig))) as silent:
        assert is_closed(silent)
    assert link_of(rig).status()["connected"]
    with client.frozen():
        until(lambda: not link_of(rig).status()["connected"])


@pytest.mark.parametrize(
    ("bound", "announced"),
    [
        ("127.0.0.1", []),
        ("::1", []),
        ("192.0.2.7", ["192.0.2.7"]),
        ("0.0.0.0", ["192.0.2.7", "198.51.100.1"]),
        ("::", ["2001:db8::7"]),
    ],
)
def test_only_addresses_that_others_can_reach_are_announced(bound, announced, monkeypatch):
    own = ["127.0.0.1", "192.0.2.7", "198.51.100.1", ("::1",), ("fe80::1",), ("2001:db8::7",)]
    ips = [SimpleNamespace(ip=each) for each in own]
    monkeypatch.setattr("ifaddr.get_adapters", lambda: [SimpleNamespace(ips=ips)])
    assert discovery.addresses_for(bound) == announced


def test_no_model_is_asked_for_while_home_assistant_answers(voice_extra, start, hub):
    answers = {"home_assistant.answers": "Home Assistant", "understanding.model": None}
    rig = start(ON | NO_SERVERS | answers | {"mode": "marvin"})
    assert rig.brain.status()["consent"] is None
    assert {each["state"] for each in rig.brain.status()["faculties"]} == {"off"}
    assert "4" in rig.ask("What is 2 plus 2?").reply
    assert "while Home Assistant answers" in rig.ask("Who wrote Hamlet?").problem
    assert hub.requests == []
    rig.edit({"voice.model": "en_US-ljspeech-medium"})
    assert len(rig.brain.status()["consent"]["models"]) == 1
    rig.edit({"home_assistant.answers": "robot"})
    assert len(rig.brain.status()["consent"]["models"]) > 3


def test_the_doctor_knows_whose_the_port_is(start, home):
    def findings():
        found = examine(home, with_brain=False)
        return [(each.verdict, each.text) for each in found if each.subject == "home assistant"]

    assert findings() == []
    port = free_port()
    save_settings(home, ON | {"home_assistant.port": port})
    assert "is free" in findings()[0][1]
    with socket.create_server(("127.0.0.1", port)):
        assert findings() == [("fault", f"Another program has port {port}.")]
    port_of(start({"home_assistant.answers": "home_assistant"}))
    assert findings() == [
        ("ok", f"The running robot listens on port {port}."),
        ("warning", "Home Assistant is to answer, but the microphone is closed."),
    ]
