import struct
import subprocess

import numpy as np
import pytest
from PIL import Image

from mochiface.export.cast import Cast, Options
from mochiface.export.header import export_header
from mochiface.export.lvgl import export_lvgl
from mochiface.export.portraits import Studio
from mochiface.packs.library import load_packs
from tests.export.reading import at, starts_ms

C, CPP = ("gcc", "-std=c99", "-pedantic"), ("g++", "-std=c++11", "-pedantic", "-xc++")

# For each face and time on standard input, the bitmap; then the sizes of the tables and them all.
DUMP = r"""
#include <stdio.h>
#include "mochiface_faces.h"
int main(void) {
  char name[99];
  unsigned long ms;
  while (scanf("%98s %lu", name, &ms) == 2)
    fwrite(mochiface_bitmap_at(mochiface_find(name), ms), MOCHIFACE_BITMAP_BYTES, 1, stdout);
  fwrite(mochiface_bitmaps, sizeof mochiface_bitmaps, 1, stdout);
  fprintf(stderr, "%zu", sizeof mochiface_bitmaps + sizeof mochiface_steps
                         + sizeof mochiface_animations);
}
"""


def check_every_frame(studio, options, build, compiler, order="big"):
    made, cast = export_header(studio, options), Cast(studio, options, ["states"])
    define = ["-DMOCHIFACE_LSB_FIRST"] * (order == "little")
    dump = build(made.files | {"dump.c": DUMP}, *compiler, *define, "dump.c")
    asked, expected = [], []
    for name in cast.portraits:
        loop = cast.frames(name)
        for (frame, hold_ms), start_ms in zip(loop * 2, starts_ms(loop, 2), strict=True):
            rows = np.packbits(np.asarray(cast.painter.image(frame)), axis=1, bitorder=order)
            asked += [f"{name} {start_ms}", f"{name} {start_ms + hold_ms - 1}"]
            expected += [rows.tobytes()] * 2
    done = subprocess.run(dump, input="\n".join(asked).encode(), capture_output=True, check=True)
    assert done.stdout == b"".join(expected) + b"".join(dict.fromkeys(expected))
    assert int(done.stderr) == made.report.size_bytes


@pytest.mark.parametrize(
    ("size", "compiler", "order"),
    [
        ((128, 64), C, "big"),
        ((128, 32), CPP, "little"),
        ((84, 48), CPP, "big"),
        ((61, 35), C, "little"),
    ],
)
def test_each_frame_shows_for_its_time_and_is_stored_once(studio, build, size, compiler, order):
    check_every_frame(studio, Options(size=size), build, compiler, order)


def test_a_hold_too_long_for_a_step_keeps_its_length(home, write, build):
    write("scenes/slow.json", {"name": "slow", "keys": [{"hold_ms": 70_100}, {"height": 9}]})
    check_every_frame(Studio(load_packs(home), "mochi"), Options(only=["slow"], fps=1), build, C)


def test_an_image_theme_keeps_its_timing(film_studio, build):
    check_every_frame(film_studio([30, 500, 70]), Options(only=["idle"]), build, C)


@pytest.mark.parametrize("library", ["adafruit_gfx", "u8g2"])
def test_the_sketch_plays_each_face_in_turn(studio, build, library):
    options = Options(size=(100, 60), only=["winking", "talking"])
    files, cast = export_header(studio, options, "faces").files, Cast(studio, options, ())
    sketch = build(
        files, "g++", "-std=c++17", "-DARDUINO", "-xc++", f"examples/faces_{library}.ino"
    )
    printed = subprocess.run([sketch, "16000"], capture_output=True, check=True).stdout
    shown = dict(struct.iter_unpack("I8192s", printed))
    loops, screen = [cast.frames(name) for name in cast.portraits], None
    for time_ms in range(0, 16_000, 40):
        screen = shown.get(time_ms, screen)
        expected = Image.new("L", (128, 64))
        expected.paste(cast.painter.image(at(loops[time_ms // 8000], time_ms)))
        assert screen == expected.tobytes(), time_ms


@pytest.mark.parametrize("library", ["adafruit_gfx", "u8g2"])
@pytest.mark.parametrize("height", [32, 64])
def test_the_sketch_sets_up_a_panel_as_high_as_the_faces(studio, build, library, height):
    files = export_header(studio, Options(size=(128, height), only=["idle"]), "faces").files
    sketch = build(files, "g++", "-DARDUINO", "-xc++", f"examples/faces_{library}.ino")
    assert int(subprocess.run([sketch, "0"], capture_output=True, check=True).stderr) == height


@pytest.mark.parametrize(("size", "is_cut"), [((128, 64), 0), ((129, 64), 1), ((64, 128), 1)])
def test_faces_too_large_for_the_sketches_come_with_a_note(studio, size, is_cut):
    [note] = export_header(studio, Options(size=size, only=["idle"])).report.notes
    assert note.count("128x64 at most") == is_cut


@pytest.mark.parametrize("export", [export_header, export_lvgl])
def test_names_and_descriptions_stay_text(home, write, build, export):
    description = 'A "cat" */ #error no ??/\n\\ $width %s 猫1 \\'
    write("modes/9-lives/mode.json", {"name": "9-lives", "description": description})
    for name in ("a-b", "a_b"):
        write(f"scenes/{name}.json", {"name": name, "keys": [{"width": 9}, {"height": 9}]})
    files = export(Studio(load_packs(home), "9-lives"), Options(only=["a-b", "a_b", "sad"])).files
    files["main.c"] = """
        #include <stdio.h>
        #include "mochiface_faces.h"
        int main(void) {
          printf("%s|%s|%d%d%d", MOCHIFACE_MODE, MOCHIFACE_DESCRIPTION, MOCHIFACE_FACE_SCENE_A_B,
                 MOCHIFACE_FACE_SCENE_A_B_, MOCHIFACE_STATE_SAD);
        }
    """
    printed = subprocess.run(build(files, *C, "main.c"), capture_output=True, check=True).stdout
    assert printed.decode() == f"9-lives|{description}|012"


def test_names_in_any_script_are_distinct_identifiers(home, write, build):
    names = ["微笑", "哭泣", "glück"]
    for name in names:
        write(f"expressions/{name}.json", {})
    studio, options = Studio(load_packs(home), "mochi"), Options(size=(16, 16), fps=1, only=names)
    header = export_header(studio, options).files["mochiface_faces.h"].decode("ascii")
    for constant in ("U5FAEU7B11", "U54EDU6CE3", "GLU00FCCK"):
        assert f"MOCHIFACE_FACE_{constant}," in header
    check_every_frame(studio, options, build, C)
