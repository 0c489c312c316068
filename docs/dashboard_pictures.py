"""Retakes the pictures of the dashboard, with a real robot in an empty home and Chromium.

Run: python docs/dashboard_pictures.py
"""

import io
import shutil
import tempfile
from pathlib import Path

from PIL import Image
from playwright.sync_api import expect, sync_playwright

from mochiface import Robot
from mochiface.runtime.settings import save_settings

IMAGES = Path(__file__).parent / "images"
DESK, PHONE = {"width": 1360, "height": 900}, {"width": 390, "height": 800}
# The skills need no model to answer these. The server is named, and is never asked.
SETTINGS = {
    "speaker.device": "none",
    "captions": "never",
    "quiet_hours": "",
    "llm.url": "http://localhost:11434/v1",
    "hearing.url": "tcp://localhost:10300",
    "voice.model": "none",
    "understanding.model": "none",
}
QUESTIONS = (
    "Remember that the spare key is under the blue pot",
    "Wake me at 7 on weekdays",
    "What is 15% of 80?",
)
LOADED = """() => [...document.images].every((each) => {
  const { top, width } = each.getBoundingClientRect();
  return each.complete || !width || top > innerHeight;
})"""


def picture(page, address=None):
    if address:
        page.goto(f"{page.url.partition('#')[0]}#{address}")
        expect(page.locator(f".page[data-name={address.partition('/')[0]}]")).to_be_visible()
    page.wait_for_timeout(1500)
    page.wait_for_function(LOADED)
    return Image.open(io.BytesIO(page.screenshot())).convert("RGB")


def side_by_side(pictures, gap=24):
    width, height = pictures[0].size
    sheet = Image.new("RGB", ((width + gap) * len(pictures) - gap, height), "#d9cfc8")
    for index, each in enumerate(pictures):
        sheet.paste(each, (index * (width + gap), 0))
    return sheet


def take(robot, page):
    for question in QUESTIONS:
        robot.ask(question)
        while robot.state != "idle":
            page.wait_for_timeout(200)
    robot.send("hide", id="answer")
    robot.send("express", name="happy", seconds=600)
    yield "dashboard", picture(page)
    yield "dashboard-modes", picture(page, "modes")

    page.set_viewport_size(PHONE)
    on_phone = [picture(page, address) for address in ("live", "modes", "settings/brain")]
    yield "dashboard-phone", side_by_side(on_phone)

    page.set_viewport_size(DESK)
    page.emulate_media(color_scheme="dark")
    picture(page, "scenes")
    page.get_by_role("button", name="Edit").first.click()
    yield "dashboard-scene", picture(page)


def main():
    expect.set_options(timeout=60_000)
    with tempfile.TemporaryDirectory() as home:
        save_settings(Path(home), SETTINGS)
        robot = Robot(home=home, port=0, seed=1, brain=True, open_page=False)
        with robot, sync_playwright() as playwright:
            browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
            page = browser.new_page(viewport=DESK)
            page.goto(robot.url)
            for name, image in take(robot, page):
                image.save(IMAGES / f"{name}.png", optimize=True)


if __name__ == "__main__":
    main()
