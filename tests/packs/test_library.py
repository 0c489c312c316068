import json

import pytest

from mochiface.audio.wav import wav_bytes
from mochiface.packs.events import expression_name
from mochiface.packs.library import load_packs

OWL = {"name": "owl", "preset": "calm", "persona": "You are Zoë the owl.", "chatter": False}

EXPRESSIONS = """neutral happy laughing funny sad angry crying loving embarrassed surprised shocked
thinking winking cool relaxed delicious kissy confident sleepy silly confused look hiccup dizzy
listening talking error asleep bored suspicious worried curious slow_blink"""


def test_what_is_built_in(packs):
    assert packs.problems == []
    assert sorted(packs.library.expressions) == sorted(EXPRESSIONS.split())
    modes = {n: (m.preset.name, m.sounds, m.chatter) for n, m in packs.library.modes.items()}
    assert modes == {
        "mochi": ("stock", "mochi", False),
        "vector": ("stock", None, True),
        "cat": ("cat", "cat", False),
        "wall-e": ("wall-e", "wall-e", False),
        "astromech": ("playful", "astromech", False),
        "k9": ("companion", None, False),
        "johnny5": ("playful", None, True),
        "marvin": ("calm", None, True),
        "hal": ("quiet", None, False),
        "glados": ("companion", None, True),
    }
    states = packs.library.themes["default"].states.values()
    assert [state.transition_ms for state in states] == [180, 120, 160, 100, 140, 180, 80]
    assert [state.expression for state in states if not state.loop] == ["happy", "sad"]


@pytest.mark.parametrize(
    ("emoji", "name"), [("😍", "loving"), ("❤", "loving"), ("❤️", "loving"), ("👍🏽", "happy")]
)
def test_an_emoji_names_an_expression(packs, emoji, name):
    assert expression_name(packs, emoji) == name


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("modes/owl/mode.json", "\ufeff" + json.dumps(OWL, indent="\t").replace("\n", "\r\n")),
        ("modes/owl/mode.json", json.dumps(OWL, ensure_ascii=False).encode("utf-16")),
        ("modes/Owl/Mode.JSON", OWL),
        ("modes/owl.json", OWL | {"description": None}),
    ],
)
def test_a_file_as_people_save_it_reads_the_same(home, write, name, content):
    write(name, content)
    write("modes/owl/._mode.json", b"\0\5")
    write("scenes/._wave.json", b"\0\5")
    packs = load_packs(home)
    assert (packs.problems, packs.library.modes["owl"].persona) == ([], OWL["persona"])


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ({}, "name: This field is required"),
        (OWL | {"presett": "calm"}, "Unknown field 'presett'. Did you mean 'preset'?"),
        (OWL | {"preset": "clam"}, "preset: Unknown preset 'clam'. Did you mean 'calm'?"),
        (OWL | {"eyes": {"scale": 9}}, "eyes.scale[0]: Input should be less than or equal to 1.6"),
        (OWL | {"eyes": "big"}, "eyes: Input should be an object"),
        (OWL | {"eye_color": "red"}, 'eye_color: This must be a colour such as "#66ddff"'),
        (OWL | {"sounds": "../cat"}, "sounds: '../cat' cannot be the name of a set"),
        (OWL | {"reactions": {"wake_word": {}}}, "Conversation events cannot be claimed"),
        (
            OWL | {"reactions": {"stroke": {}}},
            "reactions.stroke: Unknown sense event 'stroke'. Did",
        ),
        (OWL | {"reactions": {"shaken": {"expression": "dizy"}}}, "shaken.expression: Unknown"),
        (OWL | {"reactions": {"shaken": {"sound": "a/../b"}}}, "NAME or SET/NAME"),
        (OWL | {"reactions": {"in_view": {}}}, "in_view.cooldown_seconds: This reaction would"),
        (OWL | {"speech": {"happy": "cat/mew"}}, 'speech: Add "default"'),
        (OWL | {"marks": [{"glyph": "hart"}]}, "marks[0].glyph: Unknown glyph 'hart'. Did you"),
        ('{"name": "owl",\n}', "Remove the comma after the last item"),
        ('{\n"name" "owl"}', "line 2, column 8"),
        ('{\n// mine\n"name": "owl"}', "JSON has no comments"),
        ("{“name”: “owl”}", "straight double quotes"),
        ('{"name": "owl", "name": "owl"}', "'name' is given twice"),
        ('{"name": "owl", "eyes": {"angle": NaN}}', "NaN is not a number"),
        ('{"name": "Zoë"}'.encode("cp1252"), "Save it as UTF-8"),
        ('```json\n{"name": "owl"}\n```', "Remove the ```"),
        ('{"name":\xa0"owl"}', "no-break space"),
        ("", "This is empty"),
        (" " * 1_000_001, "over the limit of 1 MB"),
    ],
    ids=range(25),
)
def test_a_broken_mode_names_its_file_field_and_fix_and_stops_no_other(
    home, write, content, message
):
    path = write("modes/owl/mode.json", content)
    packs = load_packs(home)
    (problem,) = packs.problems
    assert problem.startswith(f"{path}: ")
    assert message in problem
    assert len(packs.library.modes) == 10


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("scenes/a.json", {"keys": []}, "keys: List should have at least 1 item"),
        (
            "scenes/a.json",
            {"keys": [{"hold": 5}]},
            "keys[0]: Unknown field 'hold'. Did you mean 'hold_ms'",
        ),
        ("scenes/a.json", {"keys": [{"hold_ms": 0}, {}]}, "No key lasts any time"),
        (
            "scenes/a.json",
            {"keys": [{}, {"turn": 3}]},
            "keys[1]: turn must be a number from -1 to 1",
        ),
        ("expressions/a.json", {"pose": {"widht": 3}}, "Did you mean 'width'"),
        ("expressions/a.json", {"marks": [{}]}, "Give a glyph or a text"),
        ("glyphs/a.json", {"parts": [{"path": "M0 0 L900 0"}]}, "within 64 pixels"),
        ("glyphs/a.json", {"parts": [{"path": "M0 0 L"}]}, "Not a usable SVG path"),
        ("presets/a.json", {"favourites": ["marge"]}, "Did you mean 'merge'"),
        ("themes/a/theme.json", {"states": {"idel": {}}}, "states.idel"),
        (
            "themes/a/theme.json",
            {"images": {"neutral": "../../x.png"}},
            "inside the theme's folder",
        ),
        ("themes/a/theme.json", {"images": {"happy": "a.png"}}, 'Add "neutral"'),
    ],
)
def test_other_broken_files_are_explained(home, write, name, content, message):
    write(name, content)
    assert message in load_packs(home).problems[0]


def test_a_users_file_replaces_the_built_in_one_unless_it_is_broken(home, write):
    write("modes/cat/mode.json", {"name": "cat", "description": "Mine"})
    mine = load_packs(home)
    assert (mine.library.modes["cat"].description, mine.library.modes["cat"].sounds) == (
        "Mine",
        None,
    )
    write("modes/cat/mode.json", {"name": "cat", "preset": "none such"})
    assert load_packs(home).library.modes["cat"].sounds == "cat"
    assert load_packs(home, last=mine).library.modes["cat"].description == "Mine"


def test_a_mode_with_a_set_and_no_reactions_claims_the_senses_it_has_sounds_for(home, write):
    for name in ("touched", "Picked Up", "hoot"):
        write(f"sounds/owl/{name}.wav", wav_bytes(b"\1\1" * 1600))
    write("modes/owl/mode.json", {"name": "owl", "sounds": "owl"})
    write("modes/mute/mode.json", {"name": "mute", "sounds": "owl", "reactions": {}})
    modes = load_packs(home).library.modes
    assert (set(modes["owl"].reactions), modes["mute"].reactions) == ({"touched", "picked_up"}, {})


def test_a_theme_gives_only_what_differs(home, write):
    write("themes/a/theme.json", {"states": {"thinking": {"expression": "curious"}}})
    states = load_packs(home).library.themes["a"].states
    assert (states["thinking"].expression, states["thinking"].transition_ms) == ("curious", 160)
    assert states["error"].expression == "error"
