"""The page in Chromium, in one of the widest typefaces that a device may choose."""

import pytest
from playwright.sync_api import expect

WIDE_TYPE = "document.documentElement.style.fontFamily = 'DejaVu Sans, Verdana'"
# The least room that any of them leaves beside its own contents.
LEAST_ROOM = """(all) => Math.min(...all.flatMap((each) => {
  const contents = new Range();
  contents.selectNodeContents(each);
  const [inner, outer] = [contents.getBoundingClientRect(), each.getBoundingClientRect()];
  return [inner.left - outer.left, outer.right - inner.right];
}))"""


@pytest.fixture
def face_page(robot, visit):
    page = visit(f"{robot.url}/#face")
    expect(page.get_by_label("Spacing")).to_be_enabled()
    page.evaluate(WIDE_TYPE)
    return page


def test_the_tabs_keep_to_one_row_with_room_for_their_words(face_page):
    tabs = face_page.get_by_role("navigation", name="Pages").get_by_role("link")
    for width in (320, 390, 801, 961, 1100, 1153, 1280):
        face_page.set_viewport_size({"width": width, "height": 800})
        boxes = [tab.bounding_box() for tab in tabs.all()]
        assert len({round(box["y"]) for box in boxes}) == 1, width
        assert boxes[-1]["x"] + boxes[-1]["width"] <= width
        assert tabs.evaluate_all(LEAST_ROOM) >= 2, width


def test_a_phone_clips_neither_the_save_buttons_nor_a_persona(face_page):
    face_page.set_viewport_size({"width": 360, "height": 700})
    assert face_page.locator(".savebar button:visible").evaluate_all(LEAST_ROOM) >= 2
    face_page.get_by_role("link", name="Modes").click()
    face_page.get_by_role("button", name="Edit cat").click()
    assert face_page.get_by_label("Persona").evaluate("(it) => it.scrollHeight <= it.clientHeight")


def test_an_export_brings_its_outcome_into_view_on_a_phone(robot, visit):
    page = visit(f"{robot.url}/#exports", viewport={"width": 390, "height": 700})
    page.get_by_label("Screen size").fill("32x32")
    page.get_by_label("Animations").select_option("states")
    page.get_by_label("Frames a second").fill("2")
    page.get_by_role("button", name="Make and download").click()
    expect(page.get_by_role("link", name="mochi-gifs.zip")).to_be_in_viewport(ratio=1)
    expect(page.get_by_text("Open a GIF in a browser")).to_be_in_viewport(ratio=1)
