"""Timers and memory in a whole robot: its routes, its ringing, and what its model is told."""

import json
from datetime import datetime, timedelta

import httpx
import pytest

from mochiface import Robot
from tests.driving import until


@pytest.fixture
def client(start):
    with httpx.Client(
        base_url=start(body="browser", open_page=False).robot.url, trust_env=False, timeout=30
    ) as client:
        yield client


def ask(client, text):
    return client.post("/api/ask", json={"text": text}).json()


def notes(client):
    return client.get("/api/state").json()["notes"]


def test_timers_are_listed_and_deleted(client):
    assert client.get("/api/timers").json() == []
    ask(client, "remind me in 2 hours to stretch")
    ask(client, "set a tea timer")
    assert ask(client, "ten minutes")["skill"] == "timer"
    tea, stretch = client.get("/api/timers").json()
    assert (tea["kind"], tea["label"], stretch["kind"]) == ("timer", "tea", "reminder")
    left = datetime.fromisoformat(tea["due"]) - datetime.now().astimezone()
    assert timedelta(minutes=8) < left < timedelta(minutes=11)
    until(lambda: notes(client))
    assert client.delete(f"/api/timers/{tea['id']}").status_code == 200
    assert client.delete(f"/api/timers/{tea['id']}").status_code == 404
    assert client.get("/api/timers").json() == [stretch]
    until(lambda: not notes(client))


@pytest.mark.parametrize(
    ("path", "body"), [("ask", {"text": "stop"}), ("events", {"event": "cancel"})]
)
def test_ringing_is_stopped(client, path, body):
    ask(client, "set a timer for one second")
    until(lambda: "is done" in client.get("/api/state").json()["caption"], 40)
    client.post(f"/api/{path}", json=body)
    until(lambda: not notes(client))
    assert client.get("/api/timers").json() == []


def test_what_is_deleted_from_memory_is_no_longer_sent_to_the_model(client, llm):
    ask(client, "My name is Priya")
    ask(client, "remember that my dog is called Rex")
    name, dog = client.get("/api/memory").json()
    assert (name["text"], dog["text"]) == ("My name is Priya", "my dog is called Rex")
    ask(client, "Write a poem about my dog")
    assert "Rex" in json.dumps(llm.requests[-1])
    assert client.delete(f"/api/memory/{dog['id']}").status_code == 200
    assert client.delete(f"/api/memory/{dog['id']}").status_code == 404
    ask(client, "Write a poem about my dog")
    assert "Rex" not in json.dumps(llm.requests[-1])
    assert client.get("/api/memory").json() == [name]


@pytest.mark.parametrize("name", ["timers", "memory"])
def test_the_routes_are_guarded_and_name_a_damaged_file(client, write, name):
    foreign = {"Origin": "https://elsewhere.example"}
    assert client.get(f"/api/{name}", headers=foreign).status_code == 403
    assert client.delete(f"/api/{name}/name", headers=foreign).status_code == 403
    write(f"{name}/{name}.json", "{")
    response = client.get(f"/api/{name}")
    assert (response.status_code, f"{name} file" in response.json()["detail"]) == (422, True)


def test_a_robot_with_no_brain_has_none(silent_home):
    with Robot(port=0, open_page=False) as robot:
        assert httpx.get(f"{robot.url}/api/timers", trust_env=False).status_code == 409
