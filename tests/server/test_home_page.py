"""The Home page and its welcome, in Chromium."""

import re
import threading
import time
import tomllib
from urllib.parse import urlsplit

import httpx
import pytest
from playwright.sync_api import expect

from mochiface import Robot
from tests.driving import until
from tests.voice import servers

PHONE = {"width": 360, "height": 700}
LONG = "One two three four five six seven eight nine ten. " * 6 + "The end."


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def ask(page, text):
    page.get_by_label("A question").fill(text)
    page.keyboard.press("Enter")


def said(page):
    return page.get_by_role("log").locator("p")


def test_the_conversation_is_shared_and_outlives_a_reload_as_does_the_sound(thinker, visit):
    robot, llm = thinker
    llm.usual = ["<b>They</b> hoot & fly."]
    page, other = visit(robot.url), visit(robot.url)
    page.get_by_label("Sound here").check()
    ask(page, "Tell me about <i>owls</i>")
    lines = ["Tell me about <i>owls</i>", "They hoot & fly."]
    expect(said(other)).to_have_text(lines)
    page.reload()
    expect(said(page)).to_have_text(lines)
    expect(page.get_by_label("Sound here")).to_be_checked()
    page.get_by_label("A question").click()
    until(lambda: robot._runtime.bodies.guest_speaker)
    expect(other.get_by_label("Sound here")).not_to_be_checked()
    press(other, "Clear the conversation")
    expect(said(page)).to_have_count(0)


def test_stop_and_escape_end_a_thought_or_a_speech_and_leave_the_box_empty(thinker, visit):
    robot, llm = thinker
    llm.replies = [[threading.Event(), "Never."]]
    page = visit(robot.url)
    ask(page, "Tell me about owls")
    press(page, "Stop")
    expect(said(page)).to_have_text(["Tell me about owls", "Stopped."])
    expect(page.get_by_label("A question")).to_have_value("")

    page.get_by_role("link", name="Settings").click()
    robot.say(LONG)
    expect(page.locator("#companion").get_by_role("button", name="Stop")).to_be_visible()
    page.keyboard.press("Escape")
    expect(page.locator("#state")).to_have_text("idle")
    page.get_by_role("link", name="Home").click()
    expect(page.get_by_role("log")).not_to_contain_text("The end")


def test_timers_notes_and_memories_are_listed_and_can_be_deleted(thinker, visit):
    robot = thinker[0]
    page = visit(robot.url)
    timers, memory = page.get_by_label("Timers and notes"), page.get_by_label("What it remembers")
    press(page, "Set a timer for 2 minutes")
    ideas = page.get_by_label("Things to try").get_by_role("button").all_inner_texts()
    assert all(robot.brain.understand(idea.replace("…", " I like tea")) for idea in ideas)
    robot.show("3 new mails", id="mail")
    expect(timers.get_by_role("listitem")).to_contain_text(["left", "3 new mails"])
    press(page, "Cancel the timer")
    press(page, "Take down the note 3 new mails")
    expect(timers).to_contain_text("None just now")

    press(page, "Remember that…")
    page.keyboard.type("my door code is 4711\n")
    memory.get_by_role("button", name="Forget: my door code is 4711").click()
    press(page, "Forget")
    expect(memory).to_contain_text("Nothing yet")
    expect(page.locator("body")).not_to_contain_text("4711")


@pytest.fixture
def newcomer(home, voice_extra, monkeypatch):
    """A robot as `mochiface run` first starts it. Its downloads never finish."""
    stalled = threading.Event()

    def stall(request):
        request.send_response(200)
        request.send_header("Content-Length", 50_000_000)
        request.send_header("ETag", '"' + "0" * 64 + '"')
        request.end_headers()
        if request.command == "GET":
            request.wfile.write(bytes(3_000_000))
            stalled.wait(60)

    monkeypatch.delenv("MOCHIFACE_MODELS", raising=False)
    with servers.serving(lambda: None, do_GET=stall, do_HEAD=stall) as hub:
        monkeypatch.setenv("HF_ENDPOINT", hub.url)
        with Robot(port=0, brain=True, remember=True, open_page=False) as robot:
            yield robot
            stalled.set()


def test_the_welcome_leads_through_five_steps_once(newcomer, visit, home):
    page = visit(newcomer.url)
    welcome = page.get_by_role("form", name="Welcome")
    welcome.get_by_label("Name").fill("Pip")
    page.keyboard.press("Enter")
    press(welcome, "cat")
    expect(welcome).to_contain_text("Purrs")
    press(welcome, "Next")
    welcome.get_by_label("Sound here").check()
    press(welcome, "Play a sound")
    press(welcome, "Next")
    welcome.get_by_role("radio", name="Skills and voice only").check()
    welcome.get_by_role("button", name="Yes, download").click()
    expect(welcome.get_by_label("own microphone")).not_to_be_checked()
    press(welcome, "Done")

    expect(page.locator("#models")).to_contain_text(re.compile(r"\d MB of \d+ MB"))
    press(page, "Stop the download")
    press(page, "Not now")
    page.reload()
    expect(page.get_by_role("button", name="See the download")).to_be_visible()
    expect(welcome).to_be_hidden()
    page.close()
    newcomer.close()
    saved = tomllib.loads((home / "settings.toml").read_text())
    assert (saved["name"], saved["mode"], saved["llm"]) == ("Pip", "cat", {"model": "none"})


def test_a_skipped_welcome_agrees_to_nothing_and_stays_away(newcomer, visit):
    page = visit(newcomer.url)
    press(page, "Skip all this")
    expect(page.locator("#consent")).to_be_visible()
    assert newcomer.brain.status()["consent"]
    assert not newcomer.brain.status()["listening"]
    page.close()
    newcomer.close()
    with Robot(port=0, remember=True, open_page=False) as robot:
        assert not is_welcome_due(robot)


def is_welcome_due(robot):
    return httpx.get(f"{robot.url}/api/welcome", trust_env=False).json()["is_due"]


def test_there_is_no_welcome_for_a_program_or_in_a_home_that_is_in_use(write):
    with Robot(port=0, open_page=False) as robot:
        assert not is_welcome_due(robot)
    with Robot(port=0, remember=True, open_page=False) as robot:
        assert is_welcome_due(robot)
        write("modes/owl/mode.json", {"name": "owl"})
        assert not is_welcome_due(robot)


def test_a_complaint_covers_no_control_and_goes_when_the_robot_is_back(robot, visit):
    page = visit(robot.url, expected=["WebSocket", "ERR_CONNECTION"])
    expect(page.get_by_label("A question")).to_be_visible()
    robot.close()
    ask(page, "Are you there?")
    expect(page.get_by_role("alert")).to_contain_text("The robot did not answer")
    expect(page.get_by_label("A question")).to_have_value("Are you there?")
    toast, face = (page.locator(each).bounding_box() for each in (".toast", ".portrait"))
    assert toast["x"] + toast["width"] <= face["x"] + face["width"]
    assert toast["y"] + toast["height"] <= face["y"] + face["height"]
    with Robot(port=urlsplit(robot.url).port, open_page=False):
        expect(page.get_by_role("alert")).to_have_count(0)
        page.close()


def test_sound_here_ends_the_warning_of_a_broken_speaker(silent_home, visit):
    class Broken:
        def open(self, post): ...

        def close(self): ...

        def play(self, samples, volume, progress):
            raise OSError("No sound device")

    with Robot(body=[Broken(), "browser"], port=0, open_page=False) as robot:
        page = visit(robot.url)
        robot.play("hello")
        expect(page.locator("#problems")).to_contain_text("Carrying on without sound")
        page.get_by_label("Sound here").check()
        expect(page.locator("#problems")).not_to_contain_text("without sound")
        page.close()


def test_a_countdown_follows_the_robots_clock(thinker, visit):
    page = visit(thinker[0].url)
    page.clock.set_system_time(time.time() - 7200)
    ask(page, "Set a timer for 10 minutes")
    expect(page.locator(".when")).to_have_text(re.compile(r"^9:\d\d left"))


def test_a_phone_keeps_name_warning_caption_and_focus_clear_of_each_other(robot, visit, write):
    robot.send("settings", name="Bartholomew Montgomery Fitzgerald III")
    page = visit(robot.url, viewport=PHONE)
    name, talk = page.locator(".status b"), page.get_by_role("region", name="Talk")
    expect(talk).to_be_visible()
    assert sum(name.bounding_box()[key] for key in ("y", "height")) <= talk.bounding_box()["y"]

    tops = page.evaluate("""() => ["#companion", "#pages", ".knobs", "#more", "#tabs"]
      .map((each) => [...document.querySelectorAll("*")].indexOf(document.querySelector(each)))""")
    assert tops == sorted(tops)

    page.get_by_role("link", name="Settings").click()
    page.get_by_label("Town").focus()
    write("modes/owl/mode.json", "{")
    expect(page.locator("#problems")).to_contain_text("owl")
    tabs = page.locator("#tabs").bounding_box()
    until(lambda: page.get_by_label("Town").bounding_box()["y"] + 40 <= tabs["y"])
    page.evaluate("scrollTo(0, 1e6)")
    expect(page.locator("#problems")).to_be_in_viewport(ratio=1)
    robot.say(LONG[:150])
    expect(page.locator("#caption")).to_have_text(LONG[:150])
    assert page.locator("#caption").evaluate("(it) => it.scrollHeight <= it.clientHeight + 1")
