import io
import json
import zipfile

import pytest

from mochiface.packs.library import load_packs
from mochiface.packs.mode_export import write_mode_zip
from mochiface.packs.mode_import import import_mode
from mochiface.runtime.validate import check_path

BOW = {"keys": [{"hold_ms": 200}, {"tilt": 0.8, "pan": -0.4, "hold_ms": 400, "ease": "in"}]}


def test_keys_ease_to_the_next_and_the_last_to_rest(home, write):
    write("gestures/bow.json", BOW)
    bow = load_packs(home).gestures["bow"]
    tilts = [bow.offset_at(ms)[1] for ms in (0, 100, 200, 400, 600, 9000)]
    assert tilts == pytest.approx([0, 0.4, 0.8, 0.6, 0, 0])
    assert (bow.offset_at(200), bow.length_ms) == ((-0.4, 0.8), 600)


@pytest.mark.parametrize(
    ("path", "content", "words"),
    [
        ("gestures/a.json", {"keys": [{"tilt": 30}]}, "keys[0].tilt"),
        ("gestures/a.json", {"keys": [{"tlit": 1}]}, "Did you mean 'tilt'"),
        ("gestures/a.json", {"keys": [{"hold_ms": 0}]}, "Every hold_ms is 0"),
        ("gestures/a.json", {"keys": [{"hold_ms": 61_000}]}, "60 s at most"),
        ("expressions/a.json", {"gesture": "nodd"}, "Did you mean 'nod'"),
        ("scenes/a.json", {"gesture": "swey", "keys": [{}]}, "Did you mean 'sway'"),
    ],
)
def test_a_mistake_is_named(home, write, path, content, words):
    write(path, content)
    [problem] = load_packs(home).problems
    assert words in problem


def test_a_file_outside_the_home_folder_is_checked_as_a_gesture(home, tmp_path):
    (path := tmp_path / "bow.json").write_text(json.dumps(BOW))
    assert check_path(path, home) == []


def test_a_modes_zip_carries_the_gestures_that_it_needs(home, write, tmp_path):
    for name in ("bow", "süß", "swing", "unused"):
        write(f"gestures/{name}.json", BOW)
    write("expressions/humble.json", {"gesture": "süß"})
    write("scenes/waltz.json", {"gesture": "swing", "keys": [{}]})
    write("presets/formal.json", {"favourites": ["waltz"]})
    reactions = {
        "touched": {"gesture": "bow", "expression": "humble"},
        "shaken": {"gesture": "nap"},
    }
    write("modes/butler/mode.json", {"name": "butler", "preset": "formal", "reactions": reactions})
    write_mode_zip(home, "butler", packed := io.BytesIO())
    assert sum("gestures/" in name for name in zipfile.ZipFile(packed).namelist()) == 3
    (source := tmp_path / "butler.zip").write_bytes(packed.getvalue())
    (other := tmp_path / "other").mkdir()
    import_mode(other, source)
    packs = load_packs(other)
    assert packs.problems == []
    assert all(packs.find("gesture", name) for name in ("bow", "süß", "swing"))
