"""Modes, themes, recordings and exports, in and out."""

import errno
import io
import shutil
import struct
import sys
import zipfile
from pathlib import Path

import pytest

from mochiface import MochifaceError
from mochiface.export.board import bytecode
from mochiface.packs import trash
from mochiface.packs.editing import ConflictError
from mochiface.packs.library import load_packs
from mochiface.server.studio import export_jobs
from tests.export.reading import assets, mounted
from tests.server.belongings import contents, gif, saved, wav, zipped

MOON = {"parts": [{"path": "M0 0", "pen": 9}]}
OWL = {
    "modes/owl/mode.json": {
        "name": "owl",
        "preset": "night",
        "theme": "wood",
        "sounds": "owl",
        "marks": [{"glyph": "tuft"}],
        "reactions": {"touched": {"expression": "smug", "sound": ["hoot", "barn/creak"]}},
    },
    "presets/night.json": {"favourites": ["swivel", "bounce"]},
    "scenes/swivel.json": {"keys": [{"x": 4}, {}], "marks": [{"glyph": "moon"}]},
    "expressions/smug.json": {"marks": [{"glyph": "star"}]},
    "expressions/doze.json": {"pose": {"lid": 0.5}},
    "glyphs/tuft.json": MOON,
    "glyphs/moon.json": MOON,
    "glyphs/star.json": MOON,
    "themes/wood/theme.json": {
        "images": {"neutral": "a.gif"},
        "states": {"idle": {"expression": "doze"}},
    },
    "themes/wood/a.gif": gif("brown"),
    "sounds/owl/hoot/001.wav": wav(300),
    "sounds/barn/creak/001.wav": wav(500),
}


def test_a_zip_brings_all_that_its_mode_needs_and_nothing_else(client, home, write, upload):
    for name, content in OWL.items():
        write(name, content)
    needed = {name: data for name, data in contents(home).items() if name in OWL}
    write("scenes/private.json", {"keys": [{}]})
    write("sounds/barn/door.wav", wav(700))
    archive = client.get("/api/modes/owl/zip").content
    assert set(zipfile.ZipFile(io.BytesIO(archive)).namelist()) == set(OWL)

    for folder in {name.partition("/")[0] for name in OWL}:
        shutil.rmtree(home / folder)
    answer = client.post("/api/modes", json={"upload": upload({"owl.zip": archive})})
    assert answer.json()["mode"] == "owl"
    assert needed.items() <= contents(home).items()
    assert client.put("/api/mode", json={"name": "owl"}).json()["theme"] == "wood"
    assert client.get("/api/state").json()["warnings"] == []


def test_an_import_replaces_nothing_without_asking(client, home, write, upload):
    write("modes/owl/mode.json", {"name": "owl", "persona": "Mine"})
    write("sounds/owl/hoot.wav", wav(900))
    before = contents(home)
    wish = {"upload": upload({"owl.zip": zipped(OWL | {"settings.toml": 'name = "Theirs"'})})}
    refusal = client.post("/api/modes", json=wish)
    assert (refusal.status_code, refusal.json()["clashes"]) == (409, ["mode owl", "sound owl/hoot"])
    assert contents(home) == before

    client.post("/api/modes", json=wish | {"replace": True}).raise_for_status()
    assert saved(home, "modes/owl/mode.json")["theme"] == "wood"
    assert contents(home)["settings.toml"] == before["settings.toml"]
    (item,) = client.get("/api/trash").json()
    client.post(f"/api/trash/{item['id']}/restore?replace=true").raise_for_status()
    assert before.items() <= contents(home).items()
    assert list(contents(home / "sounds/owl")) == ["hoot.wav"]


def declaring(size_bytes):
    """A small zip that says it unpacks to this size."""
    archive = bytearray(zipped({"modes/owl/mode.json": {"name": "owl"}}))
    struct.pack_into("<I", archive, archive.rindex(b"PK\x01\x02") + 24, size_bytes)
    return bytes(archive)


@pytest.mark.parametrize(
    ("archive", "cause"),
    [
        (zipped(OWL | {"../../outside.txt": "out"}), "leads outside it"),
        (declaring(200_000_001), "more than 200 MB"),
    ],
    ids=["escaping", "huge"],
)
def test_an_unsafe_zip_writes_nothing(client, upload, tmp_path, archive, cause):
    before = contents(tmp_path)
    answer = client.post("/api/modes", json={"upload": upload({"owl.zip": archive})})
    assert cause in answer.json()["detail"]
    assert contents(tmp_path) == before


def test_an_upload_stays_in_its_folder_and_may_pass_a_megabyte(client, upload):
    batch = upload({"long.wav": bytes(3_000_000)})
    for name in ("%2E%2E/out.txt", "a%5C..%5Cout.txt", "C:/out.txt"):
        assert client.put(f"/api/uploads/{batch}/{name}", content=b"x").status_code == 422


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"presets/night.json": "{"}, r"^owl.zip.presets.night.json: Not valid JSON"),
        ({"presets/night.json": {"favourites": ["gone"]}}, "Unknown scene 'gone'"),
        ({"themes/wood/theme.json": {"images": {"neutral": "../../x"}}}, "inside the theme's"),
        ({"modes/bat/mode.json": {"name": "bat"}}, "must hold one"),
        ({"presets/Late Night.json": {}, "presets/late_night.json": {}}, "name late_night too"),
        ({"sounds/owl/hoot/001.wav": "not audio"}, "001.wav"),
    ],
)
def test_a_zip_with_one_bad_part_installs_none(install, home, change, cause):
    with pytest.raises(MochifaceError, match=cause):
        install(OWL | change)
    assert list(home.iterdir()) == []


def test_what_is_built_in_is_not_hidden_without_asking(install):
    with pytest.raises(ConflictError, match=r"the mode cat\."):
        install({"modes/cat/mode.json": {"name": "cat"}, "sounds/cat/purr.wav": wav(300)})


def test_a_second_import_adds_nothing_unless_it_is_renamed(install, home):
    install({f"My download/{name}": content for name, content in OWL.items()})
    assert install(OWL).added == []
    assert install(OWL, name="barn_owl").added == ["mode barn_owl"]
    assert install({"bat/mode.json": {"name": "Bat"}}).added == ["mode bat"]
    assert {"owl", "barn_owl", "bat"} <= load_packs(home).library.modes.keys()


def test_a_failure_halfway_puts_everything_back(install, home, write, monkeypatch):
    write("modes/owl/mode.json", {"name": "owl", "persona": "Mine"})
    before, rename = contents(home), Path.rename

    def failing(source, target):
        if target == home / "sounds":
            raise OSError(errno.ENOSPC, "No space left on device")
        return rename(source, target)

    monkeypatch.setattr(Path, "rename", failing)
    with pytest.raises(OSError, match="No space"):
        install(OWL, replace=True)
    assert contents(home) == before
    assert trash.list_trash(home) == []


def test_a_theme_is_replaced_only_when_asked_and_only_by_a_good_one(client, home, write, upload):
    write("themes/wood/theme.json", {"eye_color": "#ffb347"})
    before, wish = contents(home), {"name": "wood", "upload": upload({"happy.gif": b"GIF89a"})}
    assert client.post("/api/themes", json=wish).status_code == 409
    problem = client.post("/api/themes", json=wish | {"replace": True}).json()["detail"]
    assert "happy.gif" in problem
    assert wish["upload"] not in problem
    assert contents(home) == before

    good = {"upload": upload({"pack.zip": zipped({"happy.gif": gif("red")})}), "replace": True}
    client.post("/api/themes", json=wish | good).raise_for_status()
    assert "images" in saved(home, "themes/wood/theme.json")
    (old,) = client.get("/api/trash").json()
    assert saved(home, f"trash/{old['id']}/themes/wood/theme.json") == {"eye_color": "#ffb347"}


def test_the_outline_of_a_recording_lines_up_with_its_cuts(client, upload):
    wish = {"upload": upload({"hoots.wav": wav(300, 400, 500, 600)})}
    found = client.post("/api/sounds/cuts", json=wish).json()
    bar_ms = found["duration_ms"] / len(found["peaks"])
    loud_ms = [(index + 0.5) * bar_ms for index, peak in enumerate(found["peaks"]) if peak > 0.5]
    within = [[ms for ms in loud_ms if c["start_ms"] <= ms <= c["end_ms"]] for c in found["cuts"]]
    assert [bool(each) for each in within] == [True] * 4
    assert sum(map(len, within)) == len(loud_ms)


def test_xiaozhi_keeps_what_the_uploaded_base_holds(client, upload):
    base = assets({"srmodels.bin": b"wake word"}, {"version": 1, "srmodels": "srmodels.bin"})
    order = {"size": "32x32", "fps": 2, "only": ["happy"]}
    assert "assets.bin first" in client.post("/api/exports/xiaozhi", json=order).text
    made = client.post("/api/exports/xiaozhi", json=order | {"upload": upload({"a.bin": base})})
    files = mounted(client.get(made.json()["download"]).content)
    assert (files["srmodels.bin"], files["happy.gif"][:6]) == (b"wake word", b"GIF89a")


@pytest.mark.parametrize(("kind", "file"), [("header", ".h"), ("lvgl", ".c"), ("board", ".mpy")])
def test_each_export_is_a_zip_of_its_files(home, tmp_path, kind, file):
    order = export_jobs.ExportRequest(mode="hal", fps=2, only=("idle",))
    made = export_jobs.make_export(home, {}, kind, order, None, tmp_path)
    assert any(name.endswith(file) for name in zipfile.ZipFile(tmp_path / made.file).namelist())
    assert made.report["mode"] == "hal"


def test_a_board_download_can_be_updated_by_the_command(home, tmp_path, command):
    order, folder = export_jobs.ExportRequest(mode="hal", sounds=False), tmp_path / "unpacked"
    made = export_jobs.make_export(home, {}, "board", order, None, tmp_path)
    assert "config.py" in made.report["notes"][-1]
    shutil.unpack_archive(tmp_path / made.file, folder)
    (folder / "config.py").write_text("TOUCH_PIN = 4")
    result = command("export", "board", "-o", folder, "--mode", "cat", "--no-sounds")
    assert (result.code, (folder / "config.py").read_text()) == (0, "TOUCH_PIN = 4")


def test_the_board_export_says_which_extra_it_lacks(home, tmp_path, monkeypatch):
    bytecode.compiled_modules.cache_clear()
    monkeypatch.setitem(sys.modules, "mpy_cross", None)
    with pytest.raises(MochifaceError, match=r"pip install .*board"):
        export_jobs.make_export(
            home, {}, "board", export_jobs.ExportRequest(mode="hal"), None, tmp_path
        )
