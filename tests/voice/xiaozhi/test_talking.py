"""Whole conversations with a board, and every way in which one ends."""

import asyncio
import json

import httpx
import numpy as np
import pytest

from mochiface.bridges.xiaozhi.emotions import nearest_emotion
from mochiface.export.cast import EMOTIONS
from mochiface.packs.home import BUILT_IN
from mochiface.packs.library import load_packs
from tests.export.reading import mounted
from tests.export.test_xiaozhi import BASE, faces
from tests.voice.rig import gate
from tests.voice.servers import call
from tests.voice.xiaozhi.firmware import SILENCE, eventually

pytestmark = pytest.mark.timeout(1800)


def emotions(board):
    return [each["emotion"] for each in board.messages if each["type"] == "llm"]


@pytest.mark.parametrize(("mode", "framing"), [("auto", 1), ("manual", 2), ("realtime", 3)])
async def test_a_spoken_question_its_answer_and_a_follow_up(
    main, llm, wyoming, question, mode, framing
):
    board, wyoming.ms_per_letter = main.pair(mode=mode, framing=framing), 60
    llm.replies = [["[happy] It scatters. [curious] Odd, no."]]
    for spells in (1, 2):
        if spells == 1 or mode == "manual":
            await board.wake()
        board.say(question)
        if mode == "manual":
            await board.let_go()
        await eventually(lambda spells=spells: board.spells == spells and board.state != "speaking")
    assert board.texts("stt") == [wyoming.transcript] * 2
    assert board.captions == ["It scatters.", "Odd, no.", "Fine."]
    assert emotions(board)[:3] == ["thinking", "happy", "thinking"]
    assert len(wyoming.heard[-1]) > 0.7 * 1920 * len(question)
    samples = np.abs(np.frombuffer(board.sound, np.int16).astype(int))
    loud = samples[len(samples) % 20 :].reshape(-1, 20).max(1) > 500
    assert loud.sum() * 20 / 16 == pytest.approx(60 * len("It scatters.Odd, no.Fine."), rel=0.1)


async def test_a_long_reply_is_paced_to_its_queue_and_heard_to_its_end(main, llm, wyoming):
    board, wyoming.ms_per_letter = main.pair(mode="manual"), 100
    llm.replies = [["This sentence goes on for four seconds."]]
    began = asyncio.get_running_loop().time()
    await board.ask("Why?")
    assert asyncio.get_running_loop().time() - began > 0.06 * len(board.packets) > 3.9


@pytest.mark.parametrize("mode", ["auto", "realtime"])
async def test_silence_ends_its_listening(start_hub, wyoming, mode):
    board = start_hub({"listening_seconds": 0.5}).pair(mode=mode)
    await board.wake()
    await eventually(lambda: not board.is_connected)
    assert (board.packets, board.captions, wyoming.heard) == ([], [], [])


async def test_a_slow_hub_does_not_hang_up_on_listening_that_has_just_begun(
    main, monkeypatch, wyoming, question
):
    board = main.pair(mode="realtime")
    await board.wake()
    await eventually(lambda: main.device(board)["state"] == "listening", every=0.1)
    # Now any delay is longer than the grace.
    monkeypatch.setattr("mochiface.bridges.xiaozhi.session.LISTENING_GRACE_SECONDS", 0)
    for spells in (1, 2):
        board.say(question)
        await eventually(lambda spells=spells: board.spells == spells or not board.is_connected)
    assert board.texts("stt") == [wyoming.transcript] * 2


async def test_a_wordless_mode_answers_in_its_sounds(main, llm, wyoming):
    board = main.pair(mode="manual")
    main.api.put(f"/devices/{board.id}", json={"mode": "astromech"})
    await board.ask("Why?")
    assert (board.captions, wyoming.said, bool(board.packets)) == (["Fine."], [], True)


@pytest.mark.parametrize("when", ["thinking", "speaking"])
async def test_nothing_stale_is_sent_after_an_abort(main, llm, wyoming, when):
    board, late, wyoming.ms_per_letter = main.pair(mode="manual"), gate(), 300
    llm.replies = [[*["This is long. "] * (when == "speaking"), late, "Too late."]]
    await board.connect()
    await board.send("listen", state="detect", text="Why?")
    await eventually(lambda: board.packets if when == "speaking" else llm.requests)
    await board.send("abort")
    await eventually(lambda: llm.hung_up and board.state != "speaking")
    late.set()
    count, wyoming.ms_per_letter = len(board.packets), 5
    await board.ask("Again?")
    assert ("Too late." in board.captions, len(board.packets) - count <= 5) == (False, True)


async def test_in_real_time_talking_over_it_is_a_new_question(main, llm, wyoming, question):
    board, wyoming.ms_per_letter = main.pair(mode="realtime"), 600
    llm.replies = [["This goes on and on and on and on."]]
    await board.wake(question)
    await eventually(lambda: board.packets)
    wyoming.ms_per_letter = 5
    board.say(question)
    await eventually(lambda: board.spells == 2)
    assert (board.captions[-1], len(board.packets) < 200) == ("Fine.", True)


@pytest.mark.parametrize("has_voice", [True, False])
@pytest.mark.parametrize(("reply", "why"), [((500, b""), "model failed"), ([gate()], "too long")])
async def test_a_failure_is_said_or_shown_and_its_listening_ends(
    start_hub, llm, has_voice, reply, why
):
    voice = {} if has_voice else {"voice.url": None, "voice.model": "none"}
    quick = {"thinking_seconds": 2, "sad_seconds": 0.1, "listening_seconds": 1.5}
    board, llm.usual = start_hub(quick | voice).pair(), reply
    await board.wake()
    await board.send("listen", state="detect", text="Why?")
    await eventually(lambda: not board.is_connected)
    alerts = [each["message"] for each in board.messages if each["type"] == "alert"]
    assert why in " ".join(board.captions if has_voice else alerts)


async def test_a_board_that_vanishes_in_mid_reply_leaves_its_robot_idle(main, llm):
    board, llm.replies = main.pair(), [["One. ", gate()]]
    await board.connect()
    await board.send("listen", state="detect", text="Count")
    await eventually(lambda: board.packets)
    board.socket.transport.abort()
    await eventually(lambda: llm.hung_up and main.device(board)["state"] == "idle")
    assert (main.device(board)["connected"], main.rig.speaker.clips) == (False, [])


@pytest.mark.parametrize("mode", ["auto", "manual"])
async def test_the_connection_is_held_for_a_timer_which_rings_on_the_board(
    start_hub, monkeypatch, mode
):
    monkeypatch.setattr("mochiface.bridges.xiaozhi.session.IDLE_GRACE_SECONDS", 1)
    monkeypatch.setattr("mochiface.bridges.xiaozhi.session.KEEP_ALIVE_SECONDS", 0.5)
    main = start_hub({"listening_seconds": 0.5})
    board = main.pair(mode=mode)
    await board.ask("Set a tea timer for 6 seconds")
    assert "cut off, it will ring on the main robot" in " ".join(board.captions)
    said, count = len(board.captions), len(board.packets)
    await eventually(lambda: "tea" in " ".join(board.captions[said:]).lower())
    assert len(board.packets) - count > 10
    assert emotions(board).count("neutral") > 3
    assert (main.rig.speaker.clips, main.api.get("/timers").json()) == ([], [])
    await board.send("abort")
    await eventually(lambda: not board.is_connected)


async def test_a_timer_rings_on_the_main_robot_if_the_board_has_gone(main):
    board = main.pair()
    await board.ask("Set a tea timer for 3 seconds")
    await board.close()
    await eventually(
        lambda: any("tea" in fields["text"].lower() for fields in main.rig.fields("say"))
    )
    assert ("ring/timer" in main.rig.names("sound"), len(main.rig.runtime.snapshot().notes)) == (
        True,
        1,
    )
    main.rig.robot.send("touched")
    await eventually(lambda: not main.rig.runtime.snapshot().notes)


async def test_a_ringing_that_moves_to_the_main_robot_can_be_stopped_there(main):
    board = main.pair(mode="manual")
    await board.ask("Set a timer for 2 seconds")
    spells = board.spells
    await eventually(lambda: board.spells > spells)
    await board.close()
    await eventually(lambda: "ring/timer" in main.rig.names("sound"))
    main.rig.robot.send("touched")
    await eventually(lambda: not main.timers(board), 10)


async def test_its_button_stops_a_ringing_between_two_rounds(main):
    board = main.pair()
    await board.ask("Set a timer for 2 seconds")
    await eventually(lambda: board.spells > 1 and board.state == "listening")
    await asyncio.sleep(0.3)
    await board.close()  # While it listens, that is all that its button does.
    await eventually(lambda: not main.timers(board), 10)
    assert main.rig.speaker.clips == []


async def test_an_apology_for_a_board_that_has_gone_is_not_said_by_the_main_robot(start_hub, llm):
    main, llm.usual = start_hub({"sad_seconds": 2}), (500, b"")
    board = main.pair(mode="manual")
    await board.connect()
    await board.send("listen", state="detect", text="Why?")
    await eventually(lambda: main.device(board)["state"] == "sad", every=0.1)
    await board.close()
    await eventually(lambda: main.device(board)["state"] == "idle", every=0.1)
    await asyncio.sleep(0.5)
    assert main.rig.fields("say") == []


@pytest.mark.parametrize("reason", ["wake word", "ringing"])
async def test_the_limit_on_follow_ups_never_leaves_it_deaf(
    start_hub, monkeypatch, wyoming, question, reason
):
    monkeypatch.setattr("mochiface.bridges.xiaozhi.session.MOST_FOLLOW_UPS", 0)
    board = start_hub().pair()
    await board.ask(f"Set a timer for {2 if reason == 'ringing' else 600} seconds")
    await eventually(lambda: board.spells > (reason == "ringing") and board.state == "listening")
    if reason == "wake word":
        await board.wake_again()
    board.say(question * 3 if reason == "ringing" else question)
    await eventually(lambda: wyoming.transcript in board.texts("stt"), 20)


async def test_its_wake_word_is_no_question_however_late_its_listening_starts(main, llm):
    board = main.pair()
    await board.connect()
    await board.send_sound(SILENCE)
    await board.send("listen", state="detect", text="Hi ESP")
    await eventually(lambda: board.calls)
    await asyncio.sleep(1.5)
    assert (board.texts("stt"), llm.requests) == ([], [])


async def test_it_is_not_kept_listening_for_a_timer_that_is_hours_away(start_hub):
    board = start_hub({"listening_seconds": 0.5}).pair()
    await board.ask("Set a timer for 5 hours")
    assert "It will ring on the main robot" in " ".join(board.captions)
    await eventually(lambda: not board.is_connected)


async def test_its_own_tools_serve_its_skills_and_its_model(main, llm):
    board = main.pair(mode="manual")

    @main.rig.robot.skill(examples=["feed the fish"])
    def fish() -> str:
        """Feeds the fish."""
        return "They are fed."

    await board.connect()
    await eventually(lambda: len(board.calls) == 3)
    for text in ("Turn the volume up 10%", "Set the brightness to 30", "Feed the fish"):
        await board.ask(text)
    assert ("self.audio_speaker.set_volume", {"volume": 80}) in board.calls
    assert ("self.screen.set_brightness", {"brightness": 30}) in board.calls
    assert board.captions[-1] == "They are fed."

    llm.replies = [[*call("self_lamp_turn_on"), *call("self_reboot", index=1)]]
    await board.ask("It is gloomy in here")
    offered = [tool["function"]["name"] for tool in llm.requests[0]["tools"]]
    own = ["self_get_device_status", "self_screen_set_brightness", "self_lamp_turn_on"]
    assert [name for name in offered if name.startswith("self")] == own
    assert board.calls[-1] == ("self.lamp.turn_on", {})


async def test_one_confirmed_click_sends_it_the_modes_face(main, monkeypatch):
    monkeypatch.setattr("mochiface.bridges.xiaozhi.session.IDLE_GRACE_SECONDS", 2)
    board, yes = main.pair(mode="manual"), {"confirm": True}
    route = f"/devices/{board.id}"
    await board.connect()
    await eventually(lambda: not board.is_connected)
    assert "assets.bin first" in main.api.post(f"{route}/face", json=yes).json()["detail"]
    assert main.api.put(f"{route}/base", content=b"junk").status_code == 422
    main.api.put(f"{route}/base", content=BASE).raise_for_status()
    assert main.api.post(f"{route}/face", json={}).status_code == 422
    assert main.api.post(f"{route}/face", json=yes).json()["face_waiting"]

    await board.ask("Set a timer for 5 hours")  # Otherwise it would be held for that.
    await eventually(lambda: not board.is_connected)
    [url] = [arguments["url"] for name, arguments in board.calls if "download" in name]
    assert url.startswith(f"{main.url}/")
    files = mounted(httpx.get(url, trust_env=False).content)
    assert set(EMOTIONS) <= faces(files).keys()
    assert faces(files)["happy"][:10] == b"GIF89a\x40\x00\x40\x00"
    assert "srmodels.bin" in files
    assert (board.messages[-1].get("command"), main.device(board)["face_waiting"]) == (
        "reboot",
        False,
    )
    assert httpx.get(url[:-1] + "x", trust_env=False).status_code == 404


async def test_boards_take_turns_at_the_real_models_and_one_that_waits_too_long_is_told(
    real_models, start_hub
):
    main = start_hub(
        {"llm.url": None, "llm.model": real_models["llm.model"], "thinking_seconds": 300}
    )
    boards = [main.pair(mode="manual") for _ in range(3)]
    cities, order = {"France": "Paris", "Italy": "Rome", "Japan": "Tokyo"}, []

    async def ask(board, country):
        await board.ask(f"What is the capital of {country}?", 300)
        order.append(cities[country] in board.captions[0] and country)

    await asyncio.gather(*map(ask, boards, cities))
    assert set(order) == set(cities)
    main.rig.edit({"thinking_seconds": 0.001, "sad_seconds": 0.1})
    await asyncio.sleep(0.5)
    await boards[0].ask("What is the capital of Spain?")
    assert "too long" in boards[0].captions[-1]


def test_every_expression_has_a_nearest_emotion(home, write, packs):
    sad = json.loads((BUILT_IN / "expressions/crying.json").read_text())
    write("expressions/bereft.json", sad | {"name": "bereft", "emoji": None})
    library = load_packs(home).library
    assert {nearest_emotion(name, library) for name in (None, *library.expressions)} == set(
        EMOTIONS
    )
    assert nearest_emotion("bereft", library) == "crying"


async def test_the_public_client_pairs_asks_and_is_answered(main, wyoming, spoken, monkeypatch):
    from xiaozhi_sdk import XiaoZhiWebsocket

    # It would otherwise look for its own address by way of a public one.
    monkeypatch.setattr("xiaozhi_sdk.ota.get_ip", lambda: "127.0.0.1")
    monkeypatch.setenv("no_proxy", "*")
    messages, mac, wyoming.transcript = [], "02:00:00:00:00:01", "Why is the sky blue?"

    async def keep(message):
        messages.append(message)

    def new_client():
        socket = main.url.replace("http", "ws") + "/xiaozhi/v1/"
        return XiaoZhiWebsocket(keep, url=socket, ota_url=f"{main.url}/xiaozhi/ota/")

    def spells():
        return sum(each.get("state") == "stop" for each in messages)

    stranger = new_client()
    assert not await stranger.init_connection(mac)
    code = (await stranger.ota.activate_device())["activation"]["code"]
    await stranger.close()
    main.api.post("/devices/pair", json={"code": code}).raise_for_status()
    assert await stranger.ota.check_activate("challenge")

    client = new_client()
    assert await client.init_connection(mac)
    await client.send_text("What is six times seven?")
    await eventually(lambda: spells() == 1)
    speech, size = spoken(wyoming.transcript), 32 * client.audio_frame_duration
    # The whole question is sent in an instant, so none of it may come before the listening.
    await eventually(lambda: main.api.get("/devices").json()[0]["state"] == "listening", every=0.1)
    for at in range(0, len(speech), size):
        await client.send_audio(speech[at : at + size].ljust(size, b"\0"))
    await client.send_silence_audio()
    await eventually(lambda: spells() == 2)
    await client.close()
    captions = [each["text"] for each in messages if each.get("state") == "sentence_start"]
    assert ("42" in " ".join(captions), captions[-1]) == (True, "Fine.")
    assert np.abs(np.concatenate(client.output_audio_queue)).max() > 1000
