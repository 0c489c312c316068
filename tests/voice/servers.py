"""Small working servers on loopback: a language model, a model hub, and Wyoming's two."""

import asyncio
import hashlib
import io
import json
import select
import socket
import threading
import time
import wave
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import numpy as np
from wyoming.asr import Transcript
from wyoming.audio import AudioChunk, AudioStart, AudioStop
from wyoming.error import Error
from wyoming.event import Event as WyomingEvent
from wyoming.info import Info
from wyoming.server import AsyncEventHandler, AsyncTcpServer

CUT = object()  # In a reply: the connection drops here.


class Drip:
    """In a reply: these bytes are sent again and again, for ever."""

    def __init__(self, data):
        self.data = data


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as spare:
        return spare.getsockname()[1]


@contextmanager
def serving(state, **methods):
    methods["log_message"] = lambda *_: None
    server = ThreadingHTTPServer(("127.0.0.1", 0), type("H", (BaseHTTPRequestHandler,), methods))
    server.socket.listen(128)
    state.url = f"http://127.0.0.1:{server.server_port}"
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    try:
        yield state
    finally:
        server.shutdown()
        server.server_close()


def chunk(text=None, finish=None):
    choice = {"delta": {} if text is None else {"content": text}, "finish_reason": finish}
    return f"data: {json.dumps({'choices': [choice]}, ensure_ascii=False)}\n\n".encode()


def call(name, arguments="{}", index=0, id=None):
    """The chunks of one tool call, with its arguments a few letters at a time."""
    head = {"index": index, "id": id or f"call_{index}", "function": {"name": name}}
    cut = [arguments[at : at + 5] for at in range(0, len(arguments), 5)]
    parts = [head, *({"index": index, "function": {"arguments": each}} for each in cut)]
    return [delta({"tool_calls": [part]}) for part in parts]


def delta(fields):
    return f"data: {json.dumps({'choices': [{'delta': fields}]})}\n\n".encode()


def audio_server():
    """OpenAI's two audio routes. It speaks a tone and hears `transcript`, or gives `answer`."""
    state = SimpleNamespace(requests=[], transcript="", answer=None)

    def post(self):
        body = self.rfile.read(int(self.headers["content-length"]))
        state.requests.append((self.path, self.headers, body))
        if self.path.endswith("/speech"):
            file = io.BytesIO()
            with wave.open(file, "wb") as wav:
                wav.setparams((1, 2, 24_000, 0, "NONE", ""))
                wav.writeframes(tone(500, 24_000))
            # A server that streams cannot know the length, and says the most that it could be.
            answer = 200, file.getvalue()[:40] + b"\xff" * 4 + file.getvalue()[44:]
        else:
            answer = 200, json.dumps({"text": f" {state.transcript}"}).encode()
        status, data = state.answer or answer
        self.send_response(status)
        self.end_headers()
        self.wfile.write(data)

    return serving(state, do_POST=post)


def tone(length_ms, rate=16_000):
    steps = np.arange(rate * length_ms // 1000)
    return (8000 * np.sin(steps * 2 * np.pi * 440 / rate)).astype(np.int16).tobytes()


def language_model():
    """Gives `replies` in turn, then `usual`. A reply is a status and a body, or a list of pieces.

    A piece is text, raw bytes, CUT, a Drip, or an Event to wait for. `hung_up` counts abandoned
    replies. `usual` may be a function of the request.
    """
    state = SimpleNamespace(replies=[], usual=["Fine."], requests=[], keys=[], paths=[], hung_up=0)

    def post(self):
        body = json.loads(self.rfile.read(int(self.headers["content-length"])))
        reply = state.replies.pop(0) if state.replies else state.usual
        reply = reply(body) if callable(reply) else reply
        state.keys.append(self.headers["authorization"])
        state.paths.append(self.path)
        state.requests.append(body)
        status, pieces = (reply[0], [reply[1], CUT]) if isinstance(reply, tuple) else (200, reply)
        try:
            self.send_response(status)
            for name, value in reply[2].items() if status != 200 and len(reply) > 2 else ():
                self.send_header(name, value)
            self.end_headers()
            for piece in pieces:
                if piece is CUT:
                    return
                while isinstance(piece, Drip):
                    self.wfile.write(piece.data)
                    time.sleep(0.01)
                if not isinstance(piece, threading.Event):
                    self.wfile.write(chunk(piece) if isinstance(piece, str) else piece)
                    continue
                while not piece.is_set():
                    if select.select([self.connection], [], [], 0.01)[0]:
                        state.hung_up += 1
                        return
            self.wfile.write(chunk(finish="stop") + b"data: [DONE]\n\n")
        except OSError:
            state.hung_up += 1

    return serving(state, do_POST=post)


def hub():
    """Serves `files`, keyed by name. It breaks off after `cut_at` bytes, once."""
    state = SimpleNamespace(files={}, requests=[], cut_at=None, damage=False, sizes={})

    def answer(self):
        name = self.path.rpartition("/")[2]
        state.requests.append((self.command, name, self.headers["range"]))
        if (data := state.files.get(name)) is None:
            return self.send_error(404)
        start = int((self.headers["range"] or "=0").partition("=")[2].rstrip("-"))
        self.send_response(206 if start else 200)
        self.send_header("Content-Length", state.sizes.get(name, len(data)) - start)
        self.send_header("ETag", f'"{hashlib.sha256(data).hexdigest()}"')
        self.end_headers()
        if self.command == "GET":
            end = state.cut_at
            state.cut_at = end if end and end >= len(data) else None
            data, state.damage = (data[::-1] if state.damage else data), False
            self.wfile.write(data[start:end])
        return None

    return serving(state, do_GET=answer, do_HEAD=answer)


def _wyoming_info():
    about = {"name": "tone", "installed": True, "attribution": {"name": "tests", "url": ""}}
    english = [about | {"languages": ["en"]}]
    programs = {"asr": [about | {"models": english}], "tts": [about | {"voices": english}]}
    return Info.from_event(WyomingEvent("info", programs))


@contextmanager
def wyoming_server():
    """Speaks any text as a tone of `ms_per_letter`, and hears any sound as `transcript`."""
    state = SimpleNamespace(said=[], voices=[], heard=[], transcript="", error=None)
    state.ms_per_letter, state.gate = 5, threading.Event()
    state.gate.set()

    class Handler(AsyncEventHandler):
        audio = b""

        async def handle_event(self, event):
            if state.error and event.type in ("synthesize", "audio-stop"):
                await self.write_event(Error(state.error).event())
            elif event.type == "describe":
                await self.write_event(_wyoming_info().event())
            elif event.type == "synthesize":
                await self.speak(event.data["text"], event.data.get("voice", {}).get("name"))
            elif event.type == "audio-chunk":
                self.audio += event.payload
            elif event.type == "audio-stop":
                state.heard.append(self.audio)
                await self.write_event(Transcript(state.transcript).event())
            return True

        async def speak(self, text, voice):
            state.said.append(text)
            state.voices.append(voice)
            while not state.gate.is_set():
                await asyncio.sleep(0.01)
            samples = tone(max(100, state.ms_per_letter * len(text)), 22050)
            for part in (AudioStart(22050, 2, 1), AudioChunk(22050, 2, 1, samples)):
                await self.write_event(part.event())
            await self.write_event(AudioStop().event())

    port, ready, over = free_port(), threading.Event(), threading.Event()

    async def run():
        asyncio.get_running_loop().set_exception_handler(lambda *_: None)
        server = AsyncTcpServer("127.0.0.1", port)
        await server.start(Handler)
        ready.set()
        await asyncio.to_thread(over.wait)
        await server.stop()

    thread = threading.Thread(target=asyncio.run, args=(run(),), daemon=True)
    thread.start()
    assert ready.wait(20)
    state.url = f"tcp://127.0.0.1:{port}"
    try:
        yield state
    finally:
        state.gate.set()
        over.set()
        thread.join(5)
