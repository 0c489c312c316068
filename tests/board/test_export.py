"""`mochiface export board`, and what it leaves alone."""

import ast
import json
import os
import subprocess
import sys
import zipfile
from dataclasses import replace
from pathlib import Path

import pytest
from hatchling.builders.wheel import WheelBuilder
from PIL import Image

from mochiface import MochifaceError
from mochiface.export.board import bytecode, write_bundle
from mochiface.export.board.linking import joined, link
from mochiface.export.board.trimming import trimmed
from tests.board.rig import START, assert_same, on_cpython


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def test_a_later_export_changes_only_its_own_files(command, bundle, tmp_path):
    folder = tmp_path / "out"
    write_bundle(bundle, folder)
    purr = next(folder.glob("mochidata/cat.purr.*")).relative_to(folder).as_posix()
    mine = dict.fromkeys(("config.py", "main.py", "lib/mine.py", "mochidata/x.pcm", purr), b"mine")
    for path, data in mine.items():
        (folder / path).write_bytes(data)

    done = command("export", "board", "-o", folder, "--mode", "mochi")
    after = contents(folder)
    assert (done.code, "main.py has your changes" in done.err) == (0, True)
    assert after.items() >= mine.items()
    assert [path for path in after if "/cat." in path] == [purr]
    assert "mochidata/mochi.chirp.1.pcm" in after


@pytest.mark.parametrize("path", ["main.py", "mochidata/pack.bin"])
def test_a_file_in_the_way_stops_it_before_anything_is_written(bundle, tmp_path, path):
    folder = tmp_path / "out"
    (folder / path).parent.mkdir(parents=True)
    (folder / path).write_bytes(b"mine")
    with pytest.raises(MochifaceError, match="not from an export"):
        write_bundle(bundle, folder)
    assert contents(folder) == {path: b"mine"}


def test_an_edited_manifest_cannot_claim_other_files(bundle, tmp_path):
    folder = tmp_path / "out"
    write_bundle(replace(bundle, files={**bundle.files, "notes.txt": b"mine"}), folder)
    manifest = folder / "mochidata" / "manifest.json"
    listed = json.loads(manifest.read_text())
    manifest.write_text(json.dumps(listed | {"mochidata/../../kept": listed["notes.txt"]}))
    (tmp_path / "kept").write_bytes(b"mine")
    write_bundle(bundle, folder)
    assert (tmp_path / "kept").exists()
    assert (folder / "notes.txt").exists()


def test_an_image_theme_gives_way_to_the_drawn_face(rig, command, packs, write, tmp_path):
    (pictures := tmp_path / "pictures").mkdir()
    Image.new("RGB", (64, 64), "white").save(pictures / "neutral.png")
    assert command("theme", "import", pictures, "photo").code == 0
    write("settings.toml", 'theme = "photo"\n')
    done = command("export", "board", "-o", rig.folder, "--mode", "cat", "--no-sounds")

    assert "cannot show the image theme photo" in done.err
    assert not list(rig.folder.rglob("*.pcm"))
    assert_same(rig.run([START], 5000), on_cpython(packs, "cat", [], 5000))


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["--mode", "catt"], "'cat'"),
        (["--install"], "--port"),
        (["--port", "x"], "--install"),
        (["--alphabet", "greak"], "'greek'"),
    ],
)
def test_a_mistake_gets_one_message_and_writes_nothing(command, tmp_path, arguments, words):
    done = command("export", "board", "-o", tmp_path / "out", *arguments)
    assert (done.code, words in done.err, done.err.count("\n")) == (1, True, 1)
    assert not (tmp_path / "out").exists()


def test_without_the_extra_it_says_how_to_get_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "mpy_cross", None)
    with pytest.raises(MochifaceError, match=r'-m pip install "mochiface\[board\]"'):
        bytecode.compiled_modules.__wrapped__()


def test_the_wheel_carries_the_boards_program(tmp_path):
    root = Path(__file__).parents[2]
    (wheel,) = WheelBuilder(str(root)).build(directory=str(tmp_path), versions=["standard"])
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(tmp_path / "site")
    export = [sys.executable, "-m", "mochiface", "export", "board", "-o", "out", "--no-sounds"]
    # An edit that only the installed copy has shows which one was used.
    (tmp_path / "site/mochiface/export/board/firmware/main.py").write_text("# installed")
    environment = os.environ | {"PYTHONPATH": str(tmp_path / "site")}
    subprocess.run(export, cwd=tmp_path, env=environment, check=True)
    assert (tmp_path / "out" / "main.py").read_text() == "# installed"


def test_a_part_that_a_function_imports_is_not_loaded_before_it_runs():
    sources = {"p.a": "def run():\n  from .b import Big\n  return Big", "p.b": "class Big: pass"}
    parts = joined(link(sources, ["p.a", "p.b"]), lambda module: module[2:])
    assert [type(each) for each in ast.parse(parts["a"]).body] == [ast.FunctionDef]


def test_a_board_draws_the_letters_that_were_chosen_and_a_sign_for_others(rig, command, packs):
    chosen = ["--alphabet", "japanese", "--letters", "ß", "--no-sounds"]
    assert command("export", "board", "-o", rig.folder, "--mode", "cat", *chosen).code == 0
    run = rig.run([START, (0, "show", {"text": "会議は3時 ß ж"})], 2000)
    expected = [(0, "show", {"text": "会議は3時 ß \ufffd"})]
    assert_same(run, on_cpython(packs, "cat", expected, 2000))


def test_linking_keeps_apart_the_names_that_modules_share():
    sources = {
        "p.__init__": "",
        "p.a": "A, B = range(2)\nC = -2\ndef size(): return C ** 2\ndef unused(): pass",
        "p.b": "from . import a\nfrom .a import B as D\nC = 10\ndef max(): return C\n"
        "class Box:\n  max: int = 5\n  def area(self, size): return size * a.size() + max() + D",
        "p.c": "from .b import Box\ndef run(): return max(Box().area(size=100), Box.max)",
    }
    (source,) = joined(trimmed(link(sources, ["p.c"]), ["run"]), lambda module: "all").values()
    exec(source, names := {})
    assert names["run"]() == 411
    left = {node.id for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Name)}
    assert not {"unused", "A", "B", "C", "D"} & (left | set(names))
