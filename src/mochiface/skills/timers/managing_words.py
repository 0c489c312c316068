"""Reads a request about timers, alarms or reminders that exist: to list, cancel or change them."""

import re
from collections.abc import Callable
from dataclasses import replace

from mochiface.skills.context import Context
from mochiface.skills.declaration import Arguments, Reader
from mochiface.skills.heard import Heard
from mochiface.skills.keywords import keywords
from mochiface.skills.spoken_times import DURATION
from mochiface.skills.timers.choosing import as_which, choose
from mochiface.skills.timers.day_ranges import DAY_RANGE, FOR_GOOD
from mochiface.skills.timers.entries import Entry, Kind
from mochiface.skills.timers.service import Timers
from mochiface.skills.timers.setting_words import (
    ALARM,
    REMINDER,
    TIMER,
    answer_about_time,
    answered_when,
)
from mochiface.skills.timers.when import DAY, DAY_LIST, find_parts

NOUNS: dict[Kind, str] = {"timer": TIMER, "alarm": ALARM, "reminder": REMINDER}
ERASE = (
    r"(?:cancel|delete|remove|clear|erase|scrap|scratch|drop|forget|get rid of|"
    r"ditch|unset|undo|wipe|take away)"
)
END = r"(?:stop|end|kill|dismiss|disable|deactivate|abort|silence|(?:turn|switch|shut|call) off)"
# These are nouns too, as in "bin reminder", so they are verbs only before "the" or the like.
DISCARD = (
    r"(?:bin|trash|junk|chuck|dump|discard|nix|axe|scrub|lose|get shot of|throw (?:away|out)|"
    r"(?:im|i am|were|we are) (?:done|finished) with)(?= (?:the|my|that|this|all|both) )"
)
# Those of a house or a car, which nothing here can reach.
OTHER_ALARMS = r"\b(?:fire|smoke|burglar|security|house|home|car|door|intruder) alarm|alarm system"
WISH = r"(?:i (?:want|need|would like) to |id like to |(?:can|could) i |help me )?"
_YES = r"(?:yes|yeah|yep|sure|that 1|that|it|(?:do|cancel) it|thats (?:it|right|the 1)|correct)"
RESUME = (
    rf"{WISH}(?:(?:resume|un ?pause|un ?skip|re ?(?:enable|activate)|(?:turn|switch) back on|"
    r"(?:dont|do not) skip) (?P<one>.+?)|(?:turn|switch|put) (?P<other>.+) back on)(?: after all)?"
)
IT = r"(?:it|that|that 1|this|this 1)"
ASKING = r"^(?:did|do|does|have|has|is|are|was|will|how|what\w*|when\w*|why|which|who)\b(?! not)"
ONCE = r" (?:just |only |for )*(?:this (?:once|time)|(?:just|only) once)(?: only)?$"
DENIAL = r"\b(?:dont|do not|never|not|didnt|keep)\b"


def of_kind(context: Context, kind: Kind) -> list[Entry]:
    return [each for each in context.service(Timers).known_entries() if each.kind == kind]


def managing(kind: Kind, read: Callable[[Heard, Context, Kind], Arguments | None]) -> Reader:
    """A reader that also takes the answer to "Which one?" and to "To when?"."""

    def reader(heard: Heard, context: Context) -> Arguments | None:
        if heard.asked == "which":
            return _read_choice(heard, context)
        if heard.asked and kind == "timer":
            seconds = answered_when(heard, context).seconds
            return None if seconds is None else {heard.asked: seconds}
        if heard.asked:
            return answer_about_time(heard, context, is_for_waking=kind == "alarm")
        return None if re.search(OTHER_ALARMS, heard.words) else read(heard, context, kind)

    return reader


def _read_choice(heard: Heard, context: Context) -> Arguments | None:
    timers = context.service(Timers)
    now = timers.now()
    offered = [each for each in timers.known_entries() if each.id in timers.offered]
    is_changed = len(offered) < len(timers.offered)
    words = re.sub(r"^(?:(?:i meant?|just|only|its|yes) )+", "", heard.words)
    words = "2nd" if words == "second" else words
    if re.fullmatch(rf"{_YES}(?: {_YES})*", words):
        choice = choose(offered, "", now)
    elif is_changed and re.search(r"\d(?:st|nd|rd|th)\b|second|last", words):
        # One has ended, so the places are not as we said them. Its id fits none, so we ask anew.
        return {"which": f"#{(set(timers.offered) - {each.id for each in offered}).pop()}"}
    else:
        choice = choose(offered, words, now, is_answer=True)
        if (
            len(choice.entries) == len(offered)
            and not choice.is_all
            and not _names_something(words)
        ):
            return None
    if not choice.entries:
        return None
    asked = choose(offered, heard.known.get("which", ""), now)
    named = asked if asked.days else choice
    return {"which": as_which(choice.entries, choice.is_all, named.days, named.is_weekly)}


def _names_something(words: str) -> bool:
    return bool(keywords(re.sub(r"\b(?:set|start|timers?|alarms?|reminders?)\b", "", words)))


def which_in(words: str, context: Context, kind: Kind) -> Arguments | None:
    """The `which` for the object of a verb, or None if that is not one of this kind."""
    mentioned = context.service(Timers).just_mentioned()
    noun = NOUNS[kind]
    if re.fullmatch(rf"{IT}|(?:that|this) {noun}", words) and mentioned:
        return {"which": as_which([mentioned])} if mentioned.kind == kind else None
    first = re.search(rf"\b(?:{'|'.join(NOUNS.values())})\b", words)
    if first:
        if not re.fullmatch(noun, first[0]):
            return None
        which = re.sub(r"^(?:the|my|an?|that|this) (?!2nd)", "", words)
        return {} if re.fullmatch(noun, which) and not which.endswith("s") else {"which": which}
    # "How long on the pasta" needs no noun.
    labels = [keywords(each.label) for each in of_kind(context, kind) if each.label]
    wanted = kind == "timer" and labels and keywords(re.sub(" 1$", "", words))
    return {"which": words} if wanted in labels else None


def read_cancel(heard: Heard, context: Context, kind: Kind) -> Arguments | None:
    words = re.sub(f"{ONCE}|{FOR_GOOD}", "", heard.words)
    arguments = _cancelled_in(replace(heard, words=words), context, kind)
    if arguments is not None and re.search(f"{ONCE}|^{WISH}skip", heard.words):
        return arguments | {"only_next": True} if kind != "timer" else None
    return arguments


def _cancelled_in(heard: Heard, context: Context, kind: Kind) -> Arguments | None:
    words = heard.words if kind == "timer" else _with_plain_days(heard.words, NOUNS[kind])
    if kind != "timer" and re.search(DAY_RANGE, words):
        words = re.sub(rf"^{WISH}(?:pause|suspend|mute)\b", "cancel", words)
    forms = (
        rf"{WISH}(?:{ERASE}|{END}|{DISCARD}|skip|never ?mind|no more|no)(?: about)? (.+?)",
        rf"{WISH}(?:turn|switch|shut|call|take) (.+?) (?:off|away)((?: .+)?)",
        r"i (?:dont|do not|no longer|wont) (?:need|want) (.+?)(?: any ?more|"
        r" after all| any longer)?",
        r"(.+?) (?:off|can go|can be (?:cancell?ed|deleted|removed))",
    )
    if kind != "timer" and (
        found := re.fullmatch(
            r"(?:dont|do not|stop|.*no need to|you neednt|you dont (?:need|have) to)"
            r" (wak|remind)\w* me(?: up)?(.*)",
            words,
        )
    ):
        is_ours = (found[1] == "wak") == (kind == "alarm")
        return {"which": re.sub(" any ?more$", "", found[2]).strip()} if is_ours else None
    if re.search(rf"{ASKING}|\b(?:take|remove|drop) (?:off )?{DURATION} (?:off|from)\b", words):
        return None
    found = next(filter(None, (re.fullmatch(form, words) for form in forms)), None)
    if not found and not heard.is_pattern and not re.search(DENIAL, words):
        found = re.search(rf"\b(?:{ERASE}|{END}) (.+)", words)
    if not found or re.search(r"\b(?:go|goes|going|went) off$", words):
        return None
    target = "".join(found.groups())
    # "Stop it" and "forget it" are also said to a robot that talks too long.
    if re.fullmatch(IT, target) and not re.match(r"cancel|delete|remove|undo|scra|get rid", words):
        return None
    return which_in(target, context, kind)


def _with_plain_days(words: str, noun: str) -> str:
    """Puts "for the week" and "take Friday off my alarm" into words that `choose` reads."""
    before = rf"\b((?:{noun})|off|me|up) for the"
    words = re.sub(f"{before} week$", r"\1 this week", words)
    words = re.sub(f"{before} (?:rest of the )?day$", r"\1 today", words)
    if found := re.fullmatch(
        rf"{WISH}(?:{ERASE}|take|knock|strike|cross|leave) (?:(?:the )?({DAY_LIST})|({DAY})) "
        r"(?:from|off|off of|out of) (.+)",
        words,
    ):
        days = found[2] or "on " + re.sub(r"(?<=day|end)\b", "s", found[1])
        return f"cancel {found[3]} {days}"
    return words


def read_resume(heard: Heard, context: Context, kind: Kind) -> Arguments | None:
    """For a match of `RESUME`."""
    return which_in(heard.groups.get("one") or heard.groups["other"], context, kind)


def read_list(heard: Heard, context: Context, kind: Kind) -> Arguments | None:
    """Any doubt gives them all, which does no harm."""
    words, entries = heard.words, of_kind(context, kind)
    if "unnamed" in heard.groups:
        if not entries:
            return None
        if not (about := heard.groups.get("about")):
            return {}
        found = which_in(about, context, kind)
        return (found or {}) if re.fullmatch(IT, about) else found
    if task := heard.groups.get("task"):
        return (
            {"which": task} if any(keywords(task) == keywords(e.label) for e in entries) else None
        )
    noun = NOUNS[kind]
    is_ours = re.search(r"\b(?:my|i|me|set|left|remaining|running|any|there)\b", words)
    is_general = re.search(rf"\ban? (?:\w+ )?{noun}", words) and not is_ours
    if is_general or re.search(rf"{noun} (?:app|sound|tone|setting|feature|function)s?\b", words):
        return None
    timers = context.service(Timers)
    days = [part for part in find_parts(words) if part.kind in ("day", "clock", "length", "repeat")]
    said = keywords(words) if any(each.label for each in entries) else frozenset()
    named = [each for each in entries if each.label and keywords(each.label) <= said]
    if named:
        return {"which": as_which(named)}
    which = " ".join(part.words for part in days)
    if place := re.search(r"\b(?:next|1st|2nd|3rd) (?=timer|alarm|reminder)", words):
        which = f"the {place[0]}{which}"
    is_useful = which and (kind != "timer" or choose(entries, which, timers.now()).entries)
    return {"which": which.strip()} if is_useful else {}


def read_verb(verbs: str) -> Callable[[Heard, Context, Kind], Arguments | None]:
    """For a verb that needs only an object, such as "pause". With one timer it needs none."""

    def read(heard: Heard, context: Context, kind: Kind) -> Arguments | None:
        found = re.search(
            rf"\b(?:{verbs})(?: (.+?))?(?: on hold| on pause| for a \w+| for now)?$", heard.words
        )
        if not found or re.search(f"{ASKING}|{DENIAL}", heard.words[: found.start()]):
            return None
        if not found[1] or re.fullmatch(IT, found[1]):
            is_resuming = "resume" in verbs
            return {} if any(e.is_paused == is_resuming for e in of_kind(context, kind)) else None
        return which_in(found[1], context, kind)

    return read
