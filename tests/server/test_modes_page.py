"""The Modes page and its editor, in Chromium."""

import re

import pytest
from playwright.sync_api import expect

from mochiface.packs.home import BUILT_IN
from mochiface.packs.library import load_packs
from mochiface.packs.mode_check import sound_uses
from tests.audio import media
from tests.driving import until
from tests.server.belongings import contents, saved, wav, zipped
from tests.server.test_accessibility import serious_findings
from tests.server.test_editors import download, give_name, press, toast
from tests.voice import servers
from tests.voice.rig import Rig

CAT = saved(BUILT_IN, "modes/cat/mode.json")
DROP = """(target, bytes) => {
  const dataTransfer = new DataTransfer();
  dataTransfer.items.add(new File([new Uint8Array(bytes)], "hello.wav"));
  target.dispatchEvent(new DragEvent("drop", {dataTransfer, bubbles: true, cancelable: true}));
}"""

SOUNDS_PLAYED = """async () => (await import("/lib/store.js")).known.history
  .filter(({kind}) => kind === "sound").map(({name}) => name)"""


@pytest.fixture
def edit(robot, visit):
    """Opens a mode's editor at one of its sections."""

    def open_editor(mode, section="Character", **options):
        page = visit(f"{robot.url}/#modes", **options)
        press(page, f"Edit {mode}")
        show(page, section)
        return page

    return open_editor


def show(page, section):
    page.get_by_role("radio", name=section, exact=True).check()


def unfold(page, sense):
    row = page.get_by_role("group", name=sense, exact=True)
    row.get_by_text(sense, exact=True).click()
    return row


def save(page):
    press(page, "Save")
    expect(page.get_by_text("Saved", exact=True)).to_be_visible()


def delete(page, name, button):
    # A picture that is still on its way when its mode goes would be refused.
    picture = page.get_by_role("button", name=f"Switch to {name}").locator("img")
    picture.scroll_into_view_if_needed()
    expect(picture).to_have_js_property("naturalWidth", 256)
    press(page, button)


def test_a_mode_is_duplicated_edited_shared_deleted_and_restored(robot, visit, home):
    page = visit(f"{robot.url}/#modes")
    page.get_by_role("button", name="Switch to cat").click()
    until(lambda: robot.mode == "cat")
    press(page, "Duplicate cat")
    give_name(page, "Night Cat")
    page.get_by_label("Persona").fill("You prowl <b>at night</b>.")
    assert robot.mode == "night_cat"
    page.get_by_label("Temperament").select_option("calm")
    show(page, "Words")
    page.get_by_label("Make a remark").check()
    expect(page.get_by_label("Advice")).to_contain_text("nothing to say")
    page.get_by_label("Remarks").fill("Mrow.\n\nHm.")
    page.get_by_label("“Hello”").fill("You again.")
    show(page, "Reactions")
    unfold(page, "Stroked").get_by_label("Expression").select_option("loving")
    press(page, "All modes")
    press(page.get_by_role("dialog"), "Save")
    expect(page.get_by_role("button", name="Switch to night_cat")).to_be_visible()

    wanted = saved(BUILT_IN, "modes/cat/mode.json") | {"name": "night_cat", "preset": "calm"}
    wanted |= {"persona": "You prowl <b>at night</b>.", "chatter": True}
    wanted |= {"sounds": "night_cat", "fallback_sounds": ["cat"]}
    wanted |= {"lines": {"chatter": ["Mrow.", "Hm."]}}
    wanted["wordings"]["talk.hello"] = ["You again."]
    wanted["reactions"]["stroked"]["expression"] = "loving"
    assert saved(home, "modes/night_cat/mode.json") == wanted

    archive = download(page, "Export night_cat as a zip")
    delete(page, "night_cat", "Delete night_cat")
    page.get_by_text("Recently deleted (1)").click()
    press(page, "Restore night_cat")
    toast(page, "Restored night_cat")
    delete(page, "night_cat", "Delete night_cat")
    toast(page, "Deleted night_cat")
    page.get_by_label("Import a mode").set_input_files(archive)
    toast(page, "Imported night_cat")
    assert saved(home, "modes/night_cat/mode.json") == wanted


def test_a_new_mode_is_renamed_with_its_unsaved_edits(robot, visit, home):
    page = visit(f"{robot.url}/#modes")
    press(page, "New mode")
    give_name(page, "owl")
    page.get_by_label("Persona").fill("You hang about.")
    press(page, "Rename")
    give_name(page, "Bat")
    expect(page.get_by_role("heading", name="bat", exact=True)).to_be_visible()
    until(lambda: robot.mode == "bat")
    save(page)
    assert list(contents(home / "modes")) == ["bat/mode.json"]
    assert saved(home, "modes/bat/mode.json") == {"name": "bat", "persona": "You hang about."}


def test_a_sound_dropped_on_a_reaction_plays_at_once_and_in_no_other_mode(edit, home, write):
    # This mode would play any sound called `touched` that came into the set.
    write("modes/kit/mode.json", {"name": "kit", "sounds": "cat"})
    before = sound_uses(load_packs(home).library)
    page = edit("cat", "Reactions")
    expect(page.get_by_label("Switch to kit")).to_be_attached()
    row = page.get_by_role("group", name="Touched", exact=True)
    row.evaluate(DROP, list(wav(440)))
    toast(page, "cat now plays this when touched.")
    expect(row).to_contain_text("♪ touched 2")
    assert sound_uses(load_packs(home).library) == before | {"cat/touched_2": {"cat": ["touched"]}}
    data = (home / "sounds/cat/touched_2.wav").read_bytes()
    assert media.pitch_hz(media.floats(data[44:])) == pytest.approx(440, abs=5)
    press(page, "All modes")
    press(page, "Undo")
    until(lambda: not (home / "modes/cat").exists())


def test_a_reaction_is_recorded_even_if_the_robot_is_away_for_a_while(edit, home):
    page = edit("hal", "Reactions", expected=["ERR_FAILED"])
    press(page, "Record a sound for when touched")
    expect(page.get_by_role("button", name="Stop recording")).to_be_visible()
    page.wait_for_timeout(1500)  # The pretend microphone beeps once a second.
    page.route("**/api/uploads", lambda route: route.abort())
    press(page, "Stop recording")
    expect(page.get_by_text("Your recording is kept here")).to_be_visible()
    page.unroute("**/api/uploads")
    press(page, "Try again")
    toast(page, "hal now plays this when touched.")
    assert sound_uses(load_packs(home).library)["hal/touched"] == {"hal": ["touched"]}
    with page.expect_response("**/api/sounds/hal/touched/touched"):
        press(page, "Play the sound for when touched")
    press(unfold(page, "Touched"), "Save and try it")
    until(lambda: "hal/touched" in page.evaluate(SOUNDS_PLAYED))


def test_an_exception_goes_first_and_one_that_is_hidden_says_so(edit, home):
    page = edit("cat", "Reactions")
    row = unfold(page, "Stroked")
    press(row, "Add an exception")
    first = row.locator(".reaction").first
    first.get_by_label("Expression").select_option("sad")
    first.get_by_label("Or a scene").select_option("melt")
    first.get_by_label("Gesture").select_option(label="tilt head")
    expect(row.locator("summary").first).to_contain_text("with 1 exception")
    save(page)
    exception = {"when": {"ignored_seconds": 600}, "scene": "melt", "gesture": "tilt_head"}
    wanted = [exception, CAT["reactions"]["stroked"]]
    assert saved(home, "modes/cat/mode.json")["reactions"]["stroked"] == wanted
    press(row, "Move up")
    expect(row.get_by_text("This never happens. Move it up").last).to_be_visible()
    expect(row.locator("summary").first).not_to_contain_text(re.compile("exception|melt"))
    row.get_by_role("button", name="Remove this reaction").first.dblclick()
    expect(row.get_by_label("Or a scene")).to_have_value("melt")


def test_a_refused_field_is_brought_into_view_and_marked(edit):
    page = edit("cat", "Words", expected=["422"])
    page.get_by_label("Find an answer").fill("stare at it")
    wording = page.get_by_label("Timer: set", exact=True)
    wording.fill("Your {name} is set.")
    show(page, "Character")
    press(page, "Save")
    expect(wording).to_be_focused()
    expect(wording).to_have_attribute("aria-invalid", "true")
    expect(page.locator(".field-problem")).to_contain_text("Add {duration}")


def test_speech_idle_scenes_and_another_set_are_saved_and_nothing_falls_silent(edit, home):
    page = edit("cat")
    page.get_by_label("Sound set").select_option("wall-e")
    show(page, "Voice")
    page.get_by_role("radio", name="In sounds").check()
    page.get_by_label("Add a sound for a feeling").select_option("happy")
    page.get_by_label("When happy", exact=True).select_option("trill")
    show(page, "Idle")
    page.get_by_label("It starts to play").select_option(label="After 15 seconds")
    for scene in ("melt", "yawn", "yawn"):
        press(page, scene)
    expect(page.get_by_role("button", name="melt")).to_have_attribute("aria-pressed", "false")
    save(page)
    library = load_packs(home).library
    cat = library.modes["cat"]
    assert (cat.speech, cat.idle_after_ms) == ({"default": "mew", "happy": "trill"}, 15_000)
    assert cat.idle_scenes == ("yawn", *(s for s in library.scenes if s not in ("melt", "yawn")))
    assert (cat.sounds, sound_uses(library)["cat/purr"]) == ("wall-e", {"cat": ["stroked"]})


def test_a_voice_is_heard_before_it_is_saved(visit, home):
    settings = {"llm.model": "none", "understanding.model": "none", "hearing.model": "none"}
    with servers.wyoming_server() as wyoming:
        rig = Rig(home, settings | {"voice.url": wyoming.url}, serve=True, open_page=False)
        with rig.robot:
            page = visit(f"{rig.robot.url}/#modes")
            press(page, "Edit cat")
            show(page, "Voice")
            expect(page.get_by_label("Melody")).to_have_value("1.5")
            page.get_by_label("Pitch").fill("-4")
            page.get_by_label("Piper voice").fill("amy")
            with page.expect_response("**/api/brain/test/voice") as heard:
                press(page, "Hear it")
            voice = CAT["voice"] | {"pitch": -4, "name": "amy"}
            assert (heard.value.ok, heard.value.request.post_data_json) == (True, {"voice": voice})
            assert (wyoming.voices, (home / "modes").exists()) == (["amy"], False)
            save(page)
            page.close()
    assert saved(home, "modes/cat/mode.json")["voice"] == voice


def test_a_look_is_tried_on_and_is_either_saved_or_taken_off(robot, client, edit, home):
    def shows_red():
        return (255, 0, 0) in [each for _, each in robot.image(color=True).getcolors(10**6)]

    page = edit("vector", "Look")
    press(page, "See it on the live face")
    page.get_by_label("Eye colour", exact=True).last.fill("#ff0000")
    until(shows_red)
    press(page, "All modes")
    press(page, "Discard changes")
    until(lambda: not shows_red())
    press(page, "Edit k9")
    show(page, "Look")
    page.get_by_role("radiogroup", name="Pupil").get_by_label("Slit").check()
    page.get_by_label("Spacing").fill("3")
    save(page)
    eyes = saved(home, "modes/k9/mode.json")["eyes"]
    assert (eyes["spacing"], eyes["pupil"]["shape"]) == (3, "slit")
    assert list(contents(home / "modes")) == ["k9/mode.json"]
    until(lambda: client.get("/api/looks").json()["looks"] == {})


def test_what_is_built_in_is_called_edited_only_while_it_is(edit, home):
    page = edit("hal", "Words")
    for is_on in (True, False):
        page.get_by_label("Make a remark").set_checked(is_on)
    press(page, "Save")
    toast(page, "hal is just as it was built in.")
    assert not (home / "modes").exists()
    page.get_by_label("Make a remark").check()
    save(page)
    press(page, "All modes")
    press(page, "Undo your changes to hal")
    toast(page, "hal is back to the original.")


def test_an_edit_survives_other_pages_and_a_clash_with_the_file(edit, home, write):
    page = edit("hal", expected=["409"])
    page.get_by_label("Persona").fill("Mine")
    page.get_by_role("link", name="Sounds").click()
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
    personas = [saved(home, f"modes/{name}/mode.json")["persona"] for name in ("hal", "sal")]
    assert personas == ["Theirs", "Mine"]


def test_two_tabs_edit_different_senses_and_a_line_being_typed_is_left_alone(edit, home):
    one, other = edit("cat", "Reactions"), edit("cat", "Reactions")
    unfold(one, "Touched").get_by_label("Sound", exact=True).select_option("mew")
    show(one, "Words")
    one.get_by_label("Remarks").press_sequentially("Mrow.\n")
    unfold(other, "Shaken").get_by_label("Sound", exact=True).select_option("hiss")
    save(other)
    expect(one.locator("[aria-label=Shaken]")).to_contain_text("♪ hiss")
    one.keyboard.type("Hm.")
    save(one)
    cat = saved(home, "modes/cat/mode.json")
    sounds = {"touched": {"sound": "mew"}, "shaken": {"sound": "hiss"}}
    assert cat["reactions"] == CAT["reactions"] | sounds
    assert cat["lines"] == {"chatter": ["Mrow.", "Hm."]}


def test_a_mode_that_was_deleted_meanwhile_can_be_saved_under_its_own_name(edit, home, write):
    write("modes/owl/mode.json", {"name": "owl"})
    page = edit("owl", expected=["409", "422"])
    page.get_by_label("Persona").fill("Mine")
    (home / "modes/owl/mode.json").unlink()
    expect(page.get_by_label("Advice")).to_contain_text("changed or deleted elsewhere")
    press(page, "Save")
    press(page, "Save mine under a new name")
    give_name(page, "owl")
    toast(page, "Saved owl")
    assert saved(home, "modes/owl/mode.json")["persona"] == "Mine"


def test_back_closes_the_editor_and_asks_first_if_need_be(robot, visit):
    page = visit(f"{robot.url}/#sounds")
    page.get_by_role("link", name="Modes").click()
    press(page, "Edit cat")
    page.get_by_label("Persona").fill("Mine")
    for answer in ("Cancel", "Discard changes"):
        page.wait_for_function("() => history.state?.editorOf")
        page.go_back()
        press(page.get_by_role("dialog"), answer)
    press(page, "Edit cat")
    press(page, "All modes")
    page.wait_for_function("() => !history.state")
    page.go_back()
    expect(page.get_by_role("heading", name="Sounds", exact=True)).to_be_visible()


def test_no_section_has_a_serious_finding_or_is_wider_than_a_phone(edit):
    page, found = edit("wall-e", viewport={"width": 360, "height": 800}), []
    for section in ("Character", "Look", "Voice", "Reactions", "Words", "Idle"):
        show(page, section)
        if section == "Reactions":
            press(unfold(page, "Stroked"), "Add an exception")
            page.locator(".conditions summary").first.click()
        found += serious_findings(page)
        assert page.evaluate("document.documentElement.scrollWidth") <= 360, section
    assert found == []


def test_a_long_description_does_not_stretch_its_row(robot, visit, write):
    write("modes/aardvark/mode.json", {"name": "aardvark", "description": "It digs. " * 400})
    page = visit(f"{robot.url}/#modes")
    expect(page.get_by_label("Switch to aardvark")).to_be_visible()
    heights = [card.bounding_box()["height"] for card in page.locator(".card.mode").all()]
    assert max(heights) < 1.25 * min(heights)


def test_an_import_can_keep_both_of_a_mode_and_its_sound(robot, visit, home, write):
    owl = {"name": "owl", "sounds": "owl", "reactions": {"touched": {"sound": "hoot"}}}
    write("modes/owl/mode.json", owl | {"persona": "Mine"})
    write("sounds/owl/hoot.wav", wav(300))
    archive = zipped({"modes/owl/mode.json": owl, "modes/owl/sounds/hoot.wav": wav(500)})
    page = visit(f"{robot.url}/#modes", expected=["409"])
    file = {"name": "owl.zip", "mimeType": "application/zip", "buffer": archive}
    page.get_by_label("Import a mode").set_input_files(file)
    press(page, "Keep both")
    give_name(page, "barn_owl")
    toast(page, "Imported barn_owl")
    uses = sound_uses(load_packs(home).library)
    assert [list(uses[f"{each}/hoot"]) for each in ("owl", "owl_2")] == [["owl"], ["barn_owl"]]
