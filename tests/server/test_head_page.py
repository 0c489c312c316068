import httpx
import pytest
from playwright.sync_api import expect

from mochiface import Robot
from mochiface.server.studio import head as head_routes
from tests.bodies.test_head import degrees, pins  # noqa: F401
from tests.driving import until


@pytest.fixture
def servos(silent_home, pins):  # noqa: F811
    with (silent_home / "settings.toml").open("a") as settings:
        settings.write("\n[head]\nslack = false\n")
    with Robot(body="head", serve=True, port=0) as robot:
        yield robot, lambda: degrees(pins.pin(12))


def test_the_drawn_robot_nods_and_a_closed_page_costs_nothing(robot, visit):
    page, bodies = visit(robot.url, reduced_motion="no-preference"), robot._runtime.bodies
    until(lambda: page.wait_for_timeout(20) or bodies.has_head)
    robot.send("gesture", name="droop")
    head = page.locator("#companion .head")
    until(lambda: float(head.evaluate("e => e.style.getPropertyValue('--tilt') || 0")) > 0.3)
    assert head.evaluate("e => new DOMMatrix(getComputedStyle(e).transform).m23") < -0.05
    page.close()
    until(lambda: not bodies.has_head)


def test_the_card_moves_the_head_to_each_limit_and_saves_it(servos, visit):
    robot, pan = servos
    page = visit(f"{robot.url}#settings/devices")
    card = page.get_by_role("form", name="Head")
    card.get_by_label("Right", exact=True).fill("55")
    until(lambda: pan() == 55)
    card.get_by_label("Centre").first.fill("-50")
    until(lambda: pan() == -50)
    expect(card.get_by_label("Left", exact=True)).to_have_value("-50")
    card.get_by_label("It goes the wrong way").first.check()
    expect(card.get_by_label("Left", exact=True)).to_have_value("55")
    card.get_by_role("button", name="Save", exact=True).click()
    expect(card).to_contain_text("Saved.")
    saved = {"pan_min": -50, "pan_centre": -50, "pan_max": 55, "pan_reversed": True}
    assert robot._runtime.settings.sections["head"] == saved | {"slack": False}


def test_limits_that_are_not_saved_are_dropped(servos, monkeypatch):
    robot, pan = servos
    monkeypatch.setattr(head_routes, "TRIAL_SECONDS", 0.3)
    with httpx.Client(base_url=robot.url, trust_env=False) as client:
        until(lambda: pan() == 0)
        client.post("/api/head", json={"limits": {"pan_centre": 9}}).raise_for_status()
        assert pan() > 0
        until(lambda: pan() == 0)
        for limits in ({"pan_pin": 5}, {"pan_max": 400}, {"pan_max": -10}):
            assert client.post("/api/head", json={"limits": limits}).status_code == 422


def test_a_robot_without_the_body_says_so(client):
    assert client.get("/api/head").json()["is_attached"] is False
    assert "not running" in client.post("/api/head", json={}).json()["detail"]
