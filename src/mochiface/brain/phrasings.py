"""The ways in which people say each command, in English.

A command is the whole of what was said, give or take some politeness. So "what time is it" is one,
and "what time is it in Tokyo" goes to the model.
"""

import re
from collections.abc import Iterable, Iterator
from itertools import product

_LONGEST = 100
_NAMES = ("robot", "jarvis", "nabu", "mycroft", "alexa", "vector")
_OPENING = (
    r"hey|hi|ok|okay|please|now|just|um|uh|oh|so|and|no|alright|all right|excuse me|lets|"
    r"(?:can|could|would|will) you|(?:i want|i need|id like|i would like) you to"
)
_CLOSING = r"please|now|right now|thanks|thank you|for me|again"

_ONES = (
    *("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"),
    *("eleven", "twelve", "thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen"),
    "nineteen",
)
_TENS = {"twenty": 20, "thirty": 30, "forty": 40, "fifty": 50}
_TENS |= {"sixty": 60, "seventy": 70, "eighty": 80, "ninety": 90}
_NUMBERS = (
    {"one hundred": 100, "a hundred": 100}
    | {f"{ten} {_ONES[one]}": tens + one for ten, tens in _TENS.items() for one in range(1, 10)}
    | _TENS
    | {one: at for at, one in enumerate(_ONES)}
)
_NUMBER = re.compile(rf"\b(?:{'|'.join(_NUMBERS)})\b")

_WHAT = r"(?:whats|what is|tell me|do you (?:have|know))"
_SOUND = r"(?:the |your )?(?:volume|sound|audio|voice)"
_TURN = rf"(?:(?:turn |put )?{_SOUND}|turn (?:it|that|yourself))"
_BIT = r"(?:a (?:little bit|bit|little|lot|touch)|much|slightly)"
_MANNER = rf"(?:(?:speak|talk|be|make it) )?(?:{_BIT} )?"
_LEVEL = r"(?:max|maximum|full|half|min|minimum)"
_OUTSIDE = r"(?: (?:today|outside|out there|out|here))*"
_LATER = r"(?: (?:today|outside|later|tonight|tomorrow|this (?:afternoon|evening|week|weekend)))*"
_WEATHERS = r"(?:rain|snow|be (?:sunny|cold|hot|warm))"
_SWITCH = r"(?:switch|change|go)(?: back| over)? (?:to|into|the)"
_SET = rf"(?:(?:set|change) {_SOUND}|{_TURN})(?: up| down)?(?: to| at)?"
_TOO = r"(?:youre |you are |its |thats )?too"
_HOW = rf"(?:(?:{_WHAT}|hows|how is) the |the )?"

# The ways to say each command. A group is its argument. The first that applies wins.
_PHRASINGS = {
    "stop": (
        r"(?:stop ?)+|stop (?:it|that|talking|speaking|listening)|cancel(?: that| it)?",
        r"never ?mind|forget (?:it|that)|(?:be )?(?:quiet|silent)|silence|shut up",
        r"shush|hush|shh+|(?:thats |that is )?enough",
    ),
    # Whisper may hear "unnute".
    "unmute": (rf"un ?[mn]ute(?: yourself| {_SOUND})?|{_TURN} (?:back )?on|turn on {_SOUND}",),
    "mute": (rf"mute(?: yourself| it| {_SOUND})?|(?:turn )?{_SOUND} off|turn off {_SOUND}",),
    "louder": (
        rf"(?:{_TURN} up|(?:turn up|raise|increase) {_SOUND}|(?:speak|turn) up)(?: {_BIT})?",
        rf"{_MANNER}louder|{_TOO} quiet|i (?:cant|cannot) hear you",
    ),
    "quieter": (
        rf"(?:{_TURN} down|(?:turn down|lower|decrease|reduce) {_SOUND})(?: {_BIT})?",
        rf"{_MANNER}(?:quieter|softer|more (?:quietly|softly))|(?:turn|quiet|keep it) down",
        rf"{_TOO} loud|not so loud",
    ),
    "volume": (
        rf"{_SET} (\d+(?: percent)?|{_LEVEL})|({_LEVEL}) volume",
        r"(?:set|change|turn) (?:the |your )?volume to (.+?)",
    ),
    "say volume": (r"(?:whats|what is) (?:the|your) volume(?: level| set to| at)?",),
    "time": (
        rf"what time is it|{_WHAT} the (?:current )?time|(?:the )?time",
        r"(?:(?:tell me|do you know) )?what time it is|(?:have you |you )?got the time",
    ),
    "date": (
        r"what (?:day|date)(?: of the week)? is (?:it today|it|today)|what year is it",
        rf"{_WHAT} (?:the|todays) (?:date|day)(?: today)?",
        r"(?:tell me|do you know) what (?:day|date) it is(?: today)?",
    ),
    "weather": (
        rf"{_HOW}(?:weather|temperature)(?: like)?{_OUTSIDE}",
        rf"(?:is it (?:raining|snowing|sunny|cold|hot|warm)|how (?:hot|cold|warm) is it){_OUTSIDE}",
        r"(?:whats|what is) it like (?:outside|out there)",
    ),
    "forecast": (
        rf"{_HOW}(?:weather|forecast|weather forecast)(?: going to be)?(?: like| for)?{_LATER}",
        rf"what will the weather be(?: like)?{_LATER}",
        rf"(?:(?:will it|is it going to) {_WEATHERS}|(?:do|will) i need an umbrella){_LATER}",
    ),
    "sleep": (
        r"(?:go (?:back )?to |time to )?sleep(?: mode)?|go to bed|(?:its )?time for bed",
        r"good ?night|nighty? night|(?:take|have) a nap",
    ),
    "say mode": (r"(?:what|which) mode (?:are you in|is this|is it|is on)",),
    "list modes": (
        r"(?:what|which) modes (?:do you have|have you got|are there)",
        r"(?:what are|list|tell me) (?:the |your )?modes|(?:switch|change) modes?",
    ),
    "abilities": (r"what (?:else )?can you do",),
    "named mode": (
        rf"{_SWITCH} (?:the )?(.+?) mode",
        r"(?:switch|change|set) (?:the |your )?modes? to (.+?)",
    ),
    "mode": (
        rf"(?:{_SWITCH}|turn(?: back)? (?:to|into)|become|be|pretend to be) (?:an? |the )?(.+?)",
        r"(?:act|talk|speak) like (?:an? )?(.+?)",
        r"(?:activate |enter |use |go |turn on )?(.+?) mode|(?:switch )?mode (.+?)",
    ),
}
_PATTERNS = {command: re.compile("|".join(ways)) for command, ways in _PHRASINGS.items()}


def readings(text: str, names: Iterable[str]) -> Iterator[tuple[str, str]]:
    """Each command that the text could be, with its argument. It may be addressed to a name."""
    words = words_of(text)
    if len(words) >= _LONGEST:
        return
    name = "|".join(re.escape(words_of(each)) for each in (*_NAMES, *names))
    # A name is politeness, and may also be the argument, as in "be Marvin". So each cut is tried.
    opening = re.compile(f"(?:(?:{_OPENING}|{name}) )*")
    closing = re.compile(f"(?: (?:{_CLOSING}|{name}))*")
    gaps = [at for at, letter in enumerate(words) if letter == " "]
    starts = [at for at in (0, *(gap + 1 for gap in gaps)) if opening.fullmatch(words, 0, at)]
    ends = [at for at in (*gaps, len(words)) if closing.fullmatch(words, at)]
    for command, pattern in _PATTERNS.items():
        for start, end in product(reversed(starts), ends):
            if found := pattern.fullmatch(words[start:end]):
                yield command, next(filter(None, found.groups()), "")


def words_of(text: str) -> str:
    """In lower case, with no marks, and with numbers in figures."""
    text = re.sub("['’]", "", text.lower().replace("%", " percent"))
    words = " ".join(re.findall(r"[^\W_]+", text)).replace("per cent", "percent")
    return _NUMBER.sub(lambda found: str(_NUMBERS[found[0]]), words)
