import errno
import json
import os
import zipfile

import pytest
from PIL import Image

from tests.export.reading import assets, gif_structure, mounted

BASE = assets({"srmodels.bin": b"wake word"}, {"version": 1, "srmodels": "srmodels.bin"})
QUICK = ("--only", "happy,idle", "--size", "64x48", "--fps", "2")


@pytest.fixture
def out(tmp_path, monkeypatch):
    """An empty working folder, but for the owner's base.bin."""
    folder = tmp_path / "out"
    folder.mkdir()
    (folder / "base.bin").write_bytes(BASE)
    monkeypatch.chdir(folder)
    return folder


def tree(folder):
    paths = folder.rglob("*")
    return {p.relative_to(folder).as_posix(): p.is_file() and p.read_bytes() for p in paths}


@pytest.mark.parametrize(
    ("arguments", "names"),
    [
        ("gifs -o a/b", ["a/b/happy.gif", "a/b/idle.gif", "a/b/README.txt"]),
        ("gifs -o faces.zip", ["faces.zip"]),
        ("xiaozhi --base base.bin -o new.bin", ["new.bin"]),
        ("xiaozhi --base base.bin -o new", ["new/assets.bin", "new/README.txt"]),
        (
            "header -o cat.h",
            ["cat.h", "examples/cat_adafruit_gfx.ino", "examples/cat_u8g2.ino", "README.txt"],
        ),
        ("lvgl -o ui/cat.c", ["ui/cat.h", "ui/cat.c", "ui/README.txt"]),
        (
            "lvgl -o ui --color --gif",
            ["ui/mochiface_faces.h", "ui/mochiface_faces.c", "ui/README.txt"],
        ),
    ],
)
def test_an_export_writes_its_files_and_a_later_one_replaces_them(command, out, arguments, names):
    first = command("export", *arguments.split(), *QUICK, "--json")
    before = tree(out)
    assert json.loads(first.out)["files"] == names
    assert {name for name, data in before.items() if data} == {"base.bin", *names}
    again = command("export", *arguments.split(), *QUICK, "--mode", "cat")
    assert "cat at 64x48 takes" in again.out
    assert tree(out).keys() == before.keys()
    assert tree(out)[names[0]] != before[names[0]]


def test_the_next_steps_are_printed_and_written_but_never_over_a_users_readme(command, out):
    said = command("export", "header", "-o", "cat.h", *QUICK).out
    assert "Copy cat.h into" in said
    assert "Copy cat.h into" in (out / "README.txt").read_text()
    (out / "README.txt").write_text("Mine")
    assert command("export", "lvgl", "-o", "cat.c", *QUICK, "--replace").code == 0
    assert (out / "README.txt").read_text() == "Mine"
    said = command("export", "xiaozhi", "--base", "base.bin", "-o", "my faces.bin", *QUICK).out
    assert "write-flash OFFSET 'my faces.bin'" in said


def test_gifs_are_in_colour_and_reported_against_the_partitions(command, out):
    result = command("export", "gifs", "-o", "faces", "--only", "sad", "--eye-color", "#f80")
    picture = Image.open(out / "faces/sad.gif").convert("RGB")
    usual = [color for _, color in sorted(picture.getcolors())[-4:]]
    assert (picture.size, (255, 136, 0) in usual) == ((240, 240), True)
    assert all(red >= blue for red, _, blue in usual)
    assert f"({(out / 'faces/sad.gif').stat().st_size:,} bytes)" in result.out
    assert "of the 2 MB assets partition (8 MB flash)" in result.out


def test_a_zip_holds_what_the_folder_does(command, out):
    for place in ("faces", "faces.zip"):
        command("export", "header", "-o", place, *QUICK)
    with zipfile.ZipFile(out / "faces.zip") as archive:
        zipped = {name: archive.read(name) for name in archive.namelist()}
    assert zipped | {"examples": False} == tree(out / "faces")


def test_a_wide_gif_is_written_with_a_warning(command, out):
    result = command("export", "gifs", "-o", ".", "--only", "error", "--size", "800x480")
    assert (result.code, Image.open(out / "error.gif").width) == (0, 800)
    assert "wider than 480 px" in result.err


def test_someone_elses_file_stops_the_export_until_replace_is_given(command, out):
    (out / "idle.gif").write_bytes(b"GIF89a, drawn by hand")
    before = tree(out)
    result = command("export", "gifs", "-o", ".", *QUICK)
    assert (result.code, tree(out)) == (1, before)
    assert "idle.gif exists" in result.err
    assert command("export", "gifs", "-o", ".", *QUICK, "--replace").code == 0
    assert (Image.open(out / "idle.gif").size, tree(out)["base.bin"]) == ((64, 48), BASE)


@pytest.mark.parametrize("link", [os.link, os.symlink])
def test_the_base_is_never_overwritten(command, out, link):
    link("base.bin", "assets.bin")
    for target in ("base.bin", "assets.bin", "."):
        result = command("export", "xiaozhi", "--base", "base.bin", "-o", target, "--replace")
        assert "is the base" in result.err
    assert tree(out) == {"base.bin": BASE, "assets.bin": BASE}


def test_a_backup_of_a_board_that_wears_our_faces_is_not_taken_for_an_export(command, out):
    command("export", "xiaozhi", "--base", "base.bin", "-o", "new.bin", *QUICK)
    assert mounted((out / "new.bin").read_bytes())["srmodels.bin"] == b"wake word"
    (out / "backup.bin").write_bytes((out / "new.bin").read_bytes().ljust(2**20, b"\xff"))
    result = command("export", "xiaozhi", "--base", "base.bin", "-o", "backup.bin", *QUICK)
    assert "not from an earlier export" in result.err


@pytest.mark.parametrize("place", ["old", "new/deep"])
def test_a_full_disk_leaves_everything_as_it_was(command, out, monkeypatch, place):
    command("export", "gifs", "-o", "old", *QUICK)
    before, room = tree(out), [None, None]

    def sync(_):
        if not room:
            raise OSError(errno.ENOSPC, "No space left on device")
        room.pop()

    monkeypatch.setattr(os, "fsync", sync)
    result = command("export", "gifs", "-o", place, *QUICK, "--mode", "cat")
    assert (result.code, tree(out)) == (1, before)
    assert "idle.gif: No space left" in result.err


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("gifs -o x --mode kat", "Did you mean 'cat'"),
        ("gifs -o x --only hapy", "Did you mean 'happy'"),
        ("gifs -o x --only ,", "Give --only some names"),
        ("gifs -o x --size 8x8", "Cannot draw"),
        ("gifs -o x --size 4096x4096", "frames is too many"),
        ("gifs -o x --eye-color teal", "--eye-color must be a colour"),
        ("gifs -o x --fps 0", "--fps must be"),
        ("gifs -o x --fps nan", "--fps must be"),
        ("gifs -o x --max-colors 257", "--max-colors must be"),
        ("gifs -o x --fit 2", "as in 2MB"),
        ("gifs -o x --fit 0x800", "do not fit in 2 KB"),
        ("gifs -o x --fit 1.5k", "do not fit in 2 KB"),
        ("gifs -o x.gif", "Name a folder"),
        ("gifs -o base.bin --only error", "base.bin is a file"),
        ("xiaozhi -o x.bin --base gone.bin", "gone.bin: No such file"),
        ("xiaozhi -o x.bin --base .", "Is a directory"),
        (f"xiaozhi -o x.bin --base {os.devnull}", "This file is empty"),
        ("header -o x.c", "Name a .h file"),
        ('header -o a"b.h', "cannot name a C file"),
        ("lvgl -o lvgl.c", "lvgl.h would hide a library's"),
        ("lvgl -o string.c", "string.h would hide a library's"),
        ("header -o Wire.h", "Wire.h would hide a library's"),
        ("lvgl -o x --gif --size 481x100", "wider than 480 px"),
    ],
)
def test_a_mistake_is_explained_and_writes_nothing(command, out, arguments, message):
    result = command("export", *arguments.split())
    assert (result.code, tree(out)) == (1, {"base.bin": BASE})
    assert message in result.err


def test_render_writes_gifs_that_a_board_can_play_too(command, out):
    command("render", "loving", "--color", "-o", "face.gif")
    patches = gif_structure((out / "face.gif").read_bytes()).patches
    assert {(patch.flags, patch.transparent) for patch in patches} == {(0, 0)}


def test_an_edited_sketch_is_kept_and_the_header_is_brought_up_to_date(command, out):
    command("export", "header", "-o", "faces.h", *QUICK)
    sketch = out / "examples/faces_u8g2.ino"
    sketch.write_text(mine := sketch.read_text().replace("void loop", "// Mine\nvoid loop"))
    for more in (["--mode", "cat"], ["--mode", "hal", "--replace"]):
        result = command("export", "header", "-o", "faces.h", *QUICK, *more)
        assert (result.code, sketch.read_text()) == (0, mine)
        assert "faces_u8g2.ino has your changes" in result.err
        assert f'"{more[1]}"' in (out / "faces.h").read_text()


@pytest.mark.parametrize(
    ("arguments", "name"),
    [
        (("export", "header", *QUICK, "-o"), "a.h"),
        (("export", "lvgl", *QUICK, "-o"), "a.c"),
        (("export", "gifs", *QUICK, "-o"), "a.zip"),
        (("export", "xiaozhi", "--base", "base.bin", *QUICK, "-o"), "a.bin"),
        (("render", "happy", "-o"), "a.png"),
        (("render", "happy", "-o"), "a.webp"),
        (("replay", os.devnull, "--until-ms", "200", "--gif"), "a.gif"),
    ],
    ids=lambda value: value if isinstance(value, str) else value[0],
)
def test_only_an_unchanged_export_is_replaced_unasked(command, out, arguments, name):
    def run(*more):
        return command(*arguments, name, *more)

    assert [run().code, run("--mode", "cat").code] == [0, 0]
    exported = (out / name).read_bytes()
    for mine in (exported + b" ", b"A holiday photo"):
        (out / name).write_bytes(mine)
        before, result = tree(out), run()
        assert (result.code, tree(out)) == (1, before)
        assert "--replace" in result.err
    assert run("--mode", "cat", "--replace").code == 0
    assert (out / name).read_bytes() == exported


def test_an_export_needs_no_home_folder_that_can_be_written(command, out, monkeypatch):
    monkeypatch.setattr(os, "access", lambda *_: False)
    assert command("export", "lvgl", "-o", "ui", *QUICK).code == 0
    assert sorted(tree(out / "ui")) == ["README.txt", "mochiface_faces.c", "mochiface_faces.h"]


def test_names_in_any_script_fit_an_archives_short_labels(command, out, write):
    names = ["微笑" * 20 + "大", "微笑" * 20 + "小"]
    for name, smile in zip(names, (1, -1), strict=True):
        write(f"expressions/{name}.json", {"pose": {"mouth_width": 20, "smile": smile}})
    command(
        "export",
        "xiaozhi",
        "--base",
        "base.bin",
        "-o",
        "a.bin",
        *QUICK,
        "--only",
        *names[:1],
        "--only",
        names[1],
    )
    files = mounted((out / "a.bin").read_bytes())
    faces = {
        face["name"]: face["file"] for face in json.loads(files["index.json"])["emoji_collection"]
    }
    assert len({files[faces[name]] for name in names}) == 2
