"""Vector's gateway and engine, on the SDK's own servicer. `broken` lists the rules broken."""

import json
import queue
import threading
import time
from contextlib import contextmanager, suppress
from math import radians
from types import SimpleNamespace

import grpc
from anki_vector.messaging import client, protocol

PICKED_UP, CALM, ON_CHARGER, CLIFF = 0x8, 0x400, 0x1000, 0x4000
INTENTS = {"intent_imperative_quiet", "intent_system_sleep", "intent_system_charger"}
INTENTS |= {"explore_start"}
TOKEN = "c2VjcmV0IGd1aWQ/+=="
_Sound, _Control = protocol.ExternalAudioStreamResponse, protocol.BehaviorControlResponse
_END, WIRE_POD = object(), object()


def _inbox(requests):
    inbox = queue.SimpleQueue()

    def read():
        with suppress(grpc.RpcError):
            for request in requests:
                inbox.put(request)
        inbox.put(_END)

    threading.Thread(target=read, daemon=True).start()
    while True:
        try:
            request = inbox.get(timeout=0.01)
        except queue.Empty:
            request = None
        if request is _END:
            return
        yield request


class Firmware(client.ExternalInterfaceServicer):
    """A test sets `status`, `touched` and the like, and reads `calls` and `sounds`.

    While `stalled` is set, no sound, action or speech comes to its end.
    """

    def __init__(self):
        self.broken, self.calls, self.sounds = [], [], []
        self.status, self.touched, self.battery = 0, False, 2
        self.version = "2.0.1.6076"
        self.settings = {"eye_color": 4, "master_volume": 3}
        self.stalled = self.has_cube = self.is_mute = self.may_wake = False
        self.grants, self.longest_hold_seconds = True, 30
        self.holder, self.wire_pod_speaks = None, False
        self.sound, self.sound_reply, self.streams = None, None, []

    def need(self, condition, rule):
        if not condition:
            self.broken.append(rule)
        return condition

    def asked(self, method):
        return [request for name, request in self.calls if name == method]

    def emit(self, **event):
        for stream in list(self.streams):
            stream.put(protocol.Event(**event))

    def emit_cube(self, **event):
        if self.has_cube:
            self.emit(object_event=event)

    def EventStream(self, request, context):  # noqa: N802
        yield protocol.EventResponse(event={"connection_response": {"is_primary": True}})
        self.streams.append(stream := queue.SimpleQueue())
        try:
            while context.is_active():
                try:
                    event = stream.get(timeout=0.02)
                except queue.Empty:
                    touch = {"is_being_touched": self.touched}
                    event = {"robot_state": {"status": self.status, "touch_data": touch}}
                if event is None:
                    return
                if not self.is_mute:
                    yield protocol.EventResponse(event=event)
        finally:
            self.streams.remove(stream)

    def ExternalAudioStreamPlayback(self, requests, context):  # noqa: N802
        mine = None
        for request in _inbox(requests):
            if kind := request and request.WhichOneof("audio_request_type"):
                step = getattr(self, kind.replace("audio_stream", ""))
                if failure := step(getattr(request, kind)):
                    self.sound = None
                    yield _Sound(**{failure: {}})
                    return
                mine = self.sound
            if mine and mine is self.sound and (self.sound_reply or self._has_played(mine)):
                reply, self.sound_reply = self.sound_reply, None
                mine.end, self.sound = "failed" if reply else "played", None
                yield _Sound(**{reply or "audio_stream_playback_complete": {}})
                return
        # The stream stays open in the firmware, whatever has become of the call.
        is_open = mine and mine is self.sound and not mine.cut_off
        self.need(not is_open, "a sound's call was closed before its reply, without a cancel")

    def _prepare(self, prepare):
        self.need(8000 <= prepare.audio_frame_rate <= 16025, "frame rate out of range")
        self.need(prepare.audio_volume <= 100, "volume out of range")
        if not self.need(self.sound is None, "a second sound was prepared"):
            return "audio_stream_playback_failyer"
        self.sound = SimpleNamespace(
            rate=prepare.audio_frame_rate, volume=prepare.audio_volume, samples=b"", end=None
        )
        self.sound.began = self.sound.is_whole = self.sound.cut_off = None
        self.sounds.append(self.sound)
        return None

    def _chunk(self, chunk):
        sound, samples = self.sound, chunk.audio_chunk_samples
        if not self.need(sound and not sound.is_whole, "a chunk outside a stream"):
            return "audio_stream_playback_failyer"
        self.need(len(samples) <= 1024, "a chunk over 1024 bytes")
        self.need(len(samples) == chunk.audio_chunk_size_bytes, "a chunk of another size")
        self.need(len(samples) % 2 == 0, "a chunk with half a sample")
        sound.samples += samples
        if not sound.began and len(sound.samples) / 2 > 0.2 * sound.rate:
            sound.began = time.monotonic()
        if not self.need(self._unplayed(sound) <= 100_000, "the buffer overran"):
            return "audio_stream_buffer_overrun"
        return None

    def _complete(self, _):
        if self.need(self.sound, "a complete outside a stream"):
            self.need(self.sound.began, "a sound too short to start")
            self.sound.is_whole = True

    def _cancel(self, _):
        if self.sound:
            self.sound.end, self.sound = "cancelled", None

    def _unplayed(self, sound):
        seconds = time.monotonic() - sound.began if sound.began else 0
        return len(sound.samples) / 2 - seconds * sound.rate

    def _has_played(self, sound):
        return sound.is_whole and self._unplayed(sound) <= 0 and not self.stalled

    @property
    def has_control(self):
        return self.holder is not None

    @contextmanager
    def held_by_wire_pod(self):
        """wire-pod as a second program. It asks for control once, and never again."""
        self.holder, self.wire_pod_speaks = WIRE_POD, True
        try:
            yield
        finally:
            self.holder, self.wire_pod_speaks = None, False

    def _release(self):
        """There is one control, so anyone's release ends it for all."""
        self.need(not self.wire_pod_speaks, "wire-pod's reply was cut short by a release")
        self.holder = None

    def BehaviorControl(self, requests, context):  # noqa: N802
        is_waiting, since, is_released = False, None, True
        try:
            for request in _inbox(requests):
                if request and request.HasField("control_request"):
                    self.calls.append(("control", request.control_request))
                    self.need(request.control_request.priority == 20, "not the default priority")
                    self.need(self.may_wake or not self.status & CALM, "control woke him")
                    is_waiting, is_released = True, False
                elif request:
                    self._release()
                    self.calls.append(("release", None))
                    is_waiting, since, is_released = False, None, True
                # While anyone has control, a second request is granted at once.
                is_free = self.grants and not self.status & (PICKED_UP | CLIFF)
                if is_waiting and (is_free or self.has_control):
                    is_waiting, since, self.holder = False, time.monotonic(), context
                    yield _Control(control_granted_response={})
                elif since and self.holder is context and self.status & (PICKED_UP | CLIFF):
                    since = self.holder = None
                    yield _Control(control_lost_event={})
                elif since and time.monotonic() - since > self.longest_hold_seconds:
                    since = self.need(False, "control was held for too long")
        finally:
            # The gateway releases control when a call ends.
            if not is_released:
                self._release()

    def answer(self, method, request, context):
        """Every call that has one request and one reply."""
        self.calls.append((method, request))
        if method in _NEED_CONTROL:
            self.need(self.has_control, f"{method} without control")
        if method == "AppIntent" or getattr(request, "interrupt_running", False):
            self.need(not self.wire_pod_speaks, f"wire-pod's reply was cut short by {method}")
        if method in _MOVES:
            self.need(not self.status & ON_CHARGER, "he was moved on his charger")
        if hasattr(request, "id_tag"):
            self.need(2_000_001 <= request.id_tag <= 3_000_000, "id_tag out of range")
        for field, allows in _LIMITS.get(method, {}).items():
            self.need(allows(getattr(request, field)), f"{field} out of range")
        while self.stalled and method in (*_MOVES, "SayText") and context.is_active():
            time.sleep(0.01)
        self.has_cube |= method == "ConnectCube"
        fields = {
            "ProtocolVersion": {"result": 1, "host_version": 5},
            "VersionState": {"os_version": self.version},
            "ConnectCube": {"success": True},
            "BatteryState": {"battery_level": self.battery},
            "SayText": {"state": 4},
            "GetCameraConfig": {"focal_length_x": 290, "focal_length_y": 290},
        }.get(method, {})
        name = method.removeprefix("Get").replace("SetMaster", "Master")
        return getattr(protocol, f"{name}Response")(**fields)

    def pull_jdocs(self, request, context):
        text = self.settings if isinstance(self.settings, str) else json.dumps(self.settings)
        kinds = [kind for kind in request.jdoc_types if kind == protocol.ROBOT_SETTINGS]
        return protocol.PullJdocsResponse(named_jdocs=[{"doc": {"json_doc": text}} for _ in kinds])

    def update_settings(self, request, context):
        self.need(False, "UpdateSettings over gRPC, whose fields the SDK numbers wrongly")
        return protocol.UpdateSettingsResponse()


_MOVES = ("SetHeadAngle", "SetLiftHeight", "RollBlock", "TurnInPlace", "GoToObject")
_NEED_CONTROL = (*_MOVES, "SayText", "SetEyeColor", "EnableFaceDetection", "EnableMarkerDetection")
_LIMITS = {
    "SetHeadAngle": {"angle_rad": lambda rad: radians(-22) <= rad <= radians(45)},
    "SetLiftHeight": {"height_mm": lambda mm: 32 <= mm <= 92},
    "SetEyeColor": {"hue": lambda hue: 0 <= hue <= 1, "saturation": lambda s: 0 <= s <= 1},
    "SayText": {
        "text": lambda text: len(text.encode()) <= 1023,
        "duration_scalar": lambda scalar: 0.05 <= scalar <= 20,
        "pitch_scalar": lambda scalar: -1 <= scalar <= 1,
    },
    "DisplayFaceImageRGB": {"face_data": lambda data: len(data) == 35_328},
    "AppIntent": {"intent": INTENTS.__contains__},
    "SetMasterVolume": {"volume_level": lambda level: 0 <= level <= 4},
}
_OTHERS = ("ProtocolVersion", "VersionState", "SDKInitialization", "GetCameraConfig")
_OTHERS += ("DeleteCustomObjects", "ConnectCube", "BatteryState")
for _name in {*_NEED_CONTROL, *_LIMITS, *_OTHERS}:
    setattr(Firmware, _name, lambda self, *call, name=_name: self.answer(name, *call))
