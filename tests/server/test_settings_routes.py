import tomllib

import httpx
import pytest
from pydantic import SecretStr

from mochiface import Robot
from mochiface.bodies.plugin import BodySettings
from mochiface.packs.documents import validated
from mochiface.runtime import settings_store


class Server(BodySettings):
    url: str = ""
    token: SecretStr = SecretStr("")
    command: str = ""
    env: dict[str, str] = {}  # noqa: RUF012


class Lamps(BodySettings):
    servers: dict[str, Server] = {}  # noqa: RUF012


STORED = """[speaker]
device = "none"
[lamps.servers.desk]
url = "http://desk"
token = "sesame"
command = "run"
env = {PASSWORD = "sesame"}
[lamps.servers.hall]
url = "http://hall"
token = "sesame"
[uninstalled]
password = "sesame"
"""


@pytest.fixture
def client(write, monkeypatch):
    def section_settings(section, table):
        return validated(Lamps, table) if section == "lamps" else None

    monkeypatch.setattr("mochiface.server.studio.settings.section_settings", section_settings)
    write("settings.toml", STORED)
    with (
        Robot(port=0, open_page=False, remember=True) as robot,
        httpx.Client(base_url=f"{robot.url}/api", trust_env=False) as client,
    ):
        client.robot = robot
        yield client


def patch(client, changes):
    version = client.get("/settings").json()["version"]
    return client.patch("/settings", json={"changes": changes, "version": version})


def test_no_secret_is_given_at_any_depth(client):
    answer = client.get("/settings")
    assert "sesame" not in answer.text
    assert answer.json()["values"]["lamps.servers.desk.url"] == "http://desk"
    assert answer.json()["stored_keys"] == ["lamps.servers.desk.token", "lamps.servers.hall.token"]


@pytest.mark.parametrize(
    ("changes", "token"),
    [
        ({"url": "http://elsewhere"}, None),
        ({"url": None}, None),
        ({"url": "http://elsewhere", "token": "new"}, "new"),
        ({"url": "http://desk"}, "sesame"),
    ],
)
def test_a_secret_never_follows_a_new_address(client, home, changes, token):
    assert patch(client, {f"lamps.servers.desk.{k}": v for k, v in changes.items()}).is_success
    servers = tomllib.loads((home / "settings.toml").read_text())["lamps"]["servers"]
    assert (servers["desk"].get("token"), servers["hall"]["token"]) == (token, "sesame")


def test_a_secret_does_not_follow_when_its_section_is_mended_in_the_same_request(client, write):
    path = write("settings.toml", STORED.replace('"http://desk"', "7"))
    assert patch(client, {"lamps.servers.desk.url": "http://elsewhere"}).is_success
    assert "token" not in tomllib.loads(path.read_text())["lamps"]["servers"]["desk"]


def test_no_request_sets_a_program_to_run(client, home):
    for changes in (
        {"command": "x"},
        {"mcp.files.command": "x"},
        {"mcp.files.args": ["x"]},
        {"lamps.servers.desk.Command": "x"},
        {"lamps.servers.desk.command": None},
        {"lamps.servers.desk.env.PATH": "x"},
    ):
        assert "only by editing settings.toml" in patch(client, changes).json()["detail"]
    for changes in (
        {"lamps.servers.new": {"command": "x"}},
        {"lamps.servers": [{"command": "x"}]},
        {"a." * 30_000 + "a": 1},
    ):
        assert patch(client, changes).status_code == 422
    assert (home / "settings.toml").read_text() == STORED


def test_a_save_that_was_waiting_does_not_make_the_page_stale(client, monkeypatch):
    monkeypatch.setattr(settings_store, "SAVE_GAP_SECONDS", 600)
    store = client.robot._runtime.settings_store
    for volume in (0.1, 0.2):
        client.robot.send("settings", volume=volume)
        seen = client.get("/settings").json()
        store.flush()
        assert seen["values"]["volume"] == volume
        wish = {"changes": {"name": f"Pip {volume}"}, "version": seen["version"]}
        assert client.patch("/settings", json=wish).is_success
