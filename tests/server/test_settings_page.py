"""The Settings page, in Chromium."""

import json
import re
import tomllib
from pathlib import Path
from types import SimpleNamespace

import pytest
from playwright.sync_api import expect

from mochiface.runtime.settings import load_settings, save_settings
from tests.voice import servers


def press(within, name):
    within.get_by_role("button", name=name, exact=True).click()


@pytest.fixture
def lister():
    """A server that lists two models, and notes the keys that it is sent."""
    state = SimpleNamespace(keys=[])

    def get(request):
        state.keys.append(request.headers["authorization"])
        request.send_response(200 if request.path == "/v1/models" else 404)
        request.end_headers()
        request.wfile.write(json.dumps({"data": [{"id": "small"}, {"id": "<b>big"}]}).encode())

    with servers.serving(state, do_GET=get):
        yield state


def test_a_ready_choice_fills_in_the_address_and_models_are_listed_when_asked(
    thinker, visit, lister, home
):
    page = visit(f"{thinker[0].url}/#settings/brain")
    form = page.get_by_role("form", name="Language model")
    form.get_by_label("Where it runs").select_option("Ollama")
    expect(form.get_by_label("Server address")).to_have_value("http://localhost:11434/v1")
    form.get_by_label("Where it runs").select_option("Mistral")
    expect(form).to_contain_text("Your questions go to Mistral")

    form.get_by_label("Server address").fill(lister.url)
    assert lister.keys == []
    press(form, "List the models")
    form.get_by_label("Its models").select_option("<b>big")
    assert lister.keys == [None]
    press(form, "Save")
    expect(form.get_by_role("status")).to_have_text("Saved.")
    expect(form.locator(".ok")).to_have_count(0)
    expect(form).not_to_contain_text("ready")
    assert load_settings(home).llm.model == "<b>big"


def test_a_failed_test_marks_its_field_and_a_good_one_ends_the_warning(thinker, visit, home):
    robot, llm = thinker
    llm.replies = [(500, b"{}"), (401, b"{}"), (404, b"{}")]
    page = visit(f"{robot.url}/#settings/brain", expected=["422"])
    form = page.get_by_role("form", name="Language model")
    robot.send("ask", text="Tell me about owls")
    expect(page.locator("#problems")).to_contain_text("My language model failed")
    for label in ("Key", "Server address"):
        press(form, "Test")
        expect(form.get_by_label(label, exact=True)).to_have_attribute("aria-invalid", "true")
        expect(form).not_to_contain_text("[llm]")

    form.get_by_label("Server address").fill(f"{llm.url}/other/v1")
    expect(form.locator("[aria-invalid]")).to_have_count(0)
    press(form, "Save and test")
    expect(form.locator(".ok")).to_contain_text("Fine.")
    assert llm.keys[-1] == "Bearer sesame"
    expect(page.locator("#problems")).to_be_empty()


def test_a_warning_about_a_missing_model_goes_when_there_is_one(thinker, visit, home):
    robot, llm = thinker
    robot._runtime.settings_store.save({"voice.url": f"{llm.url}/v1"})
    llm.replies = [(401, b"{}")]
    page = visit(f"{robot.url}/#settings/brain")
    page.get_by_label("Sound here").check()
    page.wait_for_function("import('/lib/store.js').then(({ known }) => known.state.speaker)")
    robot.say("Hello.")
    expect(page.locator("#problems")).to_contain_text("My voice refused the key. Check its key.")
    form = page.get_by_role("form", name="Voice")
    form.get_by_label("Key", exact=True).fill("better")
    press(form, "Save")
    expect(form.get_by_label("Key", exact=True)).to_have_attribute("placeholder", "Stored")
    expect(page.locator("#problems")).to_be_empty()


def test_a_place_that_is_not_found_is_not_green(silent_home, robot, visit):
    def nothing(request):
        request.send_response(200)
        request.end_headers()
        request.wfile.write(b"{}")

    with servers.serving(SimpleNamespace(), do_GET=nothing) as service:
        save_settings(silent_home, {"weather.search_url": service.url})
        page = visit(f"{robot.url}/#settings", expected=["422"])
        place, units = (page.get_by_role("form", name=name) for name in ("Place", "Units"))
        place.get_by_label("Town").fill("Lleeds")
        press(place, "Save")
        expect(place.get_by_label("Town")).to_have_attribute("aria-invalid", "true")
        press(units, "Test")
        expect(units).to_contain_text("no weather")
        expect(page.locator(".ok")).to_have_count(0)


def test_quiet_hours_keep_their_times_while_off_and_words_are_set(robot, visit, home):
    page = visit(f"{robot.url}/#settings")
    form = page.get_by_role("form", name="Quiet hours")

    def save(form):
        press(form, "Save")
        expect(form.get_by_role("status")).to_have_text("Saved.")

    form.get_by_label("Until").fill("06:30")
    save(form)
    form.get_by_role("checkbox").uncheck()
    save(form)
    page.reload()
    form.get_by_role("checkbox").check()
    save(form)
    page.get_by_label("What it hears and speaks").select_option(label="German")
    page.get_by_label("Show its words").select_option("always")
    save(page.get_by_role("form", name="Language and captions"))
    wanted = {"quiet_hours": "22:00-06:30", "language": "de", "captions": "always"}
    assert wanted.items() <= tomllib.loads((home / "settings.toml").read_text()).items()


def test_skills_are_shown_and_a_tool_server_is_added_and_removed(thinker, visit, home):
    page = visit(f"{thinker[0].url}/#settings/skills", expected=["422"])
    expect(page.get_by_role("region", name="Skills")).to_contain_text("Timer")
    page.get_by_text("Add a server").click()
    page.get_by_label("Server name").fill("My Home")
    page.get_by_label("Its address").fill("nowhere")
    press(page, "Add")
    expect(page.get_by_label("Its address")).to_have_attribute("aria-invalid", "true")
    with servers.serving(SimpleNamespace()) as no_tools:
        page.get_by_label("Its address").fill(no_tools.url)
        press(page, "Add")
        expect(page.locator(".tool-server")).to_contain_text("Failed")
    press(page, "Remove my_home")
    press(page, "Remove")
    expect(page.locator(".tool-server")).to_have_count(0)
    assert load_settings(home).mcp == {}


def test_the_hooks_to_paste_are_those_of_the_manual(robot, visit):
    manual = (Path(__file__).parents[2] / "docs/agents.md").read_text()
    blocks = [json.loads(block) for block in re.findall(r"```json\n(.*?)```", manual, re.DOTALL)]
    page = visit(f"{robot.url}/#settings/agents")
    card = page.get_by_role("region", name="Watch a coding agent")
    for agent in ("Claude Code", "Codex", "Gemini CLI"):
        card.get_by_role("radio", name=agent).check()
        assert json.loads(card.locator("pre").inner_text()) == blocks.pop(0)
