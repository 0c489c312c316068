"""Letting boards in, keeping others out, and each board's own robot."""

import asyncio
import json
import subprocess
import sys

import httpx
import pytest
import websockets
from hypothesis import given
from hypothesis import strategies as st

from mochiface import MochifaceError
from mochiface.bridges.xiaozhi import pairing
from mochiface.bridges.xiaozhi.opus import Decoder
from mochiface.bridges.xiaozhi.protocol import ProtocolError, framed, read_message, unframed
from tests.voice.xiaozhi.firmware import SILENCE, Firmware, eventually


async def test_it_is_off_until_it_is_turned_on(start_hub):
    main = start_hub({"xiaozhi.enabled": None})
    assert Firmware(main.url).post().status_code == 404
    assert main.api.get("/devices").json() == []
    assert main.api.post("/devices/pair", json={"code": "123456"}).status_code == 409
    main.rig.edit({"xiaozhi.enabled": True})
    status = main.api.get("/xiaozhi").json()
    assert (status["addresses"], status["obstacle"]) == ([f"{main.url}/xiaozhi/ota/"], "loopback")
    await (board := main.pair()).connect()
    main.rig.edit({"xiaozhi.enabled": False})
    await eventually(lambda: not board.is_connected)
    assert board.post().status_code == 404


def test_a_robot_with_no_boards_loads_none_of_this(silent_home):
    program = (
        "import sys; from mochiface import Robot;"
        "Robot(port=0, brain=True, open_page=False).close();"
        "print([name for name in sys.modules if 'bridges.xiaozhi' in name])"
    )
    assert subprocess.run([sys.executable, "-c", program], capture_output=True).stdout == b"[]\n"


async def test_a_new_board_gets_a_code_and_nothing_else_until_the_owner_enters_it(main, home):
    board = Firmware(main.url)
    answer = board.boot()
    code = answer["activation"]["code"]
    assert (answer["websocket"]["token"], board.boot()["activation"]["code"]) == ("", code)
    assert board.post("activate").status_code == 202
    board.link["token"] = "guess"
    with pytest.raises(websockets.InvalidStatus):
        await board.open()
    assert code not in main.api.get("/devices").text + main.api.get("/xiaozhi").text
    wrong = main.api.post("/devices/pair", json={"code": f"{(int(code) + 1) % 10**6:06}"})
    assert (wrong.status_code, wrong.json()["field"]) == (422, "code")

    paired = main.api.post("/devices/pair", json={"code": f" {code[:3]} {code[3:]}"}).json()
    assert (paired["mac"], paired["model"]) == (board.mac, "bread-compact-wifi")
    assert main.api.post("/devices/pair", json={"code": code}).status_code == 422
    assert board.post("activate").status_code == 200
    token = board.boot()["websocket"]["token"]
    [file] = home.glob("boards/*/board.json")
    assert (token in file.read_text(), board.client_id in file.read_text()) == (False, False)
    assert file.stat().st_mode & 0o077 == 0


def test_knowing_its_mac_address_is_not_enough_to_become_a_board(main):
    board = main.pair()
    impostor = Firmware(main.url, mac=board.mac)
    answer = impostor.boot()
    assert (answer["websocket"]["token"], "activation" in answer) == ("", True)
    assert impostor.post("activate").status_code == 202
    assert "activation" not in board.boot()


async def test_its_token_opens_nothing_else_and_can_be_revoked(main, home):
    board = main.pair()
    headers = {"Host": "pi.local", "Authorization": f"Bearer {board.link['token']}"}
    for path in ("/api/state", "/api/devices", "/", "/mcp", "/xiaozhi/%2e%2e/api/state"):
        assert httpx.get(main.url + path, headers=headers, trust_env=False).status_code in (
            403,
            404,
        )
    assert httpx.get(f"{main.url}/xiaozhi/ota/", headers=headers, trust_env=False).is_success
    await board.ask("Remember that the key is under the mat")
    main.api.delete(f"/devices/{board.id}").raise_for_status()
    await eventually(lambda: not board.is_connected)
    with pytest.raises(websockets.InvalidStatus):
        await board.open()
    assert ("activation" in board.boot(), list(home.glob("boards/*"))) == (True, [])


def test_waiting_boards_are_bounded_and_expire(home):
    now = [0]
    boards = pairing.Pairing(home, lambda: now[0])
    code = boards.code_for("mac", "honest", "", "10.0.0.2")
    for number in range(1000):
        last = boards.code_for("mac", f"flood {number}", "", "10.0.0.3")
    assert len(boards.waiting()) == pairing.MOST_WAITING
    assert boards.pair(code) in boards.records
    now[0] = pairing.WAITING_SECONDS
    with pytest.raises(MochifaceError, match="No board"):
        boards.pair(last)


def test_a_damaged_record_is_named_and_the_others_open(home, write):
    boards = pairing.Pairing(home)
    name = boards.pair(boards.code_for("mac", "client", "", ""))
    write("boards/other/board.json", {"format": 2})
    again = pairing.Pairing(home)
    assert (list(again.records), "other/board.json" in again.problems[0]) == ([name], True)
    assert again.token_for("mac", "client") == boards.token_for("mac", "client")


async def test_each_board_is_a_robot_of_its_own_on_the_shared_library(start_hub, write, llm):
    main = start_hub({"name": "Desk", "mute": True})
    first, second = main.pair(mode="manual"), main.pair(mode="manual")
    write("modes/owl/mode.json", {"name": "owl", "persona": "You are an owl."})
    main.api.put(f"/devices/{first.id}", json={"name": "Hoot", "mode": "owl"}).raise_for_status()
    await first.ask("My name is Priya")
    await second.ask("What is my name?")
    assert ("Priya" in str(second.captions), bool(second.packets)) == (False, True)
    assert (main.api.get("/memory").json(), main.rig.robot.mode) == ([], "mochi")
    picture = main.api.get(f"/devices/{first.id}/frame.png")
    assert picture.content.startswith(b"\x89PNG")
    assert main.device(first)["conversation"][0] == {"who": "you", "text": "My name is Priya"}
    main.rig.robot.close()

    main = start_hub()
    first.url = main.url
    first.boot()
    await eventually(lambda: not first.is_connected)
    await first.ask("What is my name?")
    assert "Priya" in first.captions[-1]
    main.rig.edit({"llm.model": "newer"})
    await eventually(lambda: main.device(first)["mode"] == "owl")
    await first.ask("Why?")
    assert "You are an owl. Your name is Hoot." in llm.requests[-1]["messages"][0]["content"]
    assert llm.requests[-1]["model"] == "newer"


JUNK = [
    "{",
    "[]",
    '{"type": 7}',
    json.dumps({"type": "listen", "text": "x" * 70_000}),
    "[" * 50_000,
]
JUNK += [b"\x00\x00\x00\x09short", b"\x00\x00\x00\x03\xff\xff\xff", bytes(9000), bytes(2_000_000)]


async def test_junk_closes_that_one_connection(main, caplog):
    good, bad = main.pair(mode="manual"), main.pair(mode="manual", framing=3)
    await good.connect()
    for junk in JUNK:
        await bad.connect()
        try:
            await bad.socket.send(junk)
        except websockets.ConnectionClosed:
            assert len(junk) > 1_000_000
        await eventually(lambda: not bad.is_connected, 10)
        await good.send("listen", state="stop")
    await good.ask("Why?")
    assert (good.captions, "Traceback" in caplog.text) == (["Fine."], False)


async def test_a_flood_and_a_drip_are_cut_off(main, monkeypatch):
    board = main.pair(mode="manual")
    await board.connect()
    with pytest.raises(websockets.ConnectionClosed):
        await flood(board)

    monkeypatch.setattr("mochiface.bridges.xiaozhi.session.IDLE_GRACE_SECONDS", 0.5)
    monkeypatch.setattr("mochiface.bridges.xiaozhi.connection.HELLO_SECONDS", 0.5)
    await board.open()
    await asyncio.wait_for(board.socket.wait_closed(), 20)
    await board.connect()
    board.socket.transport.write(b"\x81\xfe\x10\x00\0\0\0\0{")
    await eventually(lambda: not main.device(board)["connected"])


async def flood(board):
    for _ in range(200_000):
        await board.send("unknown")
        await asyncio.sleep(0)


@given(st.binary(max_size=40), st.sampled_from([1, 2, 3]), st.booleans())
def test_any_bytes_are_sound_or_a_protocol_error(data, framing, has_header):
    assert unframed(framed(data, framing), framing) == data
    decoder = Decoder()
    try:
        samples = decoder.decode(unframed(framed(data, framing) if has_header else data, framing))
    except ProtocolError:
        return
    assert len(samples) <= 2 * 16 * 120 + 64
    assert len(decoder.decode(SILENCE)) % 2 == 0


@given(
    st.text(max_size=30) | st.dictionaries(st.just("type"), st.none() | st.text()).map(json.dumps)
)
def test_any_text_is_a_message_or_a_protocol_error(text):
    try:
        kind = read_message(text)["type"]
    except ProtocolError:
        return
    assert isinstance(kind, str)
