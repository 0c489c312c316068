"""Each editing page's main task, in Chromium."""

import tomllib
import zipfile

import pytest
from PIL import Image
from playwright.sync_api import expect

from mochiface.packs.home import BUILT_IN
from tests.driving import until
from tests.server.belongings import gif, saved


def press(within, name):
    within.get_by_role("button", name=name, exact=True).click()


def give_name(page, name):
    page.get_by_role("dialog").get_by_label("Name").fill(name)
    page.keyboard.press("Enter")


def download(page, button):
    with page.expect_download() as started:
        press(page, button)
    return started.value.path()


def toast(page, text):
    expect(page.locator("#toasts")).to_contain_text(text)


def test_a_look_acts_at_once_and_saves_and_a_pack_becomes_a_theme(robot, visit, home):
    def shows(color):
        return color in [each for _, each in robot.image(color=True).getcolors(10**6)]

    page = visit(f"{robot.url}/#face")
    page.get_by_label("Width").fill("1.3")
    page.get_by_label("Eye colour").fill("#ff0000")
    until(lambda: shows((255, 0, 0)))
    assert not (home / "modes").exists()
    press(page, "Save")
    expect(page.get_by_text("As saved.")).to_be_visible()
    mochi = saved(BUILT_IN, "modes/mochi/mode.json")
    look = {"eyes": mochi["eyes"] | {"scale": [1.3, 1]}, "eye_color": "#ff0000"}
    assert saved(home, "modes/mochi/mode.json") == mochi | look

    press(page, "dizzy")
    pack = {"name": "neutral.gif", "mimeType": "image/gif", "buffer": gif("lime")}
    page.get_by_label("Add a GIF pack").set_input_files([pack, pack | {"name": "happy.gif"}])
    give_name(page, "slime")
    expect(page.get_by_role("button", name="slime", pressed=True)).to_be_visible()
    until(lambda: shows((0, 255, 0)))
    page.get_by_role("link", name="Inspect").click()
    expect(page.locator("#timeline")).to_contain_text("dizzy")


def test_a_scene_is_made_with_advice_and_undo(robot, visit, home):
    page = visit(f"{robot.url}/#scenes")
    press(page, "New scene")
    give_name(page, "nod")
    advice, picture = page.get_by_label("Advice"), page.get_by_role("img", name="The scene")
    expect(advice).to_contain_text("happy with this scene")
    first = picture.evaluate("canvas => canvas.toDataURL()")
    page.get_by_label("Time", exact=True).fill("1100")
    expect(page.get_by_role("heading", name="Key 3 of 4")).to_be_visible()
    until(lambda: picture.evaluate("canvas => canvas.toDataURL()") != first)

    page.get_by_label("Across", exact=True).fill("60")
    expect(advice).to_contain_text("Key 3: The eyes leave the screen")
    page.keyboard.press("Control+z")
    expect(page.get_by_label("Across", exact=True)).to_have_value("8")
    press(page, "Add a key")
    press(page, "Undo")
    page.get_by_role("button", name="Key 1,").click()
    page.get_by_label("Down", exact=True).fill("4")
    press(page, "Play")
    expect(page.get_by_label("Time", exact=True)).not_to_have_value("0")
    press(page, "Save and perform")
    toast(page, "Saved nod")
    keys = saved(home, "scenes/nod.json")["keys"]
    assert (len(keys), keys[2]["x"]) == (5, 8)
    assert keys[0] == keys[-1] == {"hold_ms": 900, "y": 4}
    with Image.open(download(page, "Download as a GIF")) as animation:
        assert animation.n_frames > 5


def test_an_export_is_downloaded_with_its_report(robot, visit):
    page = visit(f"{robot.url}/#exports")
    page.get_by_label("Screen size").fill("32x32")
    page.get_by_label("Animations").select_option("states")
    page.get_by_label("Frames a second").fill("2")
    assert "idle.gif" in zipfile.ZipFile(download(page, "Make and download")).namelist()
    expect(page.get_by_label("The export", exact=True)).to_contain_text("Fits its 1 MB")


@pytest.mark.usefixtures("silent_home", "weather_service")
def test_settings_are_saved_and_tested(robot, visit, home):
    page = visit(f"{robot.url}/#settings")

    def tested(title, outcome):
        form = page.get_by_role("form", name=title, exact=True)
        form.get_by_role("button", name="test").click()
        expect(form.get_by_role("status")).to_contain_text(outcome)

    page.get_by_label("What the robot is called").fill("Pip")
    tested("Name", "introducing itself")
    expect(page.locator("#caption")).to_have_text("Hello. I am Pip.")
    page.get_by_role("radio", name="°F").check()
    tested("Units", "time")
    page.get_by_label("Town").fill("Portland, Maine")
    tested("Place", "It is 55 °F at 43.70, -70.30.")
    page.get_by_label("Until").fill("06:30")
    tested("Quiet hours", "quiet")
    page.get_by_role("link", name="Devices").click()
    page.get_by_label("terminal").check()
    tested("Bodies", "terminal: It loads")
    wanted = {"name": "Pip", "units": "fahrenheit", "place": "Portland, Maine"}
    wanted |= {"quiet_hours": "22:00-06:30", "bodies": ["browser", "terminal"]}
    assert wanted.items() <= tomllib.loads((home / "settings.toml").read_text()).items()
