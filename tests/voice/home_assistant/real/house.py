"""A running Home Assistant, driven through the same API as its own pages use."""

import json
import os
import subprocess
import time
from pathlib import Path

import httpx
from websockets.sync.client import connect

ADDRESS = "192.168.77.2"
URL = f"http://{ADDRESS}:8123"
PATIENCE_SECONDS = 180
CONFIGURATION = f"""
homeassistant:
  internal_url: {URL}
  language: en
api:
config:
zeroconf:
assist_pipeline:
input_boolean:
  lamp:
    name: Lamp
"""


def eventually(condition):
    """As `until`, but it gives a slow machine long enough, and leaves it time to work."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.2)
    return result


class House:
    def __init__(self, folder):
        self.folder = folder
        folder.mkdir()
        (folder / "configuration.yaml").write_text(CONFIGURATION)

    def start(self):
        python, token = Path(os.environ["HOME_ASSISTANT_PYTHON"]), self.folder / "token"
        token.unlink(missing_ok=True)
        # Its FFmpeg is beside its Python.
        env = {"PATH": f"{python.parent}:{os.defpath}", "HOME": str(self.folder)}
        main = Path(__file__).with_name("main.py")
        self.process = subprocess.Popen([python, "-I", main, self.folder], env=env)
        eventually(lambda: token.exists() or self.process.poll() is not None)
        self.token = token.read_text()

    def stop(self):
        self.process.terminate()
        try:
            self.process.wait(PATIENCE_SECONDS)
        finally:
            self.process.kill()

    def request(self, method, path, body=None):
        headers = {"Authorization": f"Bearer {self.token}"}
        options = {"timeout": PATIENCE_SECONDS, "trust_env": False}
        response = httpx.request(method, f"{URL}/api/{path}", json=body, headers=headers, **options)
        assert response.is_success, response.text
        return response.json()

    def send(self, kind, **fields):
        with connect(f"ws://{ADDRESS}:8123/api/websocket", proxy=None, open_timeout=60) as socket:
            socket.recv()
            socket.send(json.dumps({"type": "auth", "access_token": self.token}))
            socket.recv()
            socket.send(json.dumps({"id": 1, "type": kind, **fields}))
            return json.loads(socket.recv(PATIENCE_SECONDS))

    def command(self, kind, **fields):
        answer = self.send(kind, **fields)
        assert answer["success"], answer
        return answer["result"]

    def waiting_flow(self, source):
        """The dialogue that it has opened by itself for an ESPHome device, once there is one."""

        def find():
            flows = self.command("config_entries/flow/progress")
            ours = (each for each in flows if each["handler"] == "esphome")
            return next((each for each in ours if each["context"]["source"] == source), None)

        return eventually(find)

    def step(self, flow, **answers):
        return self.request("POST", f"config/config_entries/flow/{flow['flow_id']}", answers)

    def add(self, integration, **answers):
        flow = self.request("POST", "config/config_entries/flow", {"handler": integration})
        assert (done := self.step(flow, **answers))["type"] == "create_entry", done

    def call(self, action, entity=None, **data):
        target = {"entity_id": entity} if entity else {}
        self.request("POST", f"services/{action.replace('.', '/')}", target | data)

    def states(self):
        return {each["entity_id"]: each for each in self.request("GET", "states")}

    def find(self, prefix):
        return eventually(lambda: next((e for e in self.states() if e.startswith(prefix)), None))

    def reach(self, entity, state):
        eventually(lambda: self.states().get(entity, {}).get("state") == state)
