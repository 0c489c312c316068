import re
import sys
import tracemalloc

import pytest

from mochiface import MochifaceError
from mochiface.runtime.settings import load_settings, save_settings

COMMENTED = """# My robot
mode = "cat"  # for now
volume = 0.3

[speaker]
# the USB one
device = "USB"
"""


def test_saving_keeps_comments_and_puts_new_keys_above_the_sections(home, write):
    path = write("settings.toml", COMMENTED)
    save_settings(home, {"mode": "hal", "mute": True, "volume": None, "speaker.device": "HDMI"})
    settings = load_settings(home)
    assert (settings.mode, settings.mute, settings.volume) == ("hal", True, 0.5)
    assert settings.speaker.device == "HDMI"
    for comment in ("# My robot", "# for now", "# the USB one"):
        assert comment in path.read_text()
    assert [each.name for each in home.iterdir()] == ["settings.toml"]


def test_a_file_from_notepad_reads_the_same(home, write):
    write("settings.toml", COMMENTED)
    clean = load_settings(home)
    write("settings.toml", "\ufeff" + COMMENTED.replace("\n", "\r\n"))
    assert load_settings(home) == clean
    assert save_settings(home, {"mode": "cat"}) == clean


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("mode = cat", "Not valid TOML.*line 1"),
        ("volum = 1", "Did you mean 'volume'"),
        ("volume = 11", "volume must be a number from 0 to 1"),
        ("speed = 0", "speed must be"),
        ("speed = nan", "speed must be"),
        ('quiet_hours = "late"', "22:00-08:00"),
        ('eye_color = "blue"', "#66ddff"),
        ("[speaker]\nmute = true", r"mute is inside \[speaker\]"),
        ("[speaker]\ndevise = 1", "speaker: Unknown field 'devise'. Did you mean 'device'"),
        ('name = "Zoë"'.encode("utf-16"), "Save it as UTF-8"),
    ],
)
def test_a_broken_file_is_explained_and_never_overwritten(home, write, text, message):
    path = write("settings.toml", text)
    before = path.read_bytes()
    with pytest.raises(MochifaceError, match=f"settings.toml: .*{message}"):
        load_settings(home)
    with pytest.raises(MochifaceError):
        save_settings(home, {"mode": "cat"})
    assert path.read_bytes() == before


def test_a_bad_change_is_not_saved(home, write):
    path = write("settings.toml", COMMENTED)
    with pytest.raises(MochifaceError, match="volume"):
        save_settings(home, {"volume": 7})
    assert path.read_text() == COMMENTED


def test_a_failed_write_leaves_the_old_file_whole(home, write, monkeypatch):
    def disk_full(_):
        raise OSError(28, "No space left on device")

    path = write("settings.toml", COMMENTED)
    monkeypatch.setattr("os.fsync", disk_full)
    with pytest.raises(MochifaceError, match="No space left"):
        save_settings(home, {"mode": "hal"})
    assert list(home.iterdir()) == [path]
    assert path.read_text() == COMMENTED


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such permissions")
def test_a_new_file_is_private(home):
    save_settings(home, {"mode": "cat"})
    assert (home / "settings.toml").stat().st_mode & 0o777 == 0o600


def test_a_new_key_does_not_come_between_a_comment_and_its_section(home, write):
    section = '# On the desk\n[speaker]\ndevice = "USB"\n'
    path = write("settings.toml", f"# My robot\n\n{section}")
    save_settings(home, {"mode": "cat", "mute": None})
    assert path.read_text() == f'# My robot\n\nmode = "cat"\n{section}'


MISTAKES = [
    ("mute=True", "Write mute = true"),
    ("mute = NO # for now", "Write mute = false"),
    ("volume=0,5", "with a point"),
    ("volume = .5", "a digit on each side"),
    ("volume = 50%", "no % sign"),
    ("volume = 0.5,", "Remove the ,"),
    ("clock_hours = 012", "no 0 in front"),
    ("sleep_seconds = 30 min", "Leave out the unit"),
    (r'model="C:\Users\x"', "in single quotes"),
    (r"model = C:\models\x.gguf", "in single quotes"),
    (r'model = "models\"', "in single quotes"),
    ("mode = cat", 'double quotes, as in mode = "..."'),
    ("quiet_hours = 22:00-08:00", "double quotes"),
    ("url = http://localhost:11434/v1", "double quotes"),
    ("place = Leeds, United Kingdom", "double quotes"),
    ("place = 53.8, -1.5", "double quotes"),
    ("mode = “cat”", "not curly"),
    ('mode = "cat”', "not curly"),
    ('mode = "cat', "closing quote is missing"),
    ("mode = 'cat", "closing quote is missing"),
    ('name = "The "Pip" bot"', "in single quotes"),
    ("place = 'St John's'", "in double quotes"),
    ('mode = "cat" for now', "Only a comment"),
    ('mode = "cat" // for now', "A comment starts with #"),
    ('mode = "cat" mute = true', "on its own line"),
    ("; my robot", "A comment starts with #"),
    ("My robot", "A comment starts with #"),
    ("eye_color = #66ddff", "A colour needs quotes"),
    ("theme =", "theme has no value"),
    ("theme = None", "remove the line"),
    ('mode == "cat"', "one = only"),
    ("mode: cat", "not a colon"),
    ('mode\uff1d"cat"', "plain ="),
    ('quiet hours = ""', "no spaces"),
    ('- mode = "cat"', "Start the line with the name"),
    ("lautstärke = 1", "English letters"),
    ('mode =\N{NO-BREAK SPACE}"cat"', "special space"),
    ('mode = "c\0at"', "control character"),
    ("bodies = [ssd1306, gpio]", "Write a list"),
    ('bodies = "ssd1306", "gpio"', "Write a list"),
    ('bodies = ["ssd1306",\n  "gpio"', "Write a list"),
    ('name = """Pip', "closing quotes are missing"),
    ("speed = 2", "given twice"),
    ("[llm", "as in [llm]"),
    ("```toml", "Remove the ```"),
    ('{"mode": "cat"}', "This is JSON"),
]


@pytest.mark.parametrize(("line", "advice"), MISTAKES)
@pytest.mark.parametrize("after", ["", "\n\n# More\nunits = 'celsius'\n"])
def test_each_mistake_gets_its_own_advice(home, write, line, advice, after):
    write("settings.toml", f"# Mine\nspeed = 1\n{line}{after}")
    with pytest.raises(MochifaceError, match=f"at line 3. .*{re.escape(advice)}"):
        load_settings(home)


def test_a_section_that_is_given_twice_is_named_as_one(home, write):
    write("settings.toml", "[llm]\n[voice]\n[llm]\n")
    with pytest.raises(MochifaceError, match=r"line 3\. This section is given twice"):
        load_settings(home)


@pytest.mark.parametrize("line", ["key = sesame", 'key = "sesame', "sesame", "key: sesame"])
def test_advice_never_repeats_a_key(home, write, line):
    write("settings.toml", f"[llm]\n{line}\n")
    with pytest.raises(MochifaceError) as refused:
        load_settings(home)
    assert "sesame" not in str(refused.value)


def test_what_can_mean_only_one_thing_is_understood(home, write):
    text = 'mode="Cat"\ntheme = "My Theme"\nunits = "Fahrenheit"\nllm.model = "C:\\new\\tiny.gguf"'
    write("settings.toml", text)
    for settings in (load_settings(home), save_settings(home, {"mute": True})):
        assert (settings.mode, settings.llm.model) == ("cat", r"C:\new\tiny.gguf")
        assert {"theme": "my_theme", "units": "fahrenheit"}.items() <= settings.character.items()


def test_dots_and_brackets_in_texts_and_comments_are_not_nesting(home, write):
    text = "[." * 20
    write("settings.toml", f'# {text}\nplace = \'{text}\'\n[x]\na = """\n{text}\\"\n{text}"""')
    assert load_settings(home).place == text


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a." * 30_000 + "a = 1", "nested too deeply"),
        ('"a".' * 30_000 + "a = 1", "nested too deeply"),
        ("[" + "a." * 30_000 + "a]", "nested too deeply"),
        ("x = {" + "a." * 30_000 + "a = 1}", "nested too deeply"),
        ("x = " + "[" * 500 + "]" * 500, "nested too deeply"),
        ("[x]\n" + "".join(f"a{n} = 1\n" for n in range(20_000)), "limit of 2,000"),
        ("a" * 900_000 + " = 1", "Unknown setting"),
        ("volume = " + "1" * 9000, "far too long"),
        ('name = "' + '\\"' * 400_000, "Not valid TOML"),
    ],
    ids=lambda value: value[:12],
)
def test_a_huge_or_deep_file_is_refused_briefly_and_in_little_memory(home, write, text, message):
    write("settings.toml", text)
    tracemalloc.start()
    try:
        with pytest.raises(MochifaceError, match=message) as refused:
            load_settings(home)
        assert tracemalloc.get_traced_memory()[1] < 20_000_000
    finally:
        tracemalloc.stop()
    assert len(str(refused.value)) < 1000


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such permissions")
def test_saving_a_key_makes_the_file_private(home, write):
    (path := write("settings.toml", "")).chmod(0o644)
    save_settings(home, {"llm.model": "small"})
    assert path.stat().st_mode & 0o777 == 0o644
    save_settings(home, {"llm.key": "sesame"})
    assert path.stat().st_mode & 0o777 == 0o600
