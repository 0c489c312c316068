"""Questions, tools, notes and wordings: what all skills share."""

import json
import re
from pathlib import Path

import pytest

import mochiface
from mochiface.models.protocols import ToolCall
from mochiface.packs.library import load_packs
from mochiface.packs.mode_export import write_mode_zip
from mochiface.packs.mode_import import import_mode
from mochiface.packs.wordings import plain_wordings
from mochiface.skills.heard import Heard, words_of
from tests.driving import until


def test_understanding_changes_nothing(rig):
    rig.ask("Change the volume")
    for text in ("volume 9", "be a cat", "stop", "ninety"):
        assert rig.understand(text)
    assert (rig.setting("volume"), rig.runtime.snapshot().mode.name) == (0.5, "plain")
    assert rig.understand("thirty").arguments == {"percent": 30}


@pytest.mark.parametrize(
    ("text", "skill"),
    [("Who are you?", "about"), ("never mind", "stop"), ("No.", "stop"), ("Who won in 66?", None)],
)
def test_words_that_are_plainly_something_else_are_no_answer(rig, text, skill):
    rig.ask("Change the volume")
    assert getattr(rig.understand(text), "skill", None) == skill


def test_a_question_outlasts_being_said_and_repeated(rig):
    rig.skills.last_said = question = rig.ask("Change the volume").text
    assert rig.ask("What did you say?").text == question
    assert rig.ask("forty").text == "Volume 40 percent."
    assert rig.understand("forty") is None


def test_a_question_ends_when_the_talk_moves_on(rig):
    rig.ask("Change the volume")
    rig.skills.last_said = "England won. How old were you then?"
    assert rig.understand("forty") is None


def test_a_question_expires(rig, monkeypatch):
    monkeypatch.setattr("mochiface.skills.skills.QUESTION_SECONDS", 0)
    rig.ask("Change the volume")
    assert rig.understand("forty") is None


def test_tools_are_described_from_the_declarations(rig):
    def lamp(on: bool, json: int = 3):
        """Switches the lamp."""

    rig.skills.add(lamp)
    tools = {tool.name: tool for tool in rig.skills.tools()}
    assert not {"stop", "unable"} & set(tools)
    assert tools["lamp"].description == "Switches the lamp."
    assert tools["lamp"].parameters["required"] == ["on"]
    assert tools["lamp"].parameters["properties"]["json"] == {"type": "integer", "default": 3}
    json.dumps([tool.parameters for tool in tools.values()])
    assert rig.call("volume", percent=20).text == "Volume 20 percent."


@pytest.mark.parametrize(
    ("name", "arguments", "problem"),
    [
        ("volume", '{"percent": 2', "Not valid JSON"),
        ("volume", "[20]", "Expected a JSON object"),
        ("volum", '{"percent": 20}', "volume"),
        ("stop", "", "Unknown tool"),
        ("volume", '{"percent": "loud"}', "percent: Input should be a valid number"),
        ("volume", '{"percent": 1e999}', "finite"),
        ("volume", '{"percent": 20, "context": 1}', "context: Extra inputs"),
        ("mode", "{}", "name: Field required"),
    ],
)
def test_a_wrong_tool_call_runs_nothing_and_says_why(rig, name, arguments, problem):
    result = rig.wait_for(rig.skills.call_tool(ToolCall("1", name, arguments)))
    assert problem in result.text
    assert rig.setting("volume") == 0.5


def test_what_a_capable_model_may_have_a_tool_for_is_left_to_it(rig):
    def house(order: str): ...

    text = "Turn on the kitchen lights"
    rig.skills.has_capable_model = True
    assert rig.understand(text).skill == "unable"
    rig.skills.add(house)
    assert rig.understand(text) is None
    rig.skills.has_capable_model = False
    assert rig.understand(text).skill == "unable"


def test_a_fact_that_is_not_heard_is_shown(start):
    rig = start()
    rig.ask("Who are you?")
    rig.ask("Be Wall-E")
    rig.ask("What's the volume?")
    until(lambda: [note["text"] for note in rig.runtime.snapshot().notes] == ["Volume 50%"])
    rig.ask("Dance")
    until(lambda: not rig.runtime.snapshot().notes)


def test_a_fact_that_is_heard_is_not_shown(rig):
    rig.ask("What's the volume?")
    rig.context.send("blink")
    assert not rig.runtime.snapshot().notes


def test_a_modes_wordings_take_turns_and_the_rest_are_plain(write, start):
    wordings = {"volume.set": ["{percent}, hoo.", "Hoo, {percent}."]}
    write("modes/owl/mode.json", {"name": "owl", "wordings": wordings})
    rig = start("owl")
    assert {rig.ask("volume 3").text for _ in range(2)} == {"30, hoo.", "Hoo, 30."}
    assert rig.ask("Go to sleep").text == "Good night."


@pytest.mark.parametrize(
    ("wordings", "problem"),
    [
        ({"volume.sett": "Hoo."}, "volume.set"),
        ({"volume.set": "Hoo."}, "wordings.volume.set: Add {percent}"),
        ({"volume.set": "{percent} {level}"}, "There is no {level}"),
        ({"volume.set": "{percent} {percent.__class__}"}, "Braces are only for placeholders"),
    ],
)
def test_a_wording_that_would_lose_a_fact_is_refused_on_loading(home, write, wordings, problem):
    write("modes/owl/mode.json", {"name": "owl", "wordings": wordings})
    assert problem in load_packs(home).broken["mode", "owl"]


def test_wordings_travel_in_a_modes_zip(packs, home, tmp_path):
    write_mode_zip(home, "marvin", tmp_path / "marvin.zip")
    import_mode(home, tmp_path / "marvin.zip", name="paranoid")
    wordings = load_packs(home).entries["mode"]["paranoid"].spec.wordings
    assert wordings["volume.set"] == packs.entries["mode"]["marvin"].spec.wordings["volume.set"]


def test_every_wording_that_the_code_names_exists():
    sources = (Path(mochiface.__file__).parent / "skills").rglob("*.py")
    named = {key for path in sources for key in re.findall(r'say\(\s*"([\w.]+)"', path.read_text())}
    assert "volume.set" in named
    assert named <= set(plain_wordings())


def test_words_are_made_plain_and_can_be_traced_back():
    text = "Don't wake me at seven p.m., Jo-Jo: 5% of $2.50!"
    heard = Heard(text, words_of(text))
    assert heard.words == "dont wake me at 7 pm jo jo 5 percent of $ 2.50"
    assert heard.as_typed("7 pm jo jo") == "seven p.m., Jo-Jo"
