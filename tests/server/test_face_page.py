import io
from urllib.parse import urlsplit

import httpx
import pytest
from PIL import Image
from playwright.sync_api import expect

from mochiface import Robot
from mochiface.server.address import ensure_token
from tests.driving import until

PHONE = {"viewport": {"width": 200, "height": 400}, "has_touch": True}
CANVAS_SIZE = "size => `${[face.width, face.height]}` === size"
COUNT_LOCKS = """window.locks = 0;
WakeLock.prototype.request = async () => (window.locks++, {released: false});"""


def test_it_fills_the_window_either_way_up_and_loads_no_editor(robot, visit):
    page = visit(f"{robot.url.rstrip('/')}/face", **PHONE)
    asked = []
    page.on("request", lambda request: asked.append(request.url))
    until(lambda: page.evaluate(CANVAS_SIZE, "200,400"))
    page.set_viewport_size({"width": 400, "height": 200})
    until(lambda: page.evaluate(CANVAS_SIZE, "400,200"))
    assert page.locator("#face").bounding_box() == {"x": 0, "y": 0, "width": 400, "height": 200}
    assert not [url for url in asked if "/api/" in url]


def test_a_tap_touches_it_and_brings_its_sound_and_a_drag_strokes_it(robot, visit):
    felt = []
    for name in ("touched", "stroked"):
        robot.on(name, lambda name=name: felt.append(name))
    page = visit(f"{robot.url.rstrip('/')}/face", **PHONE)
    page.add_init_script(COUNT_LOCKS + "localStorage['face.fill'] = false")
    page.reload()
    until(lambda: page.evaluate(CANVAS_SIZE, "200,400"))
    page.touchscreen.tap(100, 200)
    until(lambda: felt == ["touched"] and robot._runtime.bodies.guest_speaker)
    page.mouse.move(40, 200)
    page.mouse.down()
    page.mouse.move(160, 200, steps=4)
    page.mouse.up()
    until(lambda: felt == ["touched", "stroked"])
    assert page.evaluate("window.locks") == 1

    page.get_by_role("button", name="Switches").click()
    page.get_by_label("Sound here").uncheck()
    until(lambda: not robot._runtime.bodies.guest_speaker)
    assert page.evaluate("localStorage['face.sound']") == "false"


def test_words_show_once_and_as_text(robot, visit):
    page, words = visit(f"{robot.url.rstrip('/')}/face", **PHONE), "<b>Hello</b> there. " * 8
    caption = page.locator("#caption")
    for setting, classes in (("never", ""), ("always", "unseen")):
        robot.send("cancel")
        robot.send("settings", captions=setting)
        robot.send("say", text=words + setting)
        expect(caption).to_have_text(words + setting)
        expect(caption).to_have_js_property("className", classes)


def test_it_finds_a_robot_that_has_restarted(robot, visit):
    page = visit(f"{robot.url.rstrip('/')}/face", expected=["WebSocket"], **PHONE)
    page.evaluate("localStorage['face.fill'] = false")
    until(lambda: page.evaluate(CANVAS_SIZE, "200,400"))
    page.touchscreen.tap(100, 200)
    robot.close()
    expect(page.locator("#caption")).to_have_text("Looking for the robot…")
    with Robot(port=urlsplit(robot.url).port, open_page=False) as again:
        expect(page.locator("#caption")).to_be_empty()
        until(lambda: again._runtime.bodies.guest_speaker)


@pytest.mark.parametrize("query", ["", "round=1"])
def test_it_can_be_installed_behind_the_token(robot, silent_home, visit, query):
    port, token = urlsplit(robot.url).port, ensure_token(silent_home)
    site = f"http://pi.test:{port}"
    page = visit(f"{site}/face?{query}&token={token}", **PHONE)
    assert page.url == f"{site}/face?{query}".removesuffix("?")
    until(lambda: page.evaluate(CANVAS_SIZE, "200,400"))
    found = page.context.new_cdp_session(page).send("Page.getAppManifest")
    assert (found["errors"], found["manifest"]["startUrl"]) == ([], f"{site}/face?token={token}")

    with httpx.Client(base_url=robot.url, trust_env=False) as client:
        manifest = client.get("/face.webmanifest").json()
        assert (manifest["start_url"], manifest["name"]) == ("/face", "Mochi")
        for icon in manifest["icons"]:
            width, height = Image.open(io.BytesIO(client.get(icon["src"]).content)).size
            assert icon["sizes"] == f"{width}x{height}"
        for path in ("/face", "/face.webmanifest"):
            assert client.get(path, headers={"Host": f"pi.test:{port}"}).status_code == 403
