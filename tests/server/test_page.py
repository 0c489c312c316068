"""The Inspect page, hands-free talk, and the robot beside every page, in Chromium."""

from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from mochiface import Robot
from mochiface.runtime.settings import save_settings
from mochiface.server.address import ensure_token
from tests.driving import until
from tests.voice import servers

MARKUP = "<img src=x onerror=alert(1)>"

LIT = """() => {
  const face = document.querySelector("#face");
  const { data } = face.getContext("2d").getImageData(0, 0, face.width, face.height);
  return data.filter((value, index) => index % 4 === 1 && value > 128).length;
}"""
UNNAMED = """() => [...document.querySelectorAll("button, input, select, textarea, a")]
  .filter((each) => !each.ariaLabel && !each.labels?.length)
  .filter((each) => !(each.matches("a, button") && each.textContent))
  .map((each) => each.outerHTML)"""


def test_the_face_moves_in_either_view_and_feels_the_pointer(page, robot):
    felt = []
    for event in ("touched", "stroked", "look_at"):
        robot.on(event, lambda event=event: felt.append(event))
    first = until(lambda: page.evaluate(LIT))
    until(lambda: page.evaluate(LIT) != first)

    box = page.locator("#face").bounding_box()
    page.mouse.move(box["x"] + 20, box["y"] + 40)
    page.mouse.down()
    page.mouse.move(box["x"] + 200, box["y"] + 40, steps=4)
    page.mouse.up()
    page.locator("#face").click()
    until(lambda: "touched" in felt)
    assert "look_at" in felt
    assert [event for event in dict.fromkeys(felt) if event != "look_at"] == ["stroked", "touched"]

    expect(page.locator("#face")).to_have_js_property("width", 128)
    page.get_by_role("radio", name="Colour").check()
    expect(page.locator("#face")).to_have_js_property("width", 640)
    until(lambda: page.evaluate(LIT))


def test_buttons_drive_the_robot_and_the_timeline_says_what_was_ignored(page, robot):
    page.get_by_role("link", name="Inspect").click()
    expect(page.locator("#state")).to_have_text("idle")
    page.get_by_role("button", name="wake word").click()
    expect(page.locator("#state")).to_have_text("listening")
    expect(page.locator("#diagram .node.lit")).to_have_text("listening")
    expect(page.get_by_label("Ways out")).to_contain_text("speech end → thinking")
    assert robot.state == "listening"
    page.get_by_role("button", name="reply ready").click()
    expect(page.locator("#timeline")).to_contain_text("not expected in listening")

    robot.fault("camera")
    expect(page.locator("#problems")).to_contain_text("camera")
    page.get_by_role("button", name="shaken").click()
    rows = ["shaken while there is a fault: camera", "error after fault: camera"]
    expect(page.locator("#timeline li")).to_contain_text(rows)
    page.get_by_role("button", name="Reset").press("Enter")
    expect(page.locator("#state")).to_have_text("idle")


def test_words_are_text_and_every_page_fits_a_phone_with_its_controls_named(write, visit):
    write("settings.toml", f'name = "{MARKUP}"\n[speaker]\ndevice = "none"\n')
    write("modes/owl/mode.json", {"name": "owl", "description": MARKUP})
    write(f"sounds/{MARKUP.strip('<>')}.wav", "misplaced")
    with Robot(port=0, open_page=False) as robot:
        page = visit(robot.url, viewport={"width": 360, "height": 700})
        robot.say(f"{MARKUP} " * 5)
        expect(page.locator("#caption")).to_have_text(f"{MARKUP} " * 5)
        expect(page.locator(".status b")).to_have_text(MARKUP)
        for tab in page.locator("#tabs a, #more a[href^='#']").all()[::-1]:
            tab.click()
            expect(page.get_by_role("heading", level=1)).to_have_text(tab.inner_text())
            # At home the face is large, and scrolls away with the page.
            page.evaluate(f"scrollTo(0, {0 if tab.inner_text() == 'Home' else 1e6})")
            expect(page.locator("#face")).to_be_in_viewport(ratio=1)
            assert page.evaluate("document.documentElement.scrollWidth") <= 360
        expect(page.locator(".mode p", has_text=MARKUP)).to_have_count(1)
        assert page.locator("img[src=x]").count() == 0
        assert page.evaluate(UNNAMED) == []
        page.close()


def test_two_pages_stay_in_step(page, robot, visit):
    other = visit(f"{robot.url}/#face")
    page.get_by_label("Mode", exact=True).select_option("hal")
    expect(other.get_by_label("Upper lid")).to_have_value("0.42")
    page.get_by_label("Volume").fill("0.2")
    expect(other.get_by_label("Volume")).to_have_value("0.2")
    other.get_by_role("button", name="Mute").click()
    expect(page.get_by_role("button", name="Mute")).to_have_attribute("aria-pressed", "true")
    other.get_by_label("Spacing").fill("5")
    page.get_by_role("link", name="Face has unsaved changes").click()
    expect(page.get_by_label("Spacing")).to_have_value("5")


def test_a_page_reconnects_and_still_has_its_unsaved_look(robot, visit, client):
    page = visit(f"{robot.url}/#face", expected=["WebSocket", "ERR_CONNECTION"])
    page.get_by_label("Spacing").fill("5")
    expect(page.get_by_role("link", name="Face has unsaved changes")).to_be_visible()
    robot.close()
    expect(page.locator("#state")).to_have_text("reconnecting")
    with Robot(port=urlsplit(robot.url).port, open_page=False):
        expect(page.locator("#state")).to_have_text("idle")
        assert until(lambda: client.get("/api/looks").json()["looks"])["mochi"]["eyes"]["spacing"]
        page.close()


def test_an_insecure_page_says_why_its_microphone_is_off(robot, visit, home):
    page = visit(f"http://pi.test:{urlsplit(robot.url).port}/?token={ensure_token(home)}")
    expect(page.get_by_role("button", name="Hold to talk")).to_be_disabled()
    expect(page.locator("#talk-why")).to_contain_text("mochiface run --https")
    page.get_by_role("link", name="Sounds").click()
    expect(page.get_by_role("button", name="mochiface run --https")).to_be_disabled()


@pytest.fixture
def talker(silent_home, monkeypatch):
    """A robot on https with a brain, to which the pretend microphone's beep is speech."""
    monkeypatch.setattr("mochiface.voice.hearing.has_speech", any)
    with servers.language_model() as llm, servers.wyoming_server() as wyoming:
        urls = {"llm.url": llm.url, "voice.url": wyoming.url, "hearing.url": wyoming.url}
        save_settings(silent_home, urls | {"llm.lines": False, "llm.key": "sesame"})
        with Robot(port=0, brain=True, https=True, open_page=False) as robot:
            yield robot, llm, wyoming


def test_a_page_is_the_microphone_hands_free_until_another_takes_over(talker, visit, monkeypatch):
    robot, llm, wyoming = talker
    monkeypatch.setattr("mochiface.voice.wake_listener.speech_detector", lambda: is_beeping)
    wyoming.transcript, heard = "How are you?", []

    def is_beeping(pcm):
        heard.append(max(memoryview(pcm).cast("h")) > 300)
        return len(heard) < woken_at + 20

    first, second = (visit(robot.url, ignore_https_errors=True) for _ in range(2))
    here, there = (page.get_by_label("Listen here") for page in (first, second))
    woken_at = -100
    here.check()
    until(lambda: any(heard))
    robot.send("wake_word", quiet=True)
    woken_at = len(heard)
    until(lambda: llm.requests)
    assert llm.requests[0]["messages"][-1]["content"] == "How are you?"
    assert not robot.brain.status()["listening"]

    there.check()
    expect(here).not_to_be_checked()
    until(lambda: robot.brain.hearing.is_open)
    second.close()
    until(lambda: not robot.brain.hearing.is_open)


def test_hold_to_talk_and_the_tests_of_the_model_and_the_voice(talker, visit):
    robot, llm, wyoming = talker
    page, levels = visit(robot.url, ignore_https_errors=True), []
    wyoming.transcript, llm.usual = "How are you?", ["Very well."]
    robot.on("audio_level", lambda: levels.append(robot.state))
    talk = page.locator(".talk")
    expect(talk).to_be_enabled()
    talk.focus()
    page.keyboard.down(" ")
    until(lambda: levels.count("listening") >= 12)
    page.keyboard.up(" ")
    expect(page.get_by_role("log").locator("p")).to_have_text(["How are you?", "Very well."])
    assert len(wyoming.heard) == 1
    expect(talk).to_have_attribute("aria-pressed", "false")

    page.get_by_role("link", name="Settings").click()
    page.get_by_role("link", name="Brain").click()
    voice, model = (page.get_by_role("form", name=name) for name in ("Voice", "Language model"))
    voice.get_by_role("button", name="Test").click()
    expect(voice).to_contain_text("That is its voice")
    assert llm.keys[-1] == "Bearer sesame"
    with servers.language_model() as elsewhere:
        model.get_by_label("Server address").fill(elsewhere.url)
        expect(model).to_contain_text("Saving removes the stored key")
        model.get_by_role("button", name="Save and test").click()
        expect(model).to_contain_text("Fine.")
        assert elsewhere.keys == [None]


def test_a_phone_that_shows_only_the_face_listens_and_remembers_to(talker, visit):
    robot, _, _ = talker
    page = visit(
        f"{robot.url}/face", ignore_https_errors=True, viewport={"width": 300, "height": 400}
    )
    page.get_by_role("button", name="Switches").click()
    page.get_by_label("Listen here").check()
    expect(page.get_by_role("img", name="Microphone open")).to_be_visible()
    page.reload()
    until(lambda: not robot.brain.hearing.is_open)
    expect(page.locator("#switches label", has_text="Listen here")).to_have_js_property(
        "hidden", False
    )
    page.mouse.click(150, 200)
    until(lambda: robot.brain.hearing.is_open)
