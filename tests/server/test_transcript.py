"""The conversation that the robot keeps for its pages."""

import threading

import pytest

from mochiface.server.transcript import MOST_LINES
from tests.driving import until
from tests.voice.servers import CUT

LONG = "One two three four five six seven eight nine ten. " * 6 + "The end."


@pytest.fixture
def robot(thinker):
    return thinker[0]


@pytest.fixture
def lines(client):
    return lambda: [(each["who"], each["text"]) for each in client.get("/api/conversation").json()]


def send(client, event, **fields):
    client.post("/api/events", json={"event": event, **fields}).raise_for_status()


def test_a_reply_is_one_line_and_its_failure_is_another(thinker, client, lines):
    thinker[1].replies = [["Owls hoot. ", "Hens cluck. ", "Then", CUT]]
    send(client, "ask", text="Tell me about birds")
    until(lambda: len(lines()) == 3)
    question, answer, problem = lines()
    assert question == ("user", "Tell me about birds")
    assert answer == ("robot", "Owls hoot. Hens cluck.")
    assert problem[0] == "problem"
    assert "broke off" in problem[1]


@pytest.mark.parametrize("event", ["cancel", "touched"])
def test_only_the_words_that_were_said_are_kept(robot, client, lines, event):
    levels = []
    robot.on("audio_level", lambda: levels.append(1))
    send(client, "say", text=LONG)
    until(lambda: len(levels) > 8)
    send(client, event)
    [line] = until(lambda: [x for x in client.get("/api/conversation").json() if x["is_cut"]])
    assert LONG.startswith(line["text"] + " ")
    assert "The end" not in line["text"]


def test_an_answer_that_was_cancelled_never_shows(thinker, client, lines):
    thinker[1].replies = [[go_on := threading.Event(), "Too late."]]
    send(client, "ask", text="Tell me about owls")
    until(lambda: thinker[1].requests)
    send(client, "cancel")
    go_on.set()
    until(lambda: lines() == [("user", "Tell me about owls"), ("notice", "Stopped.")])


@pytest.mark.parametrize("by_voice", [True, False])
def test_what_is_forgotten_leaves_the_conversation(client, lines, by_voice):
    client.post("/api/ask", json={"text": "Remember that my door code is 4711"})
    until(lambda: "4711" in str(lines()))
    send(client, "cancel")
    if by_voice:
        client.post("/api/ask", json={"text": "Forget that my door code is 4711"})
    else:
        client.delete(f"/api/memory/{client.get('/api/memory').json()[0]['id']}")
    until(lambda: lines()[0][0] == "notice")
    assert "4711" not in str(lines()) + client.get("/api/state").text


def test_clearing_it_clears_what_the_model_is_told(thinker, client, lines):
    client.post("/api/ask", json={"text": "Tell me about owls"})
    until(lambda: len(lines()) == 2 and thinker[0].state == "idle")
    client.delete("/api/conversation")
    assert lines() == []
    client.post("/api/ask", json={"text": "Tell me about hens"})
    assert "owls" not in str(thinker[1].requests[-1])


def test_it_keeps_only_the_latest_lines(client, lines):
    send(client, "fault", name="test")
    for number in range(MOST_LINES // 2 + 3):
        send(client, "ask", text=f"Number {number}")
    until(lambda: lines()[-2][1] == f"Number {number}")
    assert len(lines()) == MOST_LINES
