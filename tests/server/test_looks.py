"""The routes behind the Face, Scenes and Export pages, and the manual."""

import io
import json
import zipfile

import pytest
from PIL import Image, ImageSequence

from mochiface.server.studio.export_jobs import make_export
from mochiface.server.studio.export_request import ExportRequest
from tests.export.reading import assets, mounted
from tests.server.belongings import gif


def test_the_preview_of_an_export_is_the_very_file_that_it_holds(client):
    client.put("/api/looks/mochi", json={"eyes": {"scale": 1.3}}).raise_for_status()
    order = {"size": "48x48", "fps": 3, "round": True, "only": ["idle", "yawn"]}
    assert client.post("/api/exports/gifs/contents", json=order).json() == ["idle", "scene_yawn"]
    made = client.post("/api/exports/gifs", json=order).json()
    archive = zipfile.ZipFile(io.BytesIO(client.get(made["download"]).content))

    def preview():
        options = {"options": json.dumps(order)}
        return client.get("/api/exports/gifs/previews/scene_yawn", params=options).content

    assert preview() == archive.read("scene_yawn.gif")
    client.put("/api/looks/mochi", json={})
    assert preview() != archive.read("scene_yawn.gif")
    for field, value in {"size": "9999x9", "fps": 99}.items():
        refused = client.post("/api/exports/gifs/contents", json={field: value})
        assert (refused.status_code, refused.json()["field"]) == (422, field)


def test_a_scenes_gif_goes_at_the_robots_speed(home, tmp_path):
    content = {"keys": [{"hold_ms": 400}, {"x": 8, "hold_ms": 400}]}
    asked = ExportRequest(mode="mochi", size="32x16", content=content)
    made = make_export(home, {"speed": 2}, "scene", asked, None, tmp_path)
    with Image.open(tmp_path / made.file) as animation:
        assert sum(frame.info["duration"] for frame in ImageSequence.Iterator(animation)) == 400


@pytest.mark.parametrize("backup", ["assets.bin", "hal-faces.bin"])
def test_a_xiaozhi_download_never_has_the_name_of_its_backup(home, tmp_path, backup):
    (tmp_path / backup).write_bytes(assets({"font.bin": b"font"}, {"version": 1}))
    asked = ExportRequest(mode="hal", size="32x32", fps=2, only=("happy",), zip=True)
    made = make_export(home, {}, "xiaozhi", asked, tmp_path / backup, tmp_path)
    with zipfile.ZipFile(tmp_path / made.file) as archive:
        file, readme = archive.namelist()
        assert file != backup
        assert mounted(archive.read(file))["font.bin"] == b"font"
        assert f"write-flash OFFSET {file}" in archive.read(readme).decode()


def test_a_board_download_has_the_chosen_alphabets_and_a_readme(home, tmp_path):
    def pack_bytes(**more):
        asked = ExportRequest(mode="hal", sounds=False, **more)
        made = make_export(home, {}, "board", asked, None, tmp_path)
        with zipfile.ZipFile(tmp_path / made.file) as archive:
            assert b"mpremote cp" in archive.read("README.txt")
            return archive.getinfo("mochidata/pack.bin").file_size

    assert pack_bytes(alphabets=()) < pack_bytes(alphabets=("greek",))


def test_only_a_themes_own_pictures_are_served(client, upload, home):
    pack = {"1.gif": gif("red"), "2.gif": gif("blue"), "3.gif": gif("lime")[:40]}
    client.post("/api/themes", json={"upload": upload(pack), "name": "otto"}).raise_for_status()
    (home / "private.gif").write_bytes(gif("lime"))
    (home / "themes/otto/link.gif").symlink_to(home / "private.gif")
    assert client.get("/api/themes/otto/pictures").json() == ["neutral.gif", "spare/2.gif"]
    assert client.get("/api/themes/otto/pictures/spare/2.gif").content == pack["2.gif"]
    for file in ("theme.json", "link.gif", "..%2F..%2Fprivate.gif"):
        assert client.get(f"/api/themes/otto/pictures/{file}").status_code == 422


def test_check_tries_a_scene_with_the_eyes_of_the_users_modes(command, write):
    write("scenes/far.json", {"keys": [{"hold_ms": 90}, {"x": 22}, {}]})
    assert "leave the screen" not in command("check").out
    write("modes/owl/mode.json", {"name": "owl", "eyes": {"scale": [1.6, 1]}})
    checked = command("check")
    assert (checked.code, "keys[1]: The eyes of owl would leave" in checked.out) == (0, True)


def test_the_manual_is_served_with_its_pictures_and_nothing_else(client):
    page = client.get("/manual/exports.md").text
    assert '<h2 id="adafruit_gfx-and-u8g2">' in page
    assert "<table>" in page
    assert client.get("/manual/images/face.gif").content[:3] == b"GIF"
    for name in ("generate.py", "..%2FREADME.md", "nothing"):
        assert client.get(f"/manual/{name}").status_code == 404
