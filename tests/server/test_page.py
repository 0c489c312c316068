from playwright.sync_api import expect

from tests.driving import until

LIT = """() => {
  const face = document.querySelector("#face");
  const { data } = face.getContext("2d").getImageData(0, 0, face.width, face.height);
  return data.filter((value, index) => index % 4 === 1 && value > 128).length;
}"""


def test_the_face_is_drawn_and_moves(page):
    first = until(lambda: page.evaluate(LIT))
    until(lambda: page.evaluate(LIT) != first)


def test_buttons_drive_the_robot_and_the_timeline_says_what_was_ignored(page, robot):
    expect(page.locator("#state")).to_have_text("idle")
    page.get_by_role("button", name="wake word").click()
    expect(page.locator("#state")).to_have_text("listening")
    assert robot.state == "listening"
    page.get_by_role("button", name="reply ready").click()
    expect(page.locator("#timeline")).to_contain_text("not expected in listening")


def test_a_caption_is_text_and_never_markup(page, robot):
    words = "<img src=x onerror=alert(1)> " * 5
    robot.say(words)
    expect(page.locator("#caption")).to_have_text(words)
