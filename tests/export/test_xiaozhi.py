import json
import random
import struct

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mochiface.core.model.errors import MochifaceError
from mochiface.export.cast import EMOTIONS, Options
from mochiface.export.gif_pack import export_gifs
from mochiface.export.portraits import Studio
from mochiface.export.xiaozhi import export_xiaozhi, read_base
from mochiface.packs.library import load_packs
from tests.export.reading import assets, mounted, sealed

SMALL = Options(size=(64, 64), color=True, fps=3)
OWNERS = {
    "srmodels.bin": random.Random(0).randbytes(30_001),
    "font_puhui_common_20_4.bin": b"ZZ\xff\0" * 999,
    "字体.bin": b"",
    "wave.gif": b"the owner's own face",
}
INDEX = {
    "version": 1,
    "srmodels": "srmodels.bin",
    "text_font": "font_puhui_common_20_4.bin",
    "emoji_collection": [
        {"name": "happy", "file": "smile.png", "note": "kept"},
        {"name": "wave", "file": "wave.gif"},
        {"name": "sad", "file": "sad.gif"},
    ],
    "skin": {"dark": {"text_color": "#FFFFFF"}},
    "multinet_model": {"threshold": 0.2, "commands": [{"text": "你好小智"}]},
}
BASE = assets(OWNERS | {"smile.png": b"old", "sad.gif": b"older"}, INDEX)


def rebuilt(studio, base, options=SMALL, fit_bytes=None):
    return export_xiaozhi(studio, options, read_base(base), fit_bytes).files["assets.bin"]


def faces(files):
    index = json.loads(files["index.json"])
    return {face["name"]: files[face["file"]] for face in index["emoji_collection"]}


def test_the_faces_change_and_everything_else_stays(studio):
    archive = rebuilt(studio, BASE)
    files = mounted(archive)
    gifs = {name[:-4]: data for name, data in export_gifs(studio, SMALL).files.items()}
    assert faces(files) == gifs | {"wave": OWNERS["wave.gif"]}
    assert set(EMOTIONS) < set(gifs)
    assert {name: files[name] for name in OWNERS} == OWNERS
    assert archive[12 : 12 + 44 * len(OWNERS)] == BASE[12 : 12 + 44 * len(OWNERS)]
    assert not {"smile.png", "idle.gif"} & set(files)

    index = json.loads(files["index.json"])
    assert index | {"emoji_collection": None} == INDEX | {"emoji_collection": None}
    assert {"name": "happy", "file": "happy.gif", "note": "kept"} in index["emoji_collection"]


def test_exporting_over_an_export_adds_nothing(studio):
    once = rebuilt(studio, BASE)
    assert rebuilt(studio, once) == once


def test_faces_that_were_not_chosen_stay_the_owners(studio):
    found = faces(mounted(rebuilt(studio, BASE, Options(only=["happy"]))))
    assert (found["sad"], found["happy"][:6], len(found)) == (b"older", b"GIF89a", 3)


def test_a_file_that_serves_something_else_is_neither_dropped_nor_replaced(studio):
    index = INDEX | {"skin": {"dark": {"background_image": "sad.gif"}}}
    base = assets(OWNERS | {"sad.gif": b"a background", "angry.gif": b"unlisted"}, index)
    files = mounted(rebuilt(studio, base))
    assert (files["sad.gif"], files["angry.gif"]) == (b"a background", b"unlisted")
    assert faces(files)["sad"][:3] == faces(files)["angry"][:3] == b"GIF"


def test_long_names_get_distinct_files_that_the_table_can_hold(home, write):
    names = ["a" * 40 + "1", "a" * 40 + "2"]
    for width, name in enumerate(names, 20):
        write(f"scenes/{name}.json", {"name": name, "keys": [{"width": width}, {"height": 9}]})
    files = mounted(rebuilt(Studio(load_packs(home), "mochi"), BASE, Options(only=names)))
    assert max(map(len, files)) == 31
    assert len({faces(files)[f"scene_{name}"] for name in names}) == 2


@pytest.mark.parametrize("tail", [b"", b"left from a larger archive"])
def test_a_partition_dump_gives_the_same_archive(studio, tail):
    assert rebuilt(studio, (BASE + tail).ljust(2**21, b"\xff")) == rebuilt(studio, BASE)


def test_the_archive_is_made_to_fit_the_partition_it_was_dumped_from(studio):
    base = assets({"font.bin": bytes(2**20 - 40_000)}, {"version": 1})
    options = Options(size=(160, 160), color=True, only=["crying", "loving"])
    assert len(rebuilt(studio, base, options)) > 2**20
    made = export_xiaozhi(studio, options, read_base(base.ljust(2**20, b"\xff")))
    assert len(made.files["assets.bin"]) == made.report.size_bytes <= 2**20
    assert "To fit" in made.report.notes[0]
    assert "OLED" in made.report.warnings[0]
    roomy = export_xiaozhi(studio, options, read_base(base.ljust(2**20, b"\xff")), 2**21)
    assert "larger than the 1 MB partition" in roomy.report.warnings[1]
    with pytest.raises(MochifaceError, match="no room for faces"):
        rebuilt(studio, base, options, 500_000)


def _with_first_row(size, offset):
    return sealed(7, BASE[12:44] + struct.pack("<II", size, offset) + BASE[52:])


REFUSALS = {
    "is empty": b"",
    "erased flash": b"\xff" * 4096,
    "whole flash": b"\xff" * 0x8000 + b"\xaa\x50" + bytes(99),
    "firmware": b"\xe9\x06\x02\x4f" + bytes(99),
    "not a xiaozhi": b"GIF89a" + bytes(99),
    "over 32 MB": BASE.ljust(2**25 + 1, b"\xff"),
    "cut short": BASE[:-1],
    "checksum": BASE[:-1] + b"?",
    "'srmodels.bin' runs past": _with_first_row(2**31, 0),
    "'srmodels.bin' is not where": _with_first_row(10, 1),
    "no index.json": assets(OWNERS),
    "index.json: Not valid JSON": assets({"index.json": b"{version: 1}"}),
    "index.json: Expected a JSON object": assets({}, []),
    "version 2": assets({}, {"version": 2}),
    "must be a list": assets({}, {"emoji_collection": "happy"}),
    "emote display": assets({}, {"emoji_collection": [{"name": "a", "file": "b", "eaf": {}}]}),
}


@pytest.mark.parametrize("cause", REFUSALS)
def test_a_wrong_base_is_refused_with_its_cause(cause):
    with pytest.raises(MochifaceError, match=cause):
        read_base(REFUSALS[cause])


@given(st.integers(0, 12 + 44 * 7 - 1), st.integers(1, 255))
def test_any_damaged_byte_in_the_head_or_table_is_refused(place, change):
    damaged = bytearray(BASE)
    damaged[place] ^= change
    with pytest.raises(MochifaceError):
        read_base(bytes(damaged))
