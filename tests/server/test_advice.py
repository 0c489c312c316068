"""What the page tells someone who has no terminal, in Chromium."""

import re

from playwright.sync_api import expect

from mochiface import Robot
from tests.voice import servers


def test_a_robot_without_the_voice_extra_points_to_its_settings(silent_home, visit, monkeypatch):
    monkeypatch.setattr("mochiface.models.pool.find_spec", lambda library: None)
    with servers.wyoming_server() as wyoming, Robot(port=0, brain=True, open_page=False) as robot:
        page = visit(robot.url)
        news, talk = page.get_by_label("Its brain"), page.get_by_role("button", name="Hold to talk")
        expect(news.get_by_role("listitem")).to_contain_text(["voice, hearing or language model"])
        expect(talk).to_be_disabled()
        expect(page.get_by_label("Hands-free")).to_be_hidden()

        page.get_by_label("A question").fill("Tell me about owls")
        page.get_by_role("button", name="Ask").click()
        advice = (
            "I have no language model. Install the voice extra, or give me a server in Settings."
        )
        expect(page.locator(".bubble.problem")).to_have_text(advice)

        news.get_by_role("link", name="Settings").click()
        hearing = page.get_by_role("form", name="Hearing")
        hearing.get_by_label("Where it runs").select_option("Whisper, by Wyoming")
        hearing.get_by_label("Server address").fill(wyoming.url)
        hearing.get_by_role("button", name="Save").click()
        page.get_by_role("link", name="Home").click()
        expect(news).to_contain_text("no voice or language model")
        expect(talk).to_be_enabled()
        page.close()


def test_an_export_names_its_controls_and_no_flags(robot, visit):
    page = visit(f"{robot.url}/#exports", expected=["422"])

    def make(fields, outcome):
        for label, value in fields.items():
            page.get_by_label(label).fill(value)
        with page.expect_response(re.compile(r"/api/exports/\w+$"), timeout=90_000):
            page.get_by_role("button", name="Make and download").click()
        expect(page.get_by_role("main")).to_contain_text(outcome)
        expect(page.get_by_role("main")).not_to_contain_text("--")

    make({"Frames a second": "99"}, "must be a number from 1 to 50")
    expect(page.get_by_label("Frames a second")).to_have_attribute("aria-invalid", "true")
    make({"Frames a second": "50", "Screen size": "2000x2000"}, "choose fewer under “Animations”")
    page.get_by_label("Animations").select_option("states")
    make({"Frames a second": "", "Screen size": "32x32", "Fit within": "12KB"}, "were made at")
    page.get_by_text("LVGL", exact=True).click()
    page.get_by_label("As GIFs").check()
    make({"Screen size": "500x500"}, "lower “Screen size” or turn off “As GIFs”.")


def test_a_dismissed_warning_stays_away_until_it_recurs(robot, page, write):
    problems = page.locator("#problems")
    write("modes/owl/mode.json", "{")
    problems.get_by_role("button", name="Dismiss").click()
    robot.fault("camera")
    expect(problems.get_by_role("listitem")).to_contain_text(["camera"])
    expect(problems).not_to_contain_text("owl")

    write("modes/owl/mode.json", {"name": "owl"})
    expect(page.get_by_role("option", name="owl")).to_have_count(1)
    write("modes/owl/mode.json", "{")
    expect(problems).to_contain_text("owl")
