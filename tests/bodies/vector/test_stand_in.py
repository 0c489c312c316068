"""The stand-in is faithful enough for the SDK's own Robot, and each of its rules fires."""

import queue
from contextlib import contextmanager

import anki_vector
import grpc
import httpx
import pytest
from anki_vector.messaging import client, protocol

from mochiface.audio.wav import wav_bytes
from mochiface.bodies.vector.handshake import tls_context
from mochiface.bodies.vector.identity import read_identity
from mochiface.bodies.vector.settings import VectorSettings
from tests.bodies.vector.firmware import CALM, ON_CHARGER, TOKEN
from tests.bodies.vector.stand_in import NAME, SERIAL, credentials
from tests.driving import until


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_the_sdks_own_robot_connects_senses_speaks_and_plays(vector, tmp_path):
    samples = bytes(range(256)) * 40
    (tmp_path / "clip.wav").write_bytes(wav_bytes(samples))
    vector.status, vector.touched = ON_CHARGER, True
    # By serial number. Given a name, it would search the network.
    with anki_vector.Robot(SERIAL, default_logging=False) as robot:
        assert robot.status.is_on_charger
        assert robot.touch.last_sensor_reading.is_being_touched
        assert robot.get_battery_state().battery_level == 2
        robot.behavior.say_text("Hello")
        robot.audio.stream_wav_file(str(tmp_path / "clip.wav"), 40)
    assert [request.text for request in vector.asked("SayText")] == ["Hello"]
    assert [(s.samples, s.volume, s.end) for s in vector.sounds] == [(samples, 40, "played")]


@pytest.fixture
def channel(vector):
    secrets = grpc.composite_channel_credentials(
        grpc.ssl_channel_credentials(credentials()[0]), grpc.access_token_call_credentials(TOKEN)
    )
    options = [("grpc.ssl_target_name_override", NAME), ("grpc.enable_http_proxy", 0)]
    with grpc.secure_channel(f"127.0.0.1:{vector.port}", secrets, options) as channel:
        yield channel


@pytest.fixture
def stub(channel):
    return client.ExternalInterfaceStub(channel)


@contextmanager
def held_open(method, requests):
    waiting = queue.SimpleQueue()
    for request in requests:
        waiting.put(request)
    try:
        yield method(iter(waiting.get, None))
    finally:
        waiting.put(None)


def fires(vector, rule):
    until(lambda: any(rule in each for each in vector.broken))
    vector.close()
    vector.broken.clear()


def sound(kind, **fields):
    return protocol.ExternalAudioStreamRequest(**{f"audio_stream_{kind}": fields})


def prepare(rate=16000, volume=50):
    return sound("prepare", audio_frame_rate=rate, audio_volume=volume)


def chunk(size=1024, said=None):
    return sound("chunk", audio_chunk_size_bytes=said or size, audio_chunk_samples=bytes(size))


def control(priority=20):
    return [protocol.BehaviorControlRequest(control_request={"priority": priority})]


SOUNDS = {
    "frame rate": [prepare(rate=22050)],
    "volume": [prepare(volume=101)],
    "second sound": [prepare(), prepare()],
    "chunk outside": [chunk()],
    "complete outside": [sound("complete")],
    "over 1024": [prepare(), chunk(1026)],
    "another size": [prepare(), chunk(512, said=1024)],
    "half a sample": [prepare(), chunk(511)],
    "too short": [prepare(), *[chunk()] * 6, sound("complete")],
    "overran": [prepare(8000), *[chunk()] * 600],
}


@pytest.mark.parametrize("rule", SOUNDS)
def test_a_bad_sound_is_caught(vector, stub, rule):
    with held_open(stub.ExternalAudioStreamPlayback, SOUNDS[rule]) as _call:
        fires(vector, rule)


def test_half_closing_a_sound_loses_its_reply(vector, stub):
    vector.stalled = True
    requests = [prepare(), *[chunk()] * 10, sound("complete")]
    assert list(stub.ExternalAudioStreamPlayback(iter(requests))) == []
    fires(vector, "without a cancel")


def test_dropping_a_sound_is_caught(vector, stub):
    with held_open(stub.ExternalAudioStreamPlayback, [prepare(), chunk()]) as call:
        until(lambda: vector.sound)
        call.cancel()
        fires(vector, "without a cancel")


TAG = {"id_tag": 2_000_001}
LIFT = TAG | {"height_mm": 50}
SAY = {"text": "Hi", "duration_scalar": 1}


@pytest.mark.parametrize(
    ("method", "fields"),
    [
        ("SetHeadAngle", TAG),
        ("SetLiftHeight", LIFT),
        ("TurnInPlace", TAG),
        ("GoToObject", TAG),
        ("RollBlock", {}),
        ("SayText", SAY),
        ("SetEyeColor", {}),
        ("EnableFaceDetection", {}),
        ("EnableMarkerDetection", {}),
    ],
)
def test_a_call_that_needs_control_is_caught_without_it(vector, stub, method, fields):
    getattr(stub, method)(getattr(protocol, f"{method}Request")(**fields))
    assert vector.broken == [f"{method} without control"]
    vector.broken.clear()


@pytest.mark.parametrize(
    ("method", "fields", "field", "value"),
    [
        ("SetHeadAngle", TAG, "id_tag", 1),
        ("SetHeadAngle", TAG, "angle_rad", 0.8),
        ("SetLiftHeight", LIFT, "height_mm", 0),
        ("SayText", SAY, "text", "é" * 512),
        ("SayText", SAY, "duration_scalar", 0),
        ("SayText", SAY, "pitch_scalar", 2),
        ("SetEyeColor", {}, "hue", 360),
        ("SetEyeColor", {}, "saturation", 100),
        ("DisplayFaceImageRGB", {}, "face_data", bytes(25_600)),
    ],
    ids=lambda value: value if isinstance(value, str) and value.isascii() else "",
)
def test_a_value_out_of_range_is_caught(vector, stub, method, fields, field, value):
    with held_open(stub.BehaviorControl, control()) as call:
        next(call)
        getattr(stub, method)(getattr(protocol, f"{method}Request")(**fields | {field: value}))
    assert vector.broken == [f"{field} out of range"]
    vector.broken.clear()


@pytest.mark.parametrize(
    ("rule", "priority", "status", "hold_seconds"),
    [("default priority", 10, 0, 30), ("woke", 20, CALM, 30), ("too long", 20, 0, 0)],
)
def test_bad_control_is_caught(vector, stub, rule, priority, status, hold_seconds):
    vector.status, vector.longest_hold_seconds = status, hold_seconds
    with held_open(stub.BehaviorControl, control(priority)) as _call:
        fires(vector, rule)


def test_moving_him_on_his_charger_is_caught(vector, stub):
    vector.status = ON_CHARGER
    stub.RollBlock(protocol.RollBlockRequest())
    fires(vector, "on his charger")


@pytest.mark.parametrize(
    ("method", "message", "rule"),
    [
        ("UpdateSettings", protocol.UpdateSettingsRequest(), "numbers wrongly"),
        ("AppIntent", protocol.AppIntentRequest(intent="intent_nap"), "intent out of range"),
        ("SetMasterVolume", protocol.MasterVolumeRequest(volume_level=5), "volume_level"),
    ],
)
def test_a_bad_setting_or_intent_is_caught(vector, channel, method, message, rule):
    path = f"/Anki.Vector.external_interface.ExternalInterface/{method}"
    channel.unary_unary(path)(message.SerializeToString())
    fires(vector, rule)


@pytest.mark.parametrize(
    ("rule", "route", "flag", "hue"),
    [
        ("no such route", "settings", True, 0),
        ("not true", "update_settings", False, 0),
        ("colour out of range", "update_settings", True, 180),
    ],
)
def test_bad_settings_are_caught(vector, rule, route, flag, hue):
    httpx.post(
        f"https://127.0.0.1:{vector.port}/v1/{route}",
        json={"update_settings": flag, "settings": {"custom_eye_color": {"hue": hue}}},
        headers={"Authorization": f"Bearer {TOKEN}"},
        verify=tls_context(read_identity(VectorSettings())),
        trust_env=False,
    )
    fires(vector, rule)


@pytest.mark.parametrize(
    ("rule", "path", "headers"),
    [
        ("no such variable", "consolevarset?key=Left_Brow&value=1", {}),
        ("out of range", "consolevarset?key=ProcFace_ScaleX&value=5", {}),
        ("no such route", "set?key=ProcFace_ScaleX&value=1", {}),
        ("plain HTTP", "consolevarget?key=ProcFace_ScaleX", {"Authorization": "Bearer x"}),
    ],
)
def test_a_bad_console_request_is_caught(vector, rule, path, headers):
    url = f"http://127.0.0.1:{vector.console_port}/{path}"
    httpx.get(url, headers=headers, trust_env=False, verify=False)
    fires(vector, rule)
