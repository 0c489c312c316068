"""A stand-in for a board with the stock firmware. It keeps that firmware's states and its queue."""

import asyncio
import json
import secrets
import socket
import struct
import time
import uuid
from contextlib import suppress

import httpx
import websockets

from mochiface.bridges.xiaozhi.opus import PACKET_BYTES, Decoder, Encoder
from mochiface.export.cast import EMOTIONS

MOST_QUEUED = 40
STATUS = {"audio_speaker": {"volume": 70}}
TOOLS = ["self.get_device_status", "self.audio_speaker.set_volume", "self.screen.set_brightness"]
# A board's maker may forget to mark one as for the user alone.
TOOLS += ["self.lamp.turn_on", "self.reboot", "self.system.reconfigure_wifi"]
USER_TOOLS = ["self.upgrade_firmware", "self.assets.set_download_url", "self.screen.get_info"]


def packets_of(samples):
    encoder = Encoder()
    return [
        encoder.encode(samples[at:][:PACKET_BYTES]) for at in range(0, len(samples), PACKET_BYTES)
    ]


SILENCE = packets_of(bytes(5 * PACKET_BYTES))[-1]


async def eventually(condition, seconds=30, every=0.01):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never happened"
        await asyncio.sleep(every)
    return result


class Firmware:
    """`broken` lists the firmware's rules that the server broke.

    `gaps` are the seconds for which its queue was empty in the middle of a spell of speaking.
    """

    def __init__(self, url, mode="auto", framing=1, mac=None):
        self.url, self.mode, self.framing = url, mode, framing
        self.mac, self.client_id = mac or secrets.token_bytes(6).hex(":"), str(uuid.uuid4())
        self.state, self.socket, self.link = "idle", None, None
        self.messages, self.packets, self.calls, self.gaps, self.broken = [], [], [], [], []
        self._speech, self._dry_at, self._tasks = [], None, []

    def post(self, path=""):
        headers = {"Device-Id": self.mac, "Client-Id": self.client_id}
        body = {"mac_address": self.mac, "board": {"type": "bread-compact-wifi"}}
        return httpx.post(
            f"{self.url}/xiaozhi/ota/{path}", headers=headers, json=body, trust_env=False
        )

    def boot(self):
        answer = self.post().raise_for_status().json()
        assert not answer.keys() & {"firmware", "mqtt"}
        self.link = answer["websocket"]
        return answer

    def texts(self, kind, state=None):
        return [m["text"] for m in self.messages if (m["type"], m.get("state")) == (kind, state)]

    @property
    def captions(self):
        return self.texts("tts", "sentence_start")

    @property
    def spells(self):
        """How many times it has finished speaking."""
        return sum((m["type"], m.get("state")) == ("tts", "stop") for m in self.messages)

    @property
    def is_connected(self):
        return bool(self._tasks) and not self._tasks[0].done()

    @property
    def sound(self):
        decoder = Decoder()
        return b"".join(map(decoder.decode, self.packets))

    async def open(self):
        headers = {"Authorization": f"Bearer {self.link['token']}", "Device-Id": self.mac}
        # The firmware leaves the port out of this request's Host header.
        url = httpx.URL(self.link["url"])
        self.socket = await websockets.connect(
            str(url.copy_with(port=None)),
            sock=socket.create_connection((url.host, url.port)),
            additional_headers=headers,
            proxy=None,
        )

    async def connect(self):
        await self.open()
        sound = {"format": "opus", "sample_rate": 16000, "channels": 1, "frame_duration": 60}
        await self.send("hello", version=self.framing, features={"mcp": True}, audio_params=sound)
        hello = json.loads(await asyncio.wait_for(self.socket.recv(), 10))
        assert (hello["type"], hello["transport"]) == ("hello", "websocket")
        assert hello["audio_params"]["frame_duration"] == 60
        self._tasks = [asyncio.create_task(job) for job in (self._read(), self._record())]

    async def wake(self, speech=()):
        """The wake word, or with manual listening the button going down, and then some packets."""
        if not self.is_connected:
            await self.connect()
        if self.mode != "manual":
            await self.send_sound(SILENCE)
            await self.send("listen", state="detect", text="Hi ESP")
        await self._listen()
        self.say(speech)

    def say(self, speech):
        self._speech += speech

    async def wake_again(self, speech=()):
        """The wake word, while it is listening already."""
        await self.send("abort", reason="wake_word_detected")
        await self._listen()
        self.say(speech)

    async def let_go(self):
        await eventually(lambda: not self._speech)
        self.state = "idle"
        await self.send("listen", state="stop")

    async def ask(self, text, seconds=60):
        """Asks in text, and waits for the end of the answer."""
        spells = self.spells
        if not self.is_connected:
            await self.connect()
        await self.send("listen", state="detect", text=text)
        await eventually(lambda: self.spells > spells, seconds)

    async def send(self, kind, **fields):
        await self.socket.send(json.dumps({"type": kind, **fields}))

    async def send_sound(self, packet):
        heads = {
            2: struct.pack(">HHIII", 2, 0, 0, 0, len(packet)),
            3: struct.pack(">BBH", 0, 0, len(packet)),
        }
        await self.socket.send(heads.get(self.framing, b"") + packet)

    async def close(self):
        await self.socket.close()
        await self._tasks[0]

    async def _listen(self):
        await asyncio.sleep(max(0, (self._dry_at or 0) - time.monotonic()))
        self.state = "listening"
        await self.send("listen", state="start", mode=self.mode)

    async def _record(self):
        due = time.monotonic()
        with suppress(websockets.ConnectionClosed):
            while self.is_connected:
                if self.state == "listening" or (self.state, self.mode) == ("speaking", "realtime"):
                    await self.send_sound(self._speech.pop(0) if self._speech else SILENCE)
                await asyncio.sleep((due := due + 0.06) - time.monotonic())

    async def _read(self):
        with suppress(websockets.ConnectionClosed):
            async for message in self.socket:
                if isinstance(message, bytes):
                    self._take_sound(message)
                else:
                    await self._take(json.loads(message))
        self.state = "idle"

    def _take_sound(self, message):
        size, now = {1: 0, 2: 16, 3: 4}[self.framing], time.monotonic()
        if size and int.from_bytes(message[size - 2 : size]) != len(message) - size:
            self.broken.append("a wrong header")
        if self.state != "speaking":
            self.broken.append(f"sound while {self.state}")
        if self._dry_at and now > self._dry_at:
            self.gaps.append(now - self._dry_at)
        self._dry_at = max(self._dry_at or now, now) + 0.06
        if self._dry_at - now > 0.06 * MOST_QUEUED:
            self.broken.append("the queue overflowed")
        self.packets.append(message[size:])

    async def _take(self, message):
        self.messages.append(message)
        kind = message["type"], message.get("state")
        if kind == ("tts", "start"):
            self.state, self._dry_at = "speaking", None
        elif kind == ("tts", "stop") and self.state == "speaking":
            self.state = "listening" if self.mode == "realtime" else "idle"
            if self.mode == "auto":
                await self._listen()
        elif kind[0] == "llm" and message["emotion"] not in EMOTIONS:
            self.broken.append(f"the emotion {message['emotion']}")
        elif kind[0] == "alert" and not message.keys() >= {"status", "message", "emotion"}:
            self.broken.append("half an alert")
        elif kind[0] == "mcp" and "id" in message["payload"]:
            payload = message["payload"]
            result = self._answer(payload["method"], payload["params"])
            await self.send(
                "mcp", payload={"jsonrpc": "2.0", "id": payload["id"], "result": result}
            )

    def _answer(self, method, params):
        if method == "tools/list":
            names = TOOLS + USER_TOOLS * bool(params.get("withUserTools"))
            tools = [{"name": name, "inputSchema": {"type": "object"}} for name in names]
            return (
                {"tools": tools[2:]}
                if params["cursor"]
                else {"tools": tools[:2], "nextCursor": "x"}
            )
        if method != "tools/call":
            return {}
        self.calls.append((params["name"], params["arguments"]))
        known = {
            "self.get_device_status": STATUS,
            "self.screen.get_info": {"width": 64, "height": 64},
        }
        return {"content": [{"type": "text", "text": json.dumps(known.get(params["name"], True))}]}
