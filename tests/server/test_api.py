import io
import json

import pytest
from PIL import Image
from uvicorn.protocols.websockets.websockets_sansio_impl import WebSocketsSansIOProtocol
from websockets.exceptions import InvalidState
from websockets.sync.client import connect

from tests.driving import until


def live(robot, query=""):
    return connect(f"{robot.url.replace('http', 'ws')}/api/live{query}", proxy=None)


def next_message(socket, kind, /, **fields):
    while True:
        message = socket.recv(20)
        if isinstance(message, bytes):
            if kind == "frame":
                return Image.open(io.BytesIO(message))
        elif ({"type": kind} | fields).items() <= json.loads(message).items():
            return json.loads(message)


def test_events_drive_the_state(client):
    def send(**event):
        return client.post("/api/events", json=event).json()

    accepted = {"accepted": True, "reason": None, "state": "listening", "session": 1}
    assert send(event="wake_word") == accepted
    send(event="ask", text="Well?")
    stale = send(event="reply_ready", session=1)
    assert (stale["accepted"], stale["state"], stale["session"]) == (False, "thinking", 2)
    assert "stale" in stale["reason"]
    send(event="fault", name="motor")
    expected = {"state": "error", "session": 2, "mode": "mochi", "faults": ["motor"]}
    assert expected.items() <= client.get("/api/state").json().items()


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ('{"event": "wake_wrod"}', "Did you mean 'wake_word'"),
        ('{"event": "express", "name": "hapy"}', "Did you mean 'happy'"),
        ('{"event": "say", "txt": "Hi"}', "Did you mean 'text'"),
        ('{"event": "audio_level", "level": NaN}', "NaN"),
        ('{"event": "look_at", "x": 1e999}', "from -1 to 1"),
        ('{"event": ["say"]}', "Name the event"),
        ('{"event": "\\ud800"}', "Unknown event"),
        ("[]", "JSON object"),
        ("[" * 100_000, "nested too deeply"),
        ("", "empty"),
    ],
    ids=range(10),
)
def test_a_bad_event_is_explained(client, body, message):
    response = client.post("/api/events", content=body)
    assert response.status_code == 422
    assert message in response.json()["detail"]


def test_half_a_character_does_not_break_the_state(client):
    client.post("/api/events", content='{"event": "fault", "name": "a\\ud83d"}')
    assert client.get("/api/state").json()["faults"] == ["a?"]


def test_the_mode_can_be_listed_read_and_switched(client, robot):
    assert len(client.get("/api/modes").json()) == 10
    marvin = client.put("/api/mode", json={"name": "marvin"}).json()
    assert (robot.mode, marvin["preset"], marvin["chatter"]) == ("marvin", "calm", True)
    assert "gloomy" in marvin["persona"]
    assert client.get("/api/mode").json() == marvin
    assert client.put("/api/mode", json={"name": "owl"}).status_code == 422
    assert robot.mode == "marvin"


def test_each_sound_and_take_is_listed_and_can_be_played(client, robot):
    assert "cat/purr" in [sound["name"] for sound in client.get("/api/sounds").json()]
    takes = [take["name"] for take in client.get("/api/sounds?takes=true").json()]
    assert "cat/purr/2" in takes
    with live(robot, "?frames=false") as socket:
        played = client.post("/api/sounds/play", json={"name": "cat/purr/2", "volume": 0.2})
        assert played.json()["accepted"]
        assert next_message(socket, "trace", kind="sound")["take"] == "2"
    assert client.post("/api/sounds/play", json={"name": "../token"}).status_code == 422


def test_the_frame_is_a_png_of_any_size(client):
    plain = Image.open(io.BytesIO(client.get("/api/frame.png").content))
    assert (plain.size, plain.mode) == ((128, 64), "1")
    assert plain.getbbox()
    color = Image.open(io.BytesIO(client.get("/api/frame.png?size=240x240&color=true").content))
    assert (color.size, color.mode) == ((240, 240), "RGB")
    assert client.get("/api/frame.png?size=99999x99999").status_code == 422


def test_openapi_describes_the_routes(client):
    paths = client.get("/openapi.json").json()["paths"]
    assert {"/api/state", "/api/events", "/api/mode", "/api/frame.png"} <= paths.keys()
    assert paths["/api/events"]["post"]["requestBody"]


def test_the_socket_gives_frames_state_and_trace_and_takes_events(robot):
    with live(robot) as socket:
        assert next_message(socket, "frame").size == (128, 64)
        socket.send("not json")
        assert "JSON" in next_message(socket, "error")["detail"]
        socket.send('{"event": "wake_word"}')
        assert next_message(socket, "state", state="listening")["session"] == 1
        robot.send("reply_ready")
        assert next_message(socket, "trace", kind="ignored")["name"] == "reply_ready"


def test_no_frame_is_composed_for_a_stalled_page_or_for_none(robot):
    face = robot._runtime.loop.engine.character.face
    with live(robot, "?color=true&paced=true") as socket:
        next_message(socket, "frame")
        until(lambda: not face.smooth)
        socket.send('{"type": "drawn"}')
        next_message(socket, "frame")
    until(lambda: not robot._runtime.loop._viewers)


def test_a_page_can_be_the_speaker_until_it_goes(robot):
    with live(robot, "?frames=false") as socket:
        socket.send('{"type": "speaker", "on": true}')
        next_message(socket, "state", speaker=True)
        robot.play("cat/purr")
        sound = next_message(socket, "sound")
        assert (sound["rate"], sound["volume"]) == (16000, 0.5)
        assert len(sound["samples"]) > 10_000
        robot.send("cancel")
        next_message(socket, "hush")
    until(lambda: robot._runtime.bodies.speaker() is None)


def test_a_mode_can_be_chosen_the_moment_that_it_is_written(client, write):
    write("modes/owl/mode.json", '{"name": "owl"}')
    assert client.put("/api/mode", json={"name": "owl"}).json()["name"] == "owl"


def test_a_mode_that_is_not_taken_up_says_why(client, write):
    write("modes/owl/mode.json", '{"name": "owl", "preset": "clam"}')
    broken = client.put("/api/mode", json={"name": "owl"})
    assert broken.status_code == 422
    assert "cannot be used" in broken.text
    assert "Did you mean 'calm'" in broken.text
    early = client.put("/api/mode", json={"name": "cat", "session": 99})
    assert early.status_code == 422
    assert "session 99 has not started" in early.text


def test_closing_is_quiet_while_a_page_is_leaving(robot, monkeypatch):
    def already_closing(protocol):
        protocol.transport.close()
        raise InvalidState("connection is closing")

    crashes = []
    monkeypatch.setattr("threading.excepthook", crashes.append)
    monkeypatch.setattr(WebSocketsSansIOProtocol, "shutdown", already_closing)
    with live(robot) as socket:
        next_message(socket, "frame")
        robot.close()
    assert not crashes
