"""Home Assistant's part, played with its own client library, and a server for its sounds."""

import asyncio
import threading
import time
from contextlib import contextmanager
from types import SimpleNamespace

import aioesphomeapi as esphome

from mochiface.async_loop import AsyncLoop
from mochiface.bridges.home_assistant.identity import ensure_identity
from tests.driving import until
from tests.voice.servers import serving


def link_of(rig):
    return rig.robot._home_assistant


def port_of(rig):
    return until(lambda: link_of(rig).status()["port"], 60)


class Client:
    """`states` are by entity, and `history` has every one. `runs` are the wake words of each."""

    def __init__(self, rig, key=None):
        self.states, self.history, self.runs, self.stops, self.finished = {}, [], [], [], []
        self.audio, self.goodbyes = bytearray(), []
        self._tasks = AsyncLoop()
        key = ensure_identity(rig.home).key if key is None else key
        try:
            self.run(self._connect(port_of(rig), key))
        except BaseException:
            self._tasks.close()
            raise

    async def _connect(self, port, key):
        async def on_stop(is_expected):
            self.goodbyes.append(is_expected)

        async def start(conversation, flags, audio_settings, wake_word):
            self.runs.append(wake_word)
            self._send_event("RUN_START", {})
            return 0

        def collect(add):
            async def handle(first, *_):
                add(first)

            return handle

        api = self.api = esphome.APIClient("127.0.0.1", port, noise_psk=key or None)
        await api.connect(on_stop=on_stop, login=True, log_errors=False)
        self.info = await api.device_info()
        entities, actions = await api.list_entities_services()
        self.entities = {each.object_id: each for each in entities}
        self.actions = {each.name: each for each in actions}
        api.subscribe_states(self._on_state)
        api.subscribe_voice_assistant(
            handle_start=start,
            handle_stop=collect(self.stops.append),
            handle_audio=collect(self.audio.extend),
            handle_announcement_finished=collect(lambda end: self.finished.append(end.success)),
        )
        self.wake_words = await api.get_voice_assistant_configuration(20)

    def _on_state(self, state):
        name = next(name for name, each in self.entities.items() if each.key == state.key)
        self.states[name] = state.event_type if name == "sense" else state.state
        self.history.append((name, self.states[name]))

    def _send_event(self, name, data):
        kind = esphome.VoiceAssistantEventType[f"VOICE_ASSISTANT_{name}"]
        self.api.send_voice_assistant_event(kind, data)

    def run(self, coroutine):
        return self._tasks.submit(coroutine).result(60)

    def settle(self):
        """Returns when the robot has taken all that was sent, and its answers are here."""
        self.run(self.api.get_voice_assistant_configuration(20))

    def set(self, name, value):
        kind = type(self.entities[name]).__name__.removesuffix("Info").lower()
        self._tasks.call(getattr(self.api, f"{kind}_command"), self.entities[name].key, value)
        self.settle()

    def act(self, name, **data):
        return self.run(self.api.execute_service(self.actions[name], data, return_response=False))

    def event(self, name, **data):
        self._tasks.call(self._send_event, name, data)

    def stream(self, samples):
        for at in range(0, len(samples), 1024):
            self._tasks.call(self.api.send_voice_assistant_audio, samples[at : at + 1024])

    def understand(self, question, reply, continues=False):
        self.event("STT_VAD_END")
        self.event("STT_END", text=question)
        self.event("INTENT_END", speech=reply, continue_conversation=str(int(continues)))

    def begin_reply(self, reply, url=""):
        self.event("TTS_START", text=reply)
        self.event("TTS_STREAM_START")
        self.event("TTS_END", url=url)
        self.event("RUN_END")

    def answer(self, question, reply, samples, continues=False):
        self.understand(question, reply, continues)
        self.begin_reply(reply)
        self.stream(samples)
        self.event("TTS_STREAM_END")

    def announcing(self, url, text="", **more):
        announce = self.api.send_voice_assistant_announcement_await_response
        return self._tasks.submit(announce(url, 60, text, **more))

    def announce(self, url, text="", **more):
        return self.announcing(url, text, **more).result().success

    def timer(self, event, left, name=None, id="t1", total=300, is_active=True):
        kind = esphome.VoiceAssistantTimerEventType[f"VOICE_ASSISTANT_TIMER_{event}"]
        send = self.api.send_voice_assistant_timer_event
        self._tasks.call(send, kind, id, name, total, left, is_active)
        self.settle()

    def drop(self):
        """Loses the connection, with no goodbye."""
        self._tasks.call(self.api._connection.report_fatal_error, esphome.SocketAPIError("Lost"))

    @contextmanager
    def frozen(self):
        self._tasks.soon((thawed := threading.Event()).wait)
        try:
            yield
        finally:
            thawed.set()

    def close(self):
        self.run(self.api.disconnect(force=True))
        self.run(asyncio.sleep(0))
        self._tasks.close()


def media_server():
    """Serves `files` by path. A text redirects there, and None sends a byte at a time for ever."""
    state = SimpleNamespace(files={}, requests=[])

    def get(self):
        state.requests.append(self.path)
        if (file := state.files.get(self.path, 404)) == 404:
            return self.send_error(404)
        self.send_response(302 if isinstance(file, str) else 200)
        if isinstance(file, str):
            self.send_header("Location", file)
        self.end_headers()
        try:
            while file is None:
                self.wfile.write(b"\0")
                time.sleep(0.02)
            return self.wfile.write(b"" if isinstance(file, str) else file)
        except OSError:
            return None

    return serving(state, do_GET=get)
