"""Names in any script."""

import io
import json
import os
import re
import sys
import unicodedata
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mochiface import MochifaceError
from mochiface.packs.events import make_event
from mochiface.packs.library import load_packs
from mochiface.packs.mode_export import write_mode_zip
from mochiface.packs.mode_import import import_mode
from mochiface.packs.names import ascii_name, checked_name, name_from_file
from tests.server.belongings import contents, wav, zipped

NAMES = {
    "Purr 2": "purr_2",
    "_wall-e_": "_wall-e_",
    "Bjørn": "bjørn",
    "小猫 Cat": "小猫_cat",
    "Cafe\u0301": "café",
    "Maße": "maße",
    "İzmir": "izmir",
    "ΣΚΥΛΟΣ": "σκυλος",
    "बिल्ली": "बिल्ली",
    "\u200fقطة": "قطة",
    "\u1100\u1169": "고",
    "\uff2e\uff45\uff4b\uff4f\u3000ｶﾞ": "neko_ガ",
    "🐱1": "🐱1",
    "❤\ufe0f": "❤",
    "Bob’s (new)": "bobs_new",
    "\uff0e\uff0e\uff0f℀": "a_c",
    "猫" * 70: "猫" * 64,
    "🐱" * 70: "🐱" * 50,
    "?!。": "",
}


@pytest.mark.parametrize(("stem", "name"), NAMES.items())
def test_a_file_keeps_its_letters(stem, name):
    assert name_from_file(stem) == name


@given(st.text(max_size=80) | st.text("./\\: \0aZ_-İé\u0301\u0307\uff0f\u2025\u200d", max_size=12))
def test_any_text_gives_a_name_that_stays_in_its_folder(text):
    if name := name_from_file(text):
        assert checked_name(name, "mode") == name
        assert re.fullmatch(r"[a-z0-9_\x80-\U0010ffff-]+", name)
        assert len(f"{name}.json".encode()) < 230
        assert re.fullmatch(r"[\w-]{1,64}", ascii_name(name), re.ASCII)
    assert name_from_file(unicodedata.normalize("NFD", text)) == name


@pytest.mark.parametrize(
    "name", ["", "..", "a/b", "a\\b", "c:", "Bjørn", "a b", "a\n", "\uff0f", "\ud800", "a" * 65]
)
def test_what_is_not_a_name_is_refused(name):
    with pytest.raises(MochifaceError, match="cannot be the name"):
        checked_name(name, "mode")


def test_files_that_differ_in_any_letter_are_different_things(home, write):
    long = "a" * 64
    stems = ["喵1", "呼噜1", "1", "ano", "año", "🐱1", "🐶1", f"{long}x", f"{long}y", "license/1"]
    for stem in stems:
        write(f"sounds/pet/{stem}.wav", wav(300))
    write("modes/小猫 Cat/mode.json", {"name": "小猫 Cat"})
    packs = load_packs(home, starters=False)
    sounds = packs.library.sounds.items()
    assert [len(takes) for name, takes in sounds if name.startswith("pet/")] == [1] * len(stems)
    origins = [packs.entries["mode"][name].origin for name in ("cat", "小猫_cat")]
    assert (origins, packs.problems) == (["built-in", "yours"], [])


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such a name")
def test_names_that_are_not_utf_8_stay_apart(home, write):
    for stem in (b"Bj\xf8rn", b"Bj\xf6rn"):
        write(f"presets/{os.fsdecode(stem)}.json", {})
    packs = load_packs(home)
    assert (len(packs.references.indexes["preset"].matches("bjrn")), packs.problems) == (2, [])


@pytest.fixture
def owl(write):
    """Files in several scripts that name each other as 0.1.0 did, by their ASCII letters."""
    write("glyphs/Måne.json", {"parts": [{"path": "M0 0", "pen": 9}]})
    write("expressions/Glück.json", {"marks": [{"glyph": "mane"}]})
    write("scenes/Søvn.json", {"keys": [{}]})
    write("presets/夜 Night.json", {"favourites": ["svn"]})
    write("themes/Forêt/theme.json", {"states": {"idle": {"expression": "gluck", "sound": "cafe"}}})
    write("sounds/Bjørn/Café.wav", wav(300))
    mode = {"name": "Bjørn", "preset": "night", "theme": "foret", "sounds": "bjrn"}
    mode["reactions"] = {"touched": {"sound": ["cafe", "bjrn/cafe"], "expression": "gluck"}}
    write("modes/Bjørn/mode.json", mode | {"speech": {"default": "cafe", "gluck": "cafe"}})


def assert_is_whole(packs):
    mode = packs.library.modes["bjørn"]
    assert packs.problems == []
    assert (mode.preset.favourites, mode.theme, mode.sounds) == (("søvn",), "forêt", "bjørn")
    (reaction,) = mode.reactions["touched"]
    assert (reaction.sounds, reaction.expression) == (("café", "bjørn/café"), "glück")
    assert mode.speech == {"default": "café", "glück": "café"}
    assert packs.library.themes["forêt"].states["idle"].sound == "café"


@pytest.mark.usefixtures("owl")
def test_a_name_that_lost_letters_still_leads_to_its_file(home, command):
    assert_is_whole(load_packs(home))
    assert command("check").code == 0


@pytest.mark.usefixtures("owl")
def test_they_survive_a_zip(home, tmp_path):
    with (tmp_path / "a.zip").open("wb") as file:
        write_mode_zip(home, "bjørn", file)
    assert import_mode(tmp_path / "other", tmp_path / "a.zip").mode == "bjørn"
    assert_is_whole(load_packs(tmp_path / "other"))


@pytest.mark.usefixtures("owl")
@pytest.mark.parametrize(
    ("event", "field", "name", "meant"),
    [
        ("mode", "name", "bjrn", "bjørn"),
        ("express", "name", "glu\u0308ck", "glück"),
        ("scene", "name", "svn", "søvn"),
        ("settings", "theme", "foret", "forêt"),
        ("play", "name", "cafe", "café"),
        ("play", "name", "bjrn/cafe/cafe", "bjørn/café/café"),
    ],
)
def test_an_event_may_spell_a_name_either_way(home, event, field, name, meant):
    assert make_event(load_packs(home), event, {field: name}).fields[field] == meant


def test_a_name_that_could_mean_two_is_not_guessed(home, write):
    for stem in ("喵1", "呼噜1"):
        write(f"sounds/pet/{stem}.wav", wav(300))
    with pytest.raises(MochifaceError, match="Unknown sound"):
        make_event(load_packs(home), "play", {"name": "pet/1"})


def test_a_set_that_lay_in_two_folders_keeps_all_its_reactions(home, write):
    write("sounds/Bjørn/touched.wav", wav(300))
    write("sounds/bjrn/stroked/001.wav", wav(400))
    write("modes/bear/mode.json", {"name": "bear", "sounds": "bjrn"})
    reactions = load_packs(home).library.modes["bear"].reactions
    sounds = {sense: reaction.sounds for sense, (reaction,) in reactions.items()}
    assert sounds == {"touched": ("bjørn/touched",), "stroked": ("stroked",)}


def test_a_zip_with_names_in_an_old_code_page_is_not_misread(home, tmp_path):
    archive = zipped({"modes/a/mode.json": {"name": "a"}, "sounds/a/XXXX.wav": wav(300)})
    (tmp_path / "a.zip").write_bytes(archive.replace(b"XXXX", "呼噜".encode("gbk")))
    with pytest.raises(MochifaceError, match="not zipped as UTF-8"):
        import_mode(home, tmp_path / "a.zip")
    assert contents(home) == {}


def test_the_commands_take_any_script(command, home, tmp_path):
    (tmp_path / "in.wav").write_bytes(wav(300))
    assert command("sound", "import", tmp_path / "in.wav", "猫/cafe\u0301").code == 0
    assert command("new", "mode", "кот").code == 0
    assert sorted(contents(home)) == ["modes/кот/mode.json", "sounds/猫/café.wav"]
    assert command("export", "mode", "Кот", "-o", tmp_path).code == 0
    archive = zipfile.ZipFile(io.BytesIO((tmp_path / "кот.zip").read_bytes()))
    assert json.loads(archive.read("modes/кот/mode.json"))["name"] == "кот"
