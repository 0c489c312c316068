"""Each editing page's main task, in Chromium."""

import re
import tomllib
import zipfile

import pytest
from PIL import Image
from playwright.sync_api import expect

from mochiface.packs.home import BUILT_IN
from tests.audio import media
from tests.driving import until
from tests.server.belongings import contents, gif, saved, wav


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


def test_a_mode_is_duplicated_edited_shared_deleted_and_restored(robot, visit, home):
    page = visit(f"{robot.url}/#modes", reduced_motion="no-preference")
    cat = page.get_by_role("button", name="Switch to cat")
    cat.click()
    until(lambda: robot.mode == "cat")
    expect(cat.locator("img")).to_have_attribute("src", re.compile("animated=true"))

    press(page, "Duplicate cat")
    give_name(page, "Night Cat")
    page.get_by_label("Persona").fill("You prowl <b>at night</b>.")
    expect(page.get_by_label("Melody")).to_have_value("1.5")
    page.get_by_label("Pitch").fill("-4")
    page.get_by_label("Preset").select_option("calm")
    page.get_by_label("Make a remark").check()
    expect(page.get_by_label("Advice")).to_contain_text("nothing to say")
    page.get_by_label("Remarks").fill("Mrow.\n\nHm.")
    page.get_by_text("Stroked", exact=True).click()
    page.get_by_label("Expression").select_option("loving")
    press(page, "All modes")
    press(page.get_by_role("dialog"), "Save")
    expect(page.get_by_role("button", name="Switch to night_cat")).to_be_visible()

    wanted = saved(BUILT_IN, "modes/cat/mode.json") | {"name": "night_cat", "preset": "calm"}
    wanted |= {"persona": "You prowl <b>at night</b>.", "chatter": True}
    wanted |= {"lines": {"chatter": ["Mrow.", "Hm."]}}
    wanted["reactions"]["stroked"]["expression"] = "loving"
    wanted["voice"]["pitch"] = -4
    assert saved(home, "modes/night_cat/mode.json") == wanted

    def delete():
        # A picture that is still on its way when its mode goes would be refused.
        picture = page.get_by_role("button", name="Switch to night_cat").locator("img")
        picture.scroll_into_view_if_needed()
        expect(picture).to_have_attribute("src", re.compile("animated=true"))
        expect(picture).to_have_js_property("complete", True)
        press(page, "Delete night_cat")

    archive = download(page, "Export night_cat as a zip")
    delete()
    page.get_by_text("Recently deleted (1)").click()
    press(page, "Restore night_cat")
    toast(page, "Restored night_cat")
    delete()
    toast(page, "Deleted night_cat")
    page.get_by_label("Import a mode").set_input_files(archive)
    toast(page, "Imported night_cat")
    assert saved(home, "modes/night_cat/mode.json") == wanted


def test_an_edit_survives_other_pages_and_a_clash_with_the_file(robot, visit, home, write):
    page = visit(f"{robot.url}/#modes", expected=["409"])
    press(page, "Edit hal")
    page.get_by_label("Persona").fill("Mine")
    page.get_by_role("link", name="Live").click()
    page.get_by_role("link", name="Modes has unsaved changes").click()
    assert page.evaluate("!dispatchEvent(new Event('beforeunload', {cancelable: true}))")

    hal = saved(BUILT_IN, "modes/hal/mode.json")
    write("modes/hal/mode.json", hal | {"description": "By hand"})
    expect(page.get_by_label("Description")).to_have_value("By hand")
    expect(page.get_by_label("Persona")).to_have_value("Mine")
    write("modes/hal/mode.json", hal | {"persona": "Theirs"})
    expect(page.get_by_label("Advice")).to_contain_text("changed or deleted elsewhere")
    press(page, "Save")
    press(page, "Save mine under a new name")
    give_name(page, "sal")
    toast(page, "Saved sal")
    assert [saved(home, f"modes/{n}/mode.json")["persona"] for n in ("hal", "sal")] == [
        "Theirs",
        "Mine",
    ]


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
    look = {"eyes": {"scale": [1.3, 1]}, "eye_color": "#ff0000"}
    assert saved(home, "modes/mochi/mode.json") == saved(BUILT_IN, "modes/mochi/mode.json") | look

    press(page, "dizzy")
    pack = {"name": "neutral.gif", "mimeType": "image/gif", "buffer": gif("lime")}
    page.get_by_label("Add a GIF pack").set_input_files([pack, pack | {"name": "happy.gif"}])
    give_name(page, "slime")
    expect(page.get_by_role("button", name="slime", pressed=True)).to_be_visible()
    until(lambda: shows((0, 255, 0)))
    page.get_by_role("link", name="Live").click()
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


def test_a_long_recording_is_shown_cut_before_it_is_saved(robot, visit, home):
    page, played = visit(f"{robot.url}/#sounds"), []
    robot.on("play", lambda: played.append(True))
    file = {"name": "Hoot <b>.wav", "mimeType": "audio/wav", "buffer": wav(300, 500, 700)}
    page.get_by_label("Add audio").set_input_files(file)
    review = page.get_by_label("A new recording")
    expect(review.get_by_role("heading")).to_have_text("Hoot <b>.wav")
    expect(review.locator(".wave rect")).to_have_count(3)
    assert not (home / "sounds").exists()
    review.get_by_label("Keep cut 2").uncheck()
    review.get_by_label("Set", exact=True).fill("owl")
    review.get_by_label("Sound name").fill("hoot")
    press(page, "Save 2 takes")

    expect(page.get_by_label("owl/hoot", exact=True).locator(".wave path[d]")).to_have_count(2)
    takes = [data for _, data in sorted(contents(home / "sounds").items())]
    pitches = [media.pitch_hz(media.floats(data[44:])) for data in takes]
    assert pitches == pytest.approx([300, 700], abs=5)
    with page.expect_response("**/api/sounds/owl/hoot/001"):
        press(page, "Play owl/hoot/001 here")
    press(page, "Play owl/hoot/002 on the robot")
    until(lambda: played)
    press(page, "Delete owl/hoot/001")
    press(page, "Undo")
    toast(page, "Restored")
    assert len(contents(home / "sounds")) == 2


def test_a_sound_is_recorded_with_the_microphone(robot, visit, home):
    page = visit(f"{robot.url}/#sounds")
    page.get_by_role("button", name="Record Make").click()
    page.get_by_role("button", name=re.compile(r"Stop recording 0:0(1\.[2-9]|[2-9])")).click()
    page.get_by_role("radio", name="Keep it whole").check()
    page.get_by_label("Sound name").fill("beep")
    press(page, "Save 1 take")
    toast(page, "Saved 1 take of mochi/beep")
    assert media.rms_db(media.floats((home / "sounds/mochi/beep.wav").read_bytes()[44:])) > -45


def test_an_export_is_downloaded_with_its_report(robot, visit):
    page = visit(f"{robot.url}/#exports")
    page.get_by_label("Screen size").fill("32x32")
    page.get_by_label("Animations").select_option("states")
    page.get_by_label("Frames a second").fill("2")
    assert "idle.gif" in zipfile.ZipFile(download(page, "Make and download")).namelist()
    expect(page.get_by_label("The export")).to_contain_text("Fits its 1 MB")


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
    page.get_by_label("terminal").check()
    tested("Bodies", "terminal: It loads")
    wanted = {"name": "Pip", "units": "fahrenheit", "place": "Portland, Maine"}
    wanted |= {"quiet_hours": "22:00-06:30", "bodies": ["browser", "terminal"]}
    assert wanted.items() <= tomllib.loads((home / "settings.toml").read_text()).items()
