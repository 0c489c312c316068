"""The Sounds page, in Chromium."""

import re

import pytest
from playwright.sync_api import expect

from mochiface.packs.library import load_packs
from mochiface.packs.mode_check import sound_uses
from tests.audio import media
from tests.driving import until
from tests.server.belongings import contents, wav
from tests.server.test_accessibility import serious_findings
from tests.server.test_editors import press, toast


def add(page, name, *pitches_hz):
    file = {"name": name, "mimeType": "audio/wav", "buffer": wav(*pitches_hz)}
    page.get_by_label("Add audio").set_input_files(file)
    return page.get_by_label("A new recording")


def uses(home):
    return sound_uses(load_packs(home).library)


def test_cuts_are_chosen_and_moved_and_outlast_cutting_again(robot, visit, home):
    page, played = visit(f"{robot.url}/#sounds"), []
    robot.on("play", lambda: played.append(True))
    review = add(page, "Hoot <b>.wav", 300, 500, 700)
    expect(review.get_by_role("heading")).to_have_text("Hoot <b>.wav")
    assert not (home / "sounds").exists()
    review.get_by_label("Keep cut 2").uncheck()
    review.get_by_role("slider", name="End of cut 1").press("PageDown")
    start = review.get_by_role("slider", name="Start of cut 3")
    start.drag_to(review.locator(".cut-mark").last)
    moved = start.get_attribute("aria-valuenow")
    for pause_ms, count in (("2000", "1 sound"), ("200", "3 sounds")):
        review.get_by_label("Shortest pause").fill(pause_ms)
        expect(review).to_contain_text(f"{count} found")
    expect(review.get_by_label("Keep cut 2")).not_to_be_checked()
    expect(start).to_have_attribute("aria-valuenow", moved)
    review.get_by_label("Set", exact=True).fill("owl")
    review.get_by_label("Sound name").fill("")
    press(page, "Save 2 takes")
    expect(review.get_by_label("Sound name")).to_have_attribute("aria-invalid", "true")
    review.get_by_label("Sound name").fill("hoot")
    press(page, "Save 2 takes")

    expect(page.get_by_label("owl/hoot", exact=True).locator(".wave path[d]")).to_have_count(2)
    takes = [media.floats(data[44:]) for _, data in sorted(contents(home / "sounds").items())]
    assert [media.pitch_hz(take) for take in takes] == pytest.approx([300, 700], abs=8)
    assert [len(take) / 16_000 for take in takes] == pytest.approx([0.32, 0.26], abs=0.04)
    with page.expect_response("**/api/sounds/owl/hoot/001"):
        press(page, "Play owl/hoot/001 here")
    press(page, "Play owl/hoot/002 on the robot")
    until(lambda: played)


def test_the_cuts_have_no_serious_finding_on_a_phone(robot, visit):
    page = visit(f"{robot.url}/#sounds", viewport={"width": 360, "height": 800})
    expect(add(page, "a.wav", 300, 400, 500, 600, 700).get_by_label("Keep cut 5")).to_be_visible()
    assert serious_findings(page) == []
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_a_double_click_deletes_one_take(robot, visit, home, write):
    for number in (1, 2, 3):
        write(f"sounds/mochi/aa/{number}.wav", wav(200 * number))
    before = contents(home / "sounds")
    page = visit(f"{robot.url}/#sounds", expected=["422"])
    bins = page.get_by_role("button", name="Delete mochi/aa/")
    expect(bins).to_have_count(3)
    bins.first.click()
    expect(bins).to_have_count(2)
    page.mouse.down(click_count=2)
    page.mouse.up(click_count=2)
    press(page, "Undo")
    toast(page, "Restored mochi/aa/1")
    assert contents(home / "sounds") == before


def test_a_recording_waits_while_the_robot_cannot_be_reached(robot, visit, home):
    page = visit(f"{robot.url}/#sounds", expected=["ERR_FAILED"])
    page.get_by_role("button", name="Record Make").click()
    page.route("**/api/uploads", lambda route: route.abort())
    page.get_by_role("button", name=re.compile(r"Stop recording 0:0(1\.[2-9]|[2-9])")).click()
    expect(page.get_by_text("Your recording is kept here")).to_be_visible()
    expect(page.get_by_role("link", name="Sounds has unsaved changes")).to_be_visible()
    page.unroute("**/api/uploads")
    page.evaluate("""async () => {
      const { publish } = await import("/lib/store.js");
      for (const isConnected of [false, true]) publish("connected", isConnected);
    }""")
    page.get_by_role("radio", name="Keep it whole").check()
    expect(page.get_by_text("Your recording is kept here")).to_be_hidden()
    page.get_by_label("Sound name").fill("beep")
    press(page, "Save 1 take")
    toast(page, "Saved 1 take of mochi/beep")
    assert media.rms_db(media.floats((home / "sounds/mochi/beep.wav").read_bytes()[44:])) > -45


def test_the_set_on_offer_follows_the_mode(robot, visit):
    page = visit(f"{robot.url}/#sounds")
    page.get_by_role("radio", name="ring").check()
    for mode in ("cat", "hal"):
        robot.mode = mode
        expect(page.get_by_role("radio", name=mode)).to_be_checked()
        review = add(page, "a.wav", 300)
        expect(review.get_by_label("Set", exact=True)).to_have_value(mode)
        press(review, "Discard")


def test_a_sound_named_after_a_sense_plays_for_it_and_each_card_says_when(robot, visit, home):
    page = visit(f"{robot.url}/#sounds")
    giggle = page.get_by_label("mochi/giggle", exact=True)
    expect(giggle).to_contain_text("mochi plays it when touched.")
    expect(add(page, "touched.wav", 300).get_by_label("Play it")).to_have_value("touched")
    press(page, "Save 1 take")
    toast(page, "mochi now plays it when touched.")
    assert uses(home)["mochi/touched"] == {"mochi": ["touched"]}
    expect(giggle).to_contain_text("No mode plays it yet.")
    giggle.get_by_label("When to play").select_option("shaken")
    expect(giggle).to_contain_text("mochi plays it when shaken.")


def test_a_copy_that_shares_a_set_gets_its_own_and_keeps_the_rest(
    robot, client, visit, home, write
):
    reactions = {"touched": {"sound": "mew"}, "stroked": {"sound": "purr"}}
    write("modes/kit/mode.json", {"name": "kit", "sounds": "cat", "reactions": reactions})
    client.put("/api/mode", json={"name": "kit"}).raise_for_status()
    page = visit(f"{robot.url}/#sounds")
    expect(page.get_by_label("cat/purr", exact=True)).to_contain_text("from cat")
    expect(add(page, "mew.wav", 300)).to_contain_text("In kit alone, it takes the place of cat/mew")
    press(page, "Save 1 take")
    toast(page, "Saved 1 take of kit/mew")
    now = uses(home)
    players = [list(now[sound]) for sound in ("kit/mew", "cat/mew", "cat/purr")]
    assert players == [["kit"], ["cat"], ["cat", "kit"]]
