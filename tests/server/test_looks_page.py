"""The Face and Scenes pages in Chromium: eye styles, expressions, themes and scenes."""

import io
import re
import zipfile

import pytest
from PIL import Image
from playwright.sync_api import expect

from mochiface.export.board.alphabets import ALPHABETS, USUAL
from mochiface.packs.home import BUILT_IN
from tests.driving import until
from tests.server.belongings import gif, saved
from tests.server.test_accessibility import serious_findings
from tests.server.test_editors import download, give_name, press, toast
from tests.server.test_modes_page import show, unfold

WOULD_ASK = "!dispatchEvent(new Event('beforeunload', {cancelable: true}))"
# How many pixels of an image or a canvas are strongly red.
REDS = """(picture) => {
  const pen = new OffscreenCanvas(64, 32).getContext("2d");
  pen.drawImage(picture, 0, 0, 64, 32);
  const { data } = pen.getImageData(0, 0, 64, 32);
  return data.filter((red, at) => at % 4 === 0 && red > 200 && data[at + 1] < 60).length;
}"""


def shows(robot, color):
    return color in [each for _, each in robot.image(color=True).getcolors(10**6)]


def showing(client):
    return client.get("/api/showing").json()["name"]


def test_an_expression_is_made_undone_shown_used_and_exported(robot, visit, home):
    page = visit(f"{robot.url}/#face")
    press(page, "New expression")
    give_name(page, "Smug")
    pose, picture = page.get_by_label("Pose"), page.get_by_role("img", name="The expression")
    expect(page.get_by_role("list", name="Advice")).to_contain_text("happy with this expression")
    pose.get_by_label("Lid", exact=True).fill("0.3")
    pose.get_by_label("Set each eye by itself").check()
    pose.get_by_label("Shut, left").fill("1")

    before = picture.evaluate("canvas => canvas.toDataURL()")
    press(page, "Add a drawing")
    press(page.get_by_role("dialog"), "heart")
    until(lambda: picture.evaluate("canvas => canvas.toDataURL()") != before)
    mark = page.get_by_role("group", name="Mark 1")
    mark.get_by_label("Pinned to").select_option("right")
    press(mark, "Add Beat")
    press(page, "Add words")
    page.keyboard.press("Control+z")
    expect(page.get_by_role("group", name="Mark 2")).to_have_count(0)
    press(page, "Add Bob")
    press(page, "Delete motion 1")
    press(page, "Undo")
    page.get_by_role("group", name="Motion 1").get_by_label("Times").fill("2")
    page.get_by_label("Emoji").fill("😼👍🏽")
    press(page, "Save and show")
    toast(page, "Saved smug")
    beat = {"field": "size", "amount": 0.25, "period_ms": 500, "wave": "pulse"}
    assert saved(home, "expressions/smug.json") == {
        "name": "smug",
        "pose": {"lid": 0.3, "shut_left": 1},
        "marks": [{"glyph": "heart", "at": "right", "size": 0.7, "motions": [beat]}],
        "motions": [{"field": "y", "amount": 3, "period_ms": 1000, "cycles": 2}],
        "emoji": ["😼", "👍🏽"],
    }
    with Image.open(download(page, "Download as a GIF")) as animation:
        assert animation.n_frames > 5

    page.get_by_role("link", name="an export").click()
    page.get_by_label("Preview of").select_option("smug")
    page.get_by_label("Screen size").fill("32x32")
    page.get_by_label("Animations").select_option("ticked")
    assert zipfile.ZipFile(download(page, "Make and download")).namelist() == [
        "smug.gif",
        "README.txt",
    ]

    page.get_by_role("link", name="Modes").click()
    press(page, "Edit cat")
    show(page, "Reactions")
    unfold(page, "Stroked").get_by_label("Expression").select_option("smug")
    page.get_by_role("button", name="Save", exact=True).click()
    toast(page, "Saved cat")
    assert '"smug"' in (home / "modes/cat/mode.json").read_text()


def test_the_expression_on_show_is_named_and_one_in_use_is_not_deleted(robot, visit, write, home):
    write("expressions/smug.json", {"pose": {"lid": 0.3}})
    write("modes/owl/mode.json", {"name": "owl", "reactions": {"touched": {"expression": "smug"}}})
    page = visit(f"{robot.url}/#face", expected=["422"])
    gallery = page.get_by_label("Expressions", exact=True)
    press(gallery, "smug")
    expect(gallery).to_contain_text("On show: smug")
    expect(gallery).to_contain_text("On show: neutral")

    press(page, "Delete smug")
    toast(page, "smug is used by the mode owl")
    write("modes/owl/mode.json", {"name": "owl"})
    until(lambda: not page.request.get(f"{robot.url}/api/files/expression/smug/users").json())
    press(page, "Delete smug")
    toast(page, "Deleted smug")
    assert not (home / "expressions/smug.json").exists()


def test_a_look_wakes_the_robot_reaches_the_tiles_and_has_ways_back(robot, visit, client, home):
    robot.send("mode", name="cat")
    page = visit(f"{robot.url}/#face")
    expect(page.get_by_role("heading", name="Eye style of cat")).to_be_visible()
    assert not page.evaluate(WOULD_ASK)
    robot.send("sleep")
    until(lambda: showing(client) == "asleep")
    page.get_by_label("Eye colour").fill("#ff0000")
    until(lambda: showing(client) == "neutral")
    expect(page.get_by_role("link", name="Face has unsaved changes")).to_be_visible()
    assert page.evaluate(WOULD_ASK)
    tile = page.get_by_role("button", name="curious", exact=True).locator("img")
    tile.scroll_into_view_if_needed()
    until(lambda: tile.evaluate(REDS) > 50)

    page.get_by_role("radiogroup", name="Highlight").get_by_label("Slit").check()
    page.get_by_label("Highlight size").fill("0.4")
    page.get_by_label("Spacing").fill("3")
    press(page, "Save")
    toast(page, "Saved the look of cat")
    cat = saved(home, "modes/cat/mode.json")
    original = saved(BUILT_IN, "modes/cat/mode.json").get("eyes") or {}
    assert {"shape": "slit", "size": 0.4}.items() <= cat["eyes"]["highlight"].items()
    assert (cat["eyes"]["spacing"], cat["eyes"].get("pupil")) == (3, original.get("pupil"))

    press(page, "Original look")
    until(lambda: not shows(robot, (255, 0, 0)))
    press(page, "Revert")
    until(lambda: shows(robot, (255, 0, 0)))
    page.get_by_label("Spacing").fill("5")
    press(page, "Save")
    until(lambda: saved(home, "modes/cat/mode.json")["eyes"]["spacing"] == 5)
    expect(page.get_by_text("As saved.")).to_be_visible()
    press(page.locator("#toasts"), "Undo")
    expect(page.get_by_label("Spacing")).to_have_value("3")
    press(page, "Original look")
    press(page, "Save")
    until(lambda: not (home / "modes/cat").exists())


def test_numbered_gifs_are_assigned_and_a_restored_theme_goes_back_on(robot, visit, home):
    page = visit(f"{robot.url}/#face", expected=["422"])
    pack = [
        {"name": f"{number}.gif", "mimeType": "image/gif", "buffer": gif(color)}
        for number, color in enumerate(("lime", "red", "blue"), 1)
    ]
    page.get_by_label("Add a GIF pack").set_input_files(pack)
    give_name(page, "slime")
    themes = page.get_by_label("Themes")
    expect(themes.locator(".warning")).to_contain_text("one picture shows for everything")
    expect(page.get_by_label("Spacing")).to_be_disabled()
    expect(page.get_by_label("Eye style")).to_contain_text("The theme slime is on")

    press(page, "Assign pictures")
    for slot, file in (("listening", "2.gif"), ("dizzy", "3.gif")):
        press(page, f"{slot}: no picture")
        press(page.get_by_role("dialog"), file)
    page.get_by_role("button", name="Save", exact=True).click()
    toast(page, "Saved slime")
    wanted = {"neutral": "neutral.gif", "listening": "spare/2.gif", "dizzy": "spare/3.gif"}
    assert saved(home, "themes/slime/theme.json")["images"] == wanted
    robot.send("activity", state="listening")
    until(lambda: shows(robot, (255, 0, 0)))

    page.go_back()
    press(page, "Delete the theme slime")
    expect(page.get_by_role("button", name="automatic", pressed=True)).to_be_visible()
    press(page.locator("#toasts"), "Undo")
    expect(page.get_by_role("button", name="slime", pressed=True)).to_be_visible()
    press(page, "Use the drawn face")
    expect(page.get_by_label("Spacing")).to_be_enabled()


def test_a_scene_is_checked_with_the_eyes_being_worn_and_keeps_what_is_typed(robot, visit, client):
    page = visit(f"{robot.url}/#scenes", expected=["422"])
    press(page, "New scene")
    give_name(page, "far")
    advice = page.get_by_label("Advice")
    page.get_by_label("Across", exact=True).fill("22")
    expect(advice).to_contain_text("happy with this scene")
    client.put("/api/looks/mochi", json={"eyes": {"scale": [1.6, 1]}}).raise_for_status()
    expect(advice).to_contain_text("The eyes of mochi would leave the screen")

    hold = page.get_by_label("To next key")
    hold.fill("")
    hold.press_sequentially("1.5")
    press(page, "Save")
    expect(hold).to_have_accessible_error_message("This must be a whole number.")
    expect(hold).to_have_value("1.5")


def test_the_scene_editor_can_be_left_while_a_picture_is_on_its_way(robot, visit):
    page, held = visit(f"{robot.url}/#scenes"), []
    page.route("**/api/previews/scene", lambda route: held.append(route))
    press(page, "Edit bounce")
    page.get_by_label("Time", exact=True).fill("500")
    press(page, "All scenes")
    expect(page.get_by_role("button", name="New scene")).to_be_visible()
    # The player then asks for the moment that it was moved to.
    with page.expect_request(lambda request: '"at_ms":500' in (request.post_data or "")):
        for route in list(held):
            route.continue_()
    expect(page.locator("#toasts")).to_be_empty()


def test_an_export_has_the_look_and_the_mode_on_screen_and_says_what_to_do(robot, visit):
    page = visit(f"{robot.url}/#exports")
    page.get_by_label("Screen size").fill("64x32")
    page.get_by_label("Animations").select_option("states")
    page.get_by_label("Frames a second").fill("2")
    page.get_by_role("link", name=re.compile("^Face")).click()
    expect(page.get_by_label("Eye colour")).to_be_enabled()
    page.get_by_label("Eye colour").fill("#ff0000")
    page.get_by_role("link", name="Export").click()
    expect(page.get_by_text("the look that is being tried on")).to_be_visible()
    until(lambda: page.get_by_alt_text("The export's preview").evaluate(REDS) > 50)
    with zipfile.ZipFile(download(page, "Make and download")) as archive:
        idle = Image.open(io.BytesIO(archive.read("idle.gif"))).convert("RGB")
        assert (255, 0, 0) in [color for _, color in idle.getcolors()]
        assert "LV_USE_GIF" in archive.read("README.txt").decode()
    expect(page.get_by_label("The export", exact=True)).to_contain_text("LV_USE_GIF")
    with page.expect_popup() as opened:
        page.get_by_role("link", name="The manual has more").click()
    expect(opened.value.get_by_role("heading", name="GIFs", exact=True)).to_be_in_viewport()

    page.get_by_role("link", name=re.compile("^Face")).click()
    press(page, "Save as a new mode")
    give_name(page, "ruby")
    until(lambda: page.get_by_role("heading", name="Eye style of ruby").count())
    page.get_by_role("link", name="Export").click()
    expect(page.get_by_label("Mode to export")).to_have_value("ruby")


def test_the_board_export_offers_every_alphabet_and_asks_for_those_ticked(robot, visit):
    page = visit(f"{robot.url}/#exports", expected=["422"])
    page.get_by_text("MicroPython", exact=True).click()
    for name in ALPHABETS:
        expect(page.get_by_label(name.title())).to_be_checked(checked=name in USUAL)
    page.get_by_label("Greek").uncheck()
    page.get_by_label("Korean").check()
    page.get_by_label("More letters").fill("☂")
    # Making it takes long, and `test_looks.py` does.
    page.route("**/exports/board", lambda route: route.fulfill(status=422, json={"detail": "No"}))
    with page.expect_request("**/exports/board") as asked:
        press(page, "Make and download")
    wanted = {"alphabets": ["latin", "cyrillic", "korean"], "letters": "☂"}
    assert wanted.items() <= asked.value.post_data_json.items()


@pytest.mark.timeout(300)
def test_axe_finds_nothing_serious_in_the_editors_or_the_manual(robot, visit, client, upload):
    pack = upload({"1.gif": gif("red"), "2.gif": gif("blue")})
    client.post("/api/themes", json={"upload": pack, "name": "otto"}).raise_for_status()
    page = visit(f"{robot.url}/#face", viewport={"width": 390, "height": 800})
    press(page, "Edit sleepy")
    expect(page.get_by_role("group", name="Movement 1")).to_be_visible()
    found = serious_findings(page)
    press(page, "Face")
    press(page, "Assign the pictures of otto")
    press(page, "sad: no picture")
    expect(page.get_by_role("dialog")).to_be_visible()
    found += serious_findings(page)
    page.goto(f"{robot.url}/manual/exports")
    found += serious_findings(page)
    assert not found, "\n".join(found)
