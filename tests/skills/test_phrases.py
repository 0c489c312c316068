"""What the robot says and shows comes from two files, so that a language can be put in there."""

import ast
import json
import re
import string
from pathlib import Path

import pytest

import mochiface
from mochiface.models.catalog import KINDS
from mochiface.packs import wordings
from mochiface.packs.wordings import phrase, phrases, plain_wordings
from mochiface.skills.arithmetic import SIGNS
from mochiface.skills.families import built_in
from mochiface.skills.spoken_days import MONTHS, WEEKDAYS
from mochiface.skills.units import GRAMS_IN_A_CUP, units
from tests.driving import until
from tests.skills.by_hand import HandRobot, Machine
from tests.skills.test_weather import showers_tomorrow

CYRILLIC = "".join(map(chr, range(0x430, 0x430 + 26)))
TO_CYRILLIC = str.maketrans(string.ascii_letters, CYRILLIC + CYRILLIC.upper())

# Each is understood in English. The Latin words that its answer may hold come after the bar.
REQUESTS = """
what is your name | Mochi
I'll call you Pip | Pip
what is 17 times 23
what is minus 2 divided by 3
what is 3 squared plus 2 to the power of 70
what is 15 percent of 80 dollars
what is the square root of pi
what is the sine of 30 degrees
3/4 plus 2/3
8 out of 10 as a percentage
0.25 minus 1 as a fraction
what is 1 divided by 0
what is a 15 percent tip on 80 dollars between 3 people
flip 3 coins
flip 20 coins
roll 3 dice plus 2
roll 20 dice minus 200
pick a number from minus 9 to minus 1
choose between tea and coffee | tea coffee
-40°C to °F
180 cm in feet and inches
2 litres in pints
half a cup of flour in grams
how many grams in a stick
how many square feet in an acre
convert 5 kg to miles
celsius to fahrenheit
what is the date
what is the date and time
what week is it
what month is it
what is the date in Tokyo | Tokyo
how many weeks until Christmas
how many years since 3 May 2001
how many days between 1 May and 3 June
how many days are in February
is 2028 a leap year
what time is it
what time is it in Texas | Texas Houston
what time will it be in 30 hours
how long until 5 pm
what is 11 pm in London in Tokyo | London Tokyo
what is 1 am in Tokyo here | Tokyo
what is the time difference to Tokyo | Tokyo JST
what is the time difference between Denver and Paris | Denver Paris
what is the time difference between Rome and Paris | Rome Paris
my name is Sam | Sam
remember that locker 12 jams | locker jams
remember that locker 14 squeaks | locker squeaks
what do you remember | Sam locker jams squeaks
what did I tell you about the locker | locker jams squeaks
forget the locker | locker jams squeaks
stop
what mode are you in | plain
look left
nod
dance
turn it up
how loud are you
mute
unmute
say that again
turn on the lights
wake up
weather
weather in Tokyo | Tokyo
what's the weather like today
tomorrow's forecast
how cold will it get tonight
weather at 4 tomorrow
will it rain tomorrow morning
will it rain in the next 3 hours
do I need an umbrella tomorrow
when will it rain
will it snow this weekend
forecast for next week
how windy is it
how humid will it be tomorrow
when is sunset
go to sleep
"""
TIMER_REQUESTS = """
set a timer for 1 hour and 30 minutes
set a timer for 1 hour and 30 minutes
set a pasta timer for 10 minutes | pasta
how long is left | pasta
pause the pasta timer | pasta
cancel the timer | pasta
cancel the egg timer | pasta
cancel all timers | pasta
wake me at 7 on weekdays
set an alarm for noon every Monday and Thursday
set an alarm for midnight
set an alarm for 6:30 pm on 3 May
set an alarm in 20 minutes
cancel my 7 am alarm next week
what alarms do I have
move my noon alarm to 1 pm
cancel all alarms
remind me to call Jo in 5 minutes | call Jo
remind me to stretch every day at 9 pm | stretch
what are my reminders | call Jo stretch
"""


def in_cyrillic(data):
    if isinstance(data, str):
        parts = re.split(r"(\{\w+\})", data)
        return "".join(each if each[:1] == "{" else each.translate(TO_CYRILLIC) for each in parts)
    if isinstance(data, list):
        return [in_cyrillic(each) for each in data]
    return {key: in_cyrillic(each) for key, each in data.items()}


@pytest.fixture
def other_language(tmp_path):
    """Both files, with each letter outside the placeholders changed for a Cyrillic one."""
    for name in ("wordings.json", "phrases.json"):
        data = in_cyrillic(json.loads((wordings.BUILT_IN / name).read_text(encoding="utf-8")))
        if "shorter" in data:
            data["shorter"] = {in_cyrillic(said): each for said, each in data["shorter"].items()}
        (tmp_path / name).write_text(json.dumps(data))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(wordings, "BUILT_IN", tmp_path)
        plain_wordings.cache_clear()
        phrases.cache_clear()
        yield
    plain_wordings.cache_clear()
    phrases.cache_clear()


def latin_words(*texts):
    return set(re.findall("[a-z]+", " ".join(texts).lower()))


def english_in_answers(rig, requests):
    found = {}
    for line in requests.strip().splitlines():
        request, _, own_words = line.partition(" | ")
        result = rig.ask(request)
        assert result.text != plain_wordings()["skill.failed"][0], request
        if latin_words(result.text, result.note or "") - latin_words(own_words):
            found[request] = (result.text, result.note)
    return found


def test_no_english_is_left_in_the_answers(other_language, in_london, weather_service):
    weather_service.weather = showers_tomorrow
    in_london.runtime.settings_store.change({"place": "Leeds"})
    until(in_london.runtime.weather.reading)
    assert english_in_answers(in_london, REQUESTS) == {}
    assert english_in_answers(in_london, TIMER_REQUESTS) == {}


def test_only_a_request_to_try_is_english_in_the_list_of_abilities(other_language, rig):
    result = rig.ask("what can you do")
    example = result.note.split('"')[1]
    assert latin_words(result.text, result.note) == latin_words(example)


def test_no_english_is_left_in_ringing(other_language, silent_home, write):
    write("modes/plain/mode.json", {"name": "plain"})
    machine = Machine(0)
    machine.set_clock("2027-03-10T15:10")
    robot, shown = HandRobot(silent_home, machine), []
    try:
        for request in ("timer for 1 hour", "pause", "timer for 5 seconds", "alarm at 3:11 pm"):
            robot.say(request)
        for _ in range(80):
            robot.wait(5)
            shown += robot.notes
        missed = robot.say("what did I miss")
    finally:
        robot.close()
    for key in ("note.paused", "note.time_is_up"):
        assert any(phrase(key) in each for each in shown)
    assert len(robot.said) == 2
    assert latin_words(missed, *robot.said, *shown) == set()


def strings_in_the_code():
    """Each string with whether it is given as a key. An f-string's fields are left as {}."""
    for path in Path(mochiface.__file__).parent.rglob("*.py"):
        nodes = list(ast.walk(ast.parse(path.read_text(encoding="utf-8"))))
        keys = set()
        for node in nodes:
            name = isinstance(node, ast.Call) and ast.unparse(node.func)
            if name and re.fullmatch(r"phrase|counted|trouble_with|.*context\.say", name):
                key = node.args[name == "trouble_with"]
                keys |= {key.body, key.orelse} if isinstance(key, ast.IfExp) else {key}
        for node in nodes:
            if isinstance(node, ast.Constant) and isinstance(node.value, str):
                yield node.value, node in keys
            elif isinstance(node, ast.JoinedStr):
                parts = (
                    each.value if isinstance(each, ast.Constant) else "{}" for each in node.values
                )
                yield "".join(parts), node in keys


def test_each_key_is_used_and_each_that_is_used_exists():
    known, used, missing = {*phrases(), *plain_wordings()}, set(), set()
    for text, is_key in set(strings_in_the_code()):
        if is_key or re.fullmatch(r"\w+\.[\w{}]+", text):
            pattern = re.compile(".+".join(map(re.escape, text.split("{}"))))
            found = set(filter(pattern.fullmatch, known))
            # A key that starts with a field could be almost any.
            used |= found if text.partition(".")[0] != "{}" or text == "{}.none" else set()
            missing |= {text} if is_key and not found else set()
    assert missing == set()
    assert {key for key in known - used if not key.startswith("shorter.")} == set()


@pytest.mark.parametrize(
    ("group", "names"),
    [
        ("unit", {unit.name for unit in units().values() if not unit.power}),
        ("unit_kind", {unit.kind for unit in units().values()}),
        ("ingredient", GRAMS_IN_A_CUP),
        ("sign", SIGNS - {"(", ")", "root"} | {"squared"}),
        ("weekday", WEEKDAYS),
        ("weekday_short", WEEKDAYS),
        ("month", MONTHS),
        ("month_short", MONTHS),
        ("model_name", KINDS),
    ],
)
def test_a_group_that_follows_a_table_has_just_its_names(group, names):
    keys = {key for key in phrases() if key.startswith(f"{group}.")}
    assert keys == {f"{group}.{name}" for name in names}


def test_each_ability_is_that_of_a_skill_with_an_example():
    abilities = {key.removeprefix("ability.") for key in phrases() if key.startswith("ability.")}
    assert abilities <= {each.name for each in built_in() if each.examples}
