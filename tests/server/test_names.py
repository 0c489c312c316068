"""Names in any script, over HTTP and in the page."""

import io
import zipfile
from urllib.parse import quote

from playwright.sync_api import expect

from tests.driving import until
from tests.packs.test_names import NAMES
from tests.server.belongings import contents, gif, saved, wav


def test_every_route_takes_any_script(client, upload, home):
    def send(method, path, **body):
        return client.request(method, f"/api/{path}", json=body or None).raise_for_status()

    send("POST", "sounds", upload=upload({"喵.wav": wav(300)}), name="猫/喵")
    send("POST", "themes", upload=upload({"idle.gif": gif("red")}), name="лес")
    content = {"name": "café", "sounds": "猫", "theme": "лес"}
    assert send("PUT", "files/mode/cafe\u0301", content=content).json()["name"] == "café"
    assert send("PUT", "mode", name="café").json()["theme"] == "лес"
    assert send("GET", "sounds/猫/喵/喵").content[:4] == b"RIFF"

    answer = send("GET", "modes/café/zip")
    assert answer.headers["content-disposition"].endswith(f"utf-8''{quote('café.zip')}")
    assert "sounds/猫/喵/喵.wav" in zipfile.ZipFile(io.BytesIO(answer.content)).namelist()
    made = send("POST", "exports/header", only=["idle"], fps=1).json()
    assert (made["file"], client.get(made["download"]).status_code) == ("café-header.zip", 200)

    before = contents(home)
    send("POST", f"trash/{send('DELETE', 'files/mode/café').json()['id']}/restore")
    assert contents(home) == before


def test_an_editor_gets_names_as_the_library_spells_them(client, write):
    write("presets/Søvn.json", {})
    write("modes/owl/mode.json", {"name": "owl", "preset": "svn"})
    until(lambda: '"owl"' in client.get("/api/modes").text)
    assert client.get("/api/files/mode/owl").json()["content"]["preset"] == "søvn"


def test_the_page_names_things_as_the_robot_does(robot, visit, home):
    page = visit(f"{robot.url}/#modes")
    spell = "async (texts) => texts.map((await import('/lib/words.js')).asName)"
    assert page.evaluate(spell, list(NAMES)) == list(NAMES.values())

    page.get_by_role("button", name="Duplicate cat").click()
    page.get_by_role("dialog").get_by_label("Name").fill("小猫 Cat")
    page.keyboard.press("Enter")
    page.get_by_label("Persona").fill("你是一只小猫。")
    page.get_by_role("button", name="All modes").click()
    page.get_by_role("dialog").get_by_role("button", name="Save", exact=True).click()
    picture = page.get_by_role("button", name="Switch to 小猫_cat").locator("img")
    picture.scroll_into_view_if_needed()
    expect(picture).to_have_js_property("naturalWidth", 256)
    assert saved(home, "modes/小猫_cat/mode.json")["name"] == "小猫_cat"
