"""`export mode` and `import`."""

import json
import shutil
import zipfile

import pytest

from mochiface.packs.library import load_packs
from mochiface.packs.trash import list_trash
from tests.server.belongings import contents, gif, saved, wav, zipped

MODE = "modes/owl/mode.json"


@pytest.fixture(autouse=True)
def out(tmp_path, monkeypatch):
    (folder := tmp_path / "out").mkdir()
    monkeypatch.chdir(folder)
    return folder


@pytest.mark.parametrize("source", ["owl.zip", "unpacked"])
def test_a_mode_goes_from_one_home_to_another(command, write, home, monkeypatch, out, source):
    write(MODE, {"name": "owl", "sounds": "owl"})
    write("sounds/owl/hoot/001.wav", wav(300))
    mine = contents(home)
    assert command("export", "mode", "owl", "-o", "owl.zip").out == "Wrote owl.zip\n"
    shutil.unpack_archive("owl.zip", "unpacked")
    monkeypatch.setenv("MOCHIFACE_HOME", str(out / "new/home"))
    assert "mochiface mode owl" in command("import", source).out
    assert contents(out / "new/home") == mine == contents(out / "unpacked")
    assert "already have all of owl" in command("import", source).out


def test_a_name_that_is_taken_needs_a_choice(command, write, home, out):
    write(MODE, {"name": "owl", "persona": "Mine"})
    (out / "owl.zip").write_bytes(zipped({MODE: {"name": "owl", "persona": "Theirs"}}))
    refusal = command("import", "owl.zip")
    assert (refusal.code, saved(home, MODE)["persona"]) == (1, "Mine")
    assert "replace the mode owl. Add --replace" in refusal.err
    assert command("import", "owl.zip", "--name", "сова").code == 0
    assert command("import", "owl.zip", "--replace").code == 0
    modes = load_packs(home).library.modes
    assert (modes["owl"].persona, modes["сова"].persona) == ("Theirs", "Theirs")
    assert [item.paths for item in list_trash(home)] == [["modes/owl"]]


def test_one_modes_zip_is_not_replaced_by_another_export(command, write, out):
    write(MODE, {"name": "owl"})
    command("export", "mode", "owl")
    write(MODE, {"name": "owl", "persona": "Newer"})
    assert command("export", "mode", "owl").code == 0
    assert "--replace" in command("export", "mode", "cat", "-o", "owl.zip").err
    assert json.loads(zipfile.ZipFile("owl.zip").read(MODE))["persona"] == "Newer"


@pytest.mark.parametrize(
    "voice", ["/etc/a.onnx", "~/a.onnx", "../a", "a.onnx", "C:\\a", "\\\\host\\a", "token", "."]
)
def test_a_shared_voice_names_no_file(command, write, home, out, voice):
    write("token", "secret")
    (out / "in.zip").write_bytes(zipped({MODE: {"name": "owl", "voice": voice}}))
    assert "is left out" in command("import", "in.zip").err
    assert saved(home, MODE) == {"name": "owl"}

    write(MODE, {"name": "owl", "voice": voice})
    assert "is left out" in command("export", "mode", "owl").err
    assert json.loads(zipfile.ZipFile("owl.zip").read(MODE)) == {"name": "owl"}
    assert load_packs(home).library.modes["owl"].voice == voice


@pytest.mark.parametrize("voice", ["en_GB-alan-low", "pt_PT-tugão-medium", "af_bella"])
def test_a_shared_voice_may_be_a_name(command, home, out, voice):
    (out / "in.zip").write_bytes(zipped({MODE: {"name": "owl", "voice": voice}}))
    assert command("import", "in.zip").err == ""
    assert saved(home, MODE)["voice"] == voice


@pytest.mark.parametrize("image", ["/a.gif", "../wood/a.gif", "..\\a.gif", "C:a.gif"])
def test_a_shared_image_lies_in_its_themes_folder(command, home, out, image):
    theme = {"themes/wood/theme.json": {"images": {"neutral": image}}}
    files = theme | {MODE: {"name": "owl"}, "themes/wood/a.gif": gif("red")}
    (out / "in.zip").write_bytes(zipped(files))
    assert "inside the theme's folder" in command("import", "in.zip").err
    assert contents(home) == {}


def test_a_link_in_a_folder_is_not_followed(command, home, out):
    (out / "private.wav").write_bytes(wav(300))
    (out / "owl/sounds/owl").mkdir(parents=True)
    (out / "owl/mode.json").write_text('{"name": "owl"}')
    (out / "owl/sounds/owl/hoot.wav").symlink_to(out / "private.wav")
    (out / "owl/sounds/owl/flap.wav").write_bytes(wav(400))
    assert command("import", "owl").code == 0
    assert sorted(contents(home)) == [MODE, "sounds/owl/flap/flap.wav"]


def test_an_import_says_what_it_could_not_use(command, out):
    (out / "in.zip").write_bytes(zipped({MODE: {"name": "owl"}, "scenes/a.json.txt": "{}"}))
    assert "in.zip/scenes/a.json.txt is never loaded" in command("import", "in.zip").err


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("export mode kat", "Did you mean 'cat'"),
        ("export mode cat -o cat.gif", "Name a .zip"),
        ("import gone.zip", "There is no folder or zip"),
        ("import .", "must hold one"),
    ],
)
def test_a_mistake_is_explained(command, home, out, arguments, message):
    result = command(*arguments.split())
    assert (result.code, contents(out), contents(home)) == (1, {}, {})
    assert message in result.err
