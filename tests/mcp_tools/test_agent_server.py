"""The robot as an MCP server, driven by the SDK's own client."""

import asyncio
import base64
import io
import json
import os
import sys
from contextlib import asynccontextmanager

import httpx
import httpx2
import pytest
from mcp import Client, StdioServerParameters
from mcp.client.streamable_http import streamable_http_client
from PIL import Image

from mochiface import Robot
from tests.driving import until
from tests.mcp_tools.test_approval import Lender, listening, tool

STDIO = [sys.executable, "-m", "mochiface", "mcp"]


@asynccontextmanager
async def agent(how, url=None):
    if how == "stdio":
        server = StdioServerParameters(command=STDIO[0], args=STDIO[1:], env=dict(os.environ))
    async with httpx2.AsyncClient(trust_env=False, timeout=60) as http:
        if how != "stdio":
            server = streamable_http_client(f"{url}/mcp", http_client=http)
        async with Client(server, mode="legacy" if how == "legacy" else "auto") as client:
            yield client


def as_agent(rig, steps, how="http"):
    async def run():
        async with agent(how, rig.robot.url) as client:
            return await steps(client)

    return asyncio.run(run())


async def use(client, name, /, **arguments):
    result = await client.call_tool(name, arguments)
    [content] = result.content
    if content.type == "image":
        return Image.open(io.BytesIO(base64.b64decode(content.data)))
    return f"Error: {content.text}" if result.is_error else content.text


async def names(client):
    return {each.name for each in (await client.list_tools()).tools}


@pytest.fixture
def rig(start):
    return start(serve=True)


@pytest.mark.parametrize("how", ["http", "legacy", "stdio"])
def test_an_agent_drives_the_robot_and_uses_its_skills(rig, how):
    @rig.robot.skill
    def lamp(on: bool) -> str:
        return f"Lamp {on}."

    async def steps(client):
        assert {"say", "ask_user", "timer", "weather", "lamp"} <= await names(client)
        await use(client, "show", text="Building", id="job", status="working")
        assert [note["text"] for note in rig.runtime.snapshot().notes] == ["Building"]
        await use(client, "hide", id="job")
        assert rig.runtime.snapshot().notes == ()
        await use(client, "express", name="happy")
        await use(client, "perform_look", direction="left")
        assert "391" in await use(client, "calculate", expression="17 * 23")
        assert await use(client, "lamp", on=True) == "Lamp True."
        await use(client, "set_mode", name="marvin")
        assert json.loads(await use(client, "status"))["mode"] == "marvin"
        assert (await use(client, "picture", size="64x64")).size == (64, 64)
        await use(client, "say", text="All green.", feeling="happy")
        assert "Did you mean 'happy'" in await use(client, "express", name="hapy")
        assert (await use(client, "lamp", on="maybe")).startswith("Error: on:")
        assert (await use(client, "say")).startswith("Error: text:")
        assert (await use(client, "picture", size="90000x90000")).startswith("Error")

    as_agent(rig, steps, how)
    until(lambda: rig.speaker.clips)
    assert rig.fields("say", "express") == [
        {"name": "happy"},
        {"text": "All green.", "feeling": "happy"},
    ]
    assert rig.fields("look_at")


def test_memory_settings_and_other_servers_are_out_of_reach(rig):
    rig.brain.skills.sources.add(house := Lender("house", tool("unlock"), is_trusted=True))
    rig.ask("Remember that my locker code is 4512")
    assert "4512" in rig.ask("What is my locker code?").reply
    closed = {"unlock", "repeat", "memory", "memory_recall", "memory_who", "memory_forget"}
    closed |= {"memory_name", "about_rename", "volume", "volume_unmute"}
    assert closed - {"unlock"} <= set(rig.brain.skills.context.skills)

    async def steps(client):
        assert not closed & await names(client)
        for name in closed:
            assert (await use(client, name)).startswith("Error: Unknown tool")
        assert "4512" not in await use(client, "status")
        assert "Unknown field" in await use(client, "say", text="Hi", event="settings")

    as_agent(rig, steps)
    assert house.calls == []


def test_a_picture_shows_only_the_agents_own_words(rig, monkeypatch):
    drawn = []

    def image(_, frame):
        drawn.append(frame.note and frame.note.text)
        return Image.new("1", (1, 1))

    monkeypatch.setattr("mochiface.bridges.mcp.agent_tools.Painter.image", image)

    def is_up(text):
        return (note := rig.runtime.loop.frame().note) and text in note.text

    async def steps(client):
        await use(client, "show", text="Mine")
        until(lambda: is_up("Mine"))
        await use(client, "picture")
        await use(client, "hide")
        rig.edit({"mute": True})
        rig.asking("What is my locker code?")
        until(lambda: is_up("4512"))
        await use(client, "picture")

    rig.ask("Remember that my locker code is 4512")
    as_agent(rig, steps)
    assert drawn == ["Mine", None]


def test_an_agents_skill_is_no_part_of_the_users_conversation(rig):
    rig.ask("Set a timer")
    as_agent(rig, lambda client: use(client, "chance_coin"))
    assert rig.brain.understand("Ten minutes").skill == "timer"


def test_the_users_spoken_answer_goes_to_the_agent_and_not_to_the_brain(
    start, llm, wyoming, spoken
):
    (rig, microphone), answer = listening(start, serve=True), "Set the volume to ten percent."
    wyoming.transcript, sound = answer, spoken(answer)

    async def steps(client):
        asking = asyncio.create_task(use(client, "ask_user", question="What next?"))
        await asyncio.to_thread(rig.reach, "listening")
        microphone.say(bytes(16_000) + sound)
        assert await asking == answer
        silence = await use(client, "ask_user", question="Anything else?", seconds=1)
        assert silence == "Error: The user did not answer."

        asking = asyncio.create_task(use(client, "ask_user", question="Sure?", seconds=120))
        await asyncio.to_thread(rig.reach, "listening")
        asking.cancel()
        await asyncio.to_thread(until, lambda: rig.robot.state == "idle")
        rig.brain.listen(False)
        assert "microphone is closed" in await use(client, "ask_user", question="Hello?")

    as_agent(rig, steps)
    assert wyoming.said == ["What next?", "Anything else?", "Sure?"]
    assert (llm.requests, rig.runtime.settings.volume) == ([], 0.5)


def test_the_guards_of_the_api_stand_before_it(rig):
    listing = {"jsonrpc": "2.0", "id": 1, "method": "tools/list"}
    accept = {"Accept": "application/json, text/event-stream"}
    with httpx.Client(base_url=rig.robot.url, trust_env=False, headers=accept) as client:
        assert "result" in client.post("/mcp", json=listing).json()
        for header in ({"Origin": "https://other.example"}, {"Host": "other.example"}):
            assert client.post("/mcp", json=listing, headers=header).status_code == 403
        assert client.post("/mcp", content=iter([b" " * 600_000] * 2)).status_code == 413
        assert client.post("/mcp", content="{").status_code == 400
        assert client.get("/mcp").status_code == 405


def test_the_command_finds_a_robot_that_starts_later_with_a_token_and_no_brain(silent_home):
    async def steps():
        async with agent("stdio") as client:
            assert {"say", "timer"} <= await names(client)
            assert "No robot is running" in await use(client, "show", text="Hello")
            with Robot(host="0.0.0.0", port=0, https=True, open_page=False) as robot:
                assert await use(client, "show", text="Hello") == "Done."
                assert robot._runtime.snapshot().notes
                assert "Unknown tool" in await use(client, "timer")

    asyncio.run(steps())
