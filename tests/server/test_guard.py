import socket
import sys
from contextlib import suppress
from urllib.parse import urlsplit

import httpx
import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.sync.client import connect

from mochiface import MochifaceError, Robot
from mochiface.server.address import ensure_token

WAKE = {"event": "wake_word"}


def open_socket(port, host, **options):
    """Connects to the test's own port, whatever name the request gives for it."""
    own = socket.create_connection(("127.0.0.1", port))
    return connect(f"ws://{host}:{port}/api/live", sock=own, **options)


@pytest.fixture
def shared(silent_home):
    """A robot that other machines could reach, and a client that calls it pi.local."""
    with Robot(host="0.0.0.0", port=0, open_page=False) as robot:
        port = urlsplit(robot.url).port
        headers = {"Host": f"pi.local:{port}"}
        with httpx.Client(
            base_url=f"http://127.0.0.1:{port}", headers=headers, trust_env=False
        ) as c:
            yield robot, c


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "other.example"},
        {"Host": "localhost.other.example"},
        {"Origin": "http://other.example"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
    ],
)
def test_another_site_cannot_drive_it(client, robot, headers):
    assert client.post("/api/events", json=WAKE, headers=headers).status_code == 403
    assert client.get("/api/frame.png", headers=headers).status_code == 403
    assert robot.state == "idle"


def test_its_own_page_and_a_link_from_elsewhere_are_welcome(client, robot):
    assert client.post("/api/events", json=WAKE, headers={"Origin": robot.url}).status_code == 200
    assert client.get("/api/state", headers={"Host": "localhost:9000"}).status_code == 200
    page = client.get("/", headers={"Sec-Fetch-Site": "cross-site"})
    assert "frame-ancestors 'none'" in page.headers["Content-Security-Policy"]
    assert page.status_code == 200


@pytest.mark.parametrize(
    ("host", "origin"), [("127.0.0.1", "http://other.example"), ("other.example", None)]
)
def test_the_socket_checks_host_and_origin_too(robot, host, origin):
    with pytest.raises(InvalidStatus, match="403"):
        open_socket(urlsplit(robot.url).port, host, origin=origin)


def test_a_request_over_a_megabyte_is_refused(client):
    assert client.post("/api/events", content=b" " * 1_000_001).status_code == 413
    assert client.post("/api/events", content=iter([b" " * 100_000] * 11)).status_code == 413


def test_any_other_host_needs_the_token(shared, home):
    robot, client = shared
    token = ensure_token(home)
    assert robot.url.endswith(f"/?token={token}")
    for headers in ({}, {"Host": "localhost"}, {"Authorization": "Bearer wrong"}):
        assert client.get("/api/state", headers=headers).status_code == 401
    bearer = {"Authorization": f"Bearer {token}"}
    assert client.get("/api/state", headers=bearer).status_code == 200

    port = urlsplit(robot.url).port
    with pytest.raises(InvalidStatus):
        open_socket(port, "pi.local")
    with open_socket(port, "pi.local", additional_headers=bearer) as live:
        assert live.recv(20)

    ensure_token(home, renew=True)
    assert client.get("/api/state", headers=bearer).status_code == 401


def test_renewing_the_token_ends_a_socket_that_is_open(shared, home):
    robot, _ = shared
    bearer = {"Authorization": f"Bearer {ensure_token(home)}"}
    with open_socket(urlsplit(robot.url).port, "pi.local", additional_headers=bearer) as live:
        live.recv(20)
        ensure_token(home, renew=True)
        robot.say("A secret.")
        with suppress(ConnectionClosed):
            live.send('{"event": "fault", "name": "intruder"}')
            while True:
                assert "A secret" not in str(live.recv(20))
    assert robot.state != "error"


def test_a_token_file_that_cannot_be_read_admits_nobody_and_is_explained(shared, home, command):
    (home / "token").write_bytes("mine".encode("utf-16"))
    assert shared[1].get("/api/state", headers={"Authorization": "Bearer mine"}).status_code == 401
    assert "token --renew" in command("token").err
    assert command("token", "--renew").code == 0


def test_the_link_leaves_a_cookie_that_other_sites_cannot_use(shared, home):
    _, client = shared
    response = client.get(f"/?token={ensure_token(home)}")
    assert (response.status_code, response.headers["Location"]) == (303, "/")
    assert "HttpOnly" in response.headers["Set-Cookie"]
    cookie = {"Cookie": response.headers["Set-Cookie"].split(";")[0]}
    assert client.post("/api/events", json=WAKE, headers=cookie).status_code == 200
    foreign = cookie | {"Origin": "http://pi.local:8080"}
    assert client.post("/api/events", json=WAKE, headers=foreign).status_code == 403


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such permissions")
def test_the_token_persists_in_a_private_file(home):
    assert ensure_token(home) == ensure_token(home)
    assert (home / "token").stat().st_mode & 0o777 == 0o600


def test_a_busy_port_is_explained_and_leaves_the_first_robot_findable(robot, home):
    port = urlsplit(robot.url).port
    with pytest.raises(MochifaceError, match=f"Port {port} is in use"):
        Robot(port=port)
    assert robot.url in (home / "running.json").read_text()
