"""A reaction that plays a scene."""

import io
import json
import zipfile

from mochiface.packs.library import load_packs
from mochiface.packs.mode_export import write_mode_zip
from tests.driving import Driver


def owl(home, **reaction):
    (home / "modes/owl").mkdir(parents=True, exist_ok=True)
    (home / "scenes").mkdir(exist_ok=True)
    keys = [{"hold_ms": 1500}, {"x": 9, "hold_ms": 1500}, {}]
    (home / "scenes/swivel.json").write_text(json.dumps({"keys": keys}))
    mode = {"name": "owl", "reactions": {"touched": reaction}}
    (home / "modes/owl/mode.json").write_text(json.dumps(mode))
    return load_packs(home)


def test_it_plays_once_or_for_as_long_as_it_says(home):
    for fields, lasting_ms in (({}, 3000), ({"seconds": 8}, 8000)):
        robot = Driver(owl(home, scene="swivel", **fields), "owl")
        robot.send("touched")
        robot.wait(lasting_ms - 1)
        assert robot.showing == "swivel"
        robot.wait(1)
        assert robot.showing == "neutral"


def test_the_modes_zip_carries_the_scene(home):
    owl(home, scene="swivel")
    write_mode_zip(home, "owl", packed := io.BytesIO())
    assert "scenes/swivel.json" in zipfile.ZipFile(packed).namelist()


def test_a_wrong_one_is_reported(home):
    assert "swivel" in str(owl(home, scene="swivvel").problems[0])
    assert "not both" in str(owl(home, scene="swivel", expression="happy").problems[0])
