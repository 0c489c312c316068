"""A plain no to what nothing here can do, since a small model would claim to have done it."""

from mochiface.skills.context import Context
from mochiface.skills.declaration import Arguments, Result, skill
from mochiface.skills.families.mode import NAMING_A_MODE
from mochiface.skills.heard import Heard, is_question

_DEVICE = (
    r"(?:lights?|lamps?|bulbs?|tv|television|radio|fans?|heat|heating|heater|thermostat|ac|"
    r"air condition\w+|oven|stove|kettle|coffee (?:maker|machine)|doors?|garage|windows?|blinds|"
    r"curtains|vacuum|dishwasher|washing machine|sprinklers?|plug|computer|wi ?fi|bluetooth|car)"
)
_MEDIA = r"(?:music|songs?|tracks?|albums?|playlists?|podcasts?|radio|movie|video|audiobook)"
_MOVE = (
    r"(?:wave|back ?flip|flip|somersault|cartwheel|high 5|fist bump|clap|spin|twirl|walk|follow me|"
    r"(?:spin|turn|roll) (?:around|round|over|left|right)|come (?:over )?here|stand up|"
    r"sit(?: down)?|"
    r"(?:move|drive|go) (?:forwards?|backwards?))(?: (?:at|to) me| hello| goodbye)?"
)
_ANY = r"(?:\S+ ){0,3}"
_MINE = (
    r"(?:e ?mails?|mail|inbox|messages?|texts?|voicemails?|calendar|schedule|agenda|"
    r"appointments?|meetings?|bank|balance|account|order|package|parcel|flight|phone|commute)"
)


def _read(heard: Heard, _: Context) -> Arguments:
    return {"is_look_up": is_question(heard.words)}


@skill(patterns=NAMING_A_MODE, is_tool=False)
def unable_mode(context: Context, mode: str) -> Result:
    """Says that there is no mode of that name."""
    return Result(context.say("mode.unknown", mode=mode), "confused")


@skill(
    patterns=[
        r"(?:turn|switch|shut|power|put) (?:(?:on|off|up|down) .+|(?:the|my|all) .+ (?:on|off))",
        rf"(?:turn|set|dim|brighten|open|close|shut|lock|unlock|start|stop|preheat|raise|lower|"
        rf"make|mute) {_ANY}{_DEVICE}\b.*|{_ANY}{_DEVICE} (?:on|off)",
        rf"(?:keep|leave) {_ANY}{_DEVICE} (?:on|off|open|closed|shut|running)\b.*",
        rf"run (?:the |my )?(?:\S+ )?{_DEVICE}\b.*",
        rf"(?:is|are) (?:the|my) {_ANY}{_DEVICE} (?:still )?(?:on|off|open|closed|locked)",
        r"play (?!(?:a |another )?game|with\b|dead\b|along\b|20 questions|i spy).+",
        rf"(?:louder|quieter|pause|resume|skip|shuffle|stop|next|previous) {_ANY}{_MEDIA}",
        r"(?:call|phone|dial|text|e ?mail|message|facetime) "
        r"(?!(?:me|you|yourself|it|is|are|of|in|heads|tails)\b).+",
        rf"(?:(?:do|give me) an? )?{_MOVE}|shut (?:yourself )?down|(?:turn|switch) yourself off",
        r"(?:what|how)\w* .*\b(?:stock|shares?|bitcoin) (?:price|at|doing|worth|trading)\b.*",
        r"(?:who (?:won|is winning)|(?:whats|what was) the score)\b.*\b"
        r"(?:yesterday|today|tonight|last night|this weekend)",
        r"(?:send|reply to|forward) .+",
        r"(?:order|buy|book|reserve) (?:me |us )?(?:an?|some|more) .+",
        rf"(?:check|read|open|show|find|track|cancel|wheres|whats (?:on|in))(?: me)? my "
        rf"{_ANY}{_MINE}\b.*",
        rf"(?:(?:do i have|have i got|are there) (?:any )?|any )(?:new |unread )?{_MINE}\b.*",
        rf"(?:(?:whats|what is|what are|hows|how is|tell me|read|give me|any)(?: me)? {_ANY})?"
        r"(?:news|headlines|traffic|stock market)(?: (?:today|like|doing|this morning))*",
        r"(?:navigate|directions|give me directions|get directions) (?:to )?.+",
        r"(?:google|search (?:the (?:web|internet)|online|google)) .+",
        r"what (?:have i got|do i have) (?:on|planned|scheduled|coming up)(?: for)?(?: \w+){0,2}",
        r"(?:(?:start|stop|reset|run|set) )?(?:an? |the |my )?stop ?watch",
        r"(?:whats|what is|hows|how is) your battery(?: level| life)?",
        r"how much (?:battery|charge) (?:do you have|have you got)(?: left)?",
        r"take an? (?:photo|picture|selfie|video)\b.*",
        r"(?:bring|fetch|make) me (?:an? |some )?"
        r"(?:cup|glass|coffee|tea|sandwich|drink|beer|water)\b.*",
    ],
    read=_read,
    is_tool=False,
)
def unable(context: Context, is_look_up: bool = False) -> Result:
    """Says that nothing here can do what was asked, and how that can be changed."""
    no = context.say("unable.look_up" if is_look_up else "unable.do")
    return Result(f"{no} {context.say('unable.how_to_add')}", "embarrassed", note=no)


@skill(is_tool=False)
def unable_later(context: Context) -> Result:
    """Says that something can be done only at once."""
    return Result(context.say("unable.later"), "embarrassed")


@skill(is_tool=False)
def unable_condition(context: Context) -> Result:
    """Says that nothing can be done on a condition."""
    return Result(context.say("unable.condition"), "embarrassed")


@skill(is_tool=False)
def unable_unclear(context: Context, example: str) -> Result:
    """Says that a request was not understood, and gives one that would be."""
    return Result(context.say("unable.unclear", example=example), "confused")
