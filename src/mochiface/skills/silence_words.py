"""Reads a request for silence, and for how long it is wanted."""

import re
from datetime import datetime, timedelta

from mochiface.skills.timers.when import find_parts, is_all_when, read_when, settled

HUSH = r"(?:(?:be|keep|stay|remain) )?(?:quiet|silent)|silence|shut up|zip it|s?hush|shh+"
SILENCE = (
    rf"{HUSH}|go quiet|stop (?:talk|speak)ing|no (?:more )?(?:sounds?|noise|talking)|"
    r"(?:dont|do not) (?:talk|speak|say (?:anything|a word)|make (?:a sound|any noise)|"
    r"(?:disturb|bother|interrupt)(?: me| us)?)|leave (?:me|us) (?:alone|in peace)|"
    r"(?:(?:can|could) i have|i need|give me) (?:some )?(?:peace(?: and quiet)?|quiet|silence)"
)
_MOMENT = r"for (?:just )?(?:a|1|a few|\d+(?= sec)) (?:second|minute|min)s?"
UNTIL_TOLD = r"(?:until|till) (?:i (?:say|tell|ask|unmute)\b.*|further notice)"
_SPAN = re.compile(
    r" ((?:until|till) .+|for .*\b(?:(?:second|minute|min|hour|day|week|month)s?|(?:to)?night|"
    r"morning|afternoon|evening|today)\b.*)"
)
_REASON = re.compile(
    r"(?<!^until)(?<!^till)(?<!^can)(?<!^could) (?:im|i|ive|were|we|because|while|as|so) .*"
)


def split_span(words: str) -> tuple[str, str]:
    """A request, and the words at its end that say how long it is for, or ""."""
    found = _SPAN.search(words)
    # In "stop, I have been waiting for an hour" it belongs to the reason.
    if not found or _REASON.search(words[: found.start()]):
        return words, ""
    return words[: found.start()], _REASON.sub("", found[1])


def is_long(span: str) -> bool:
    """To fall silent is no answer to such a span, as it would pass for having agreed to it."""
    return bool(span) and not re.fullmatch(_MOMENT, span)


def seconds_of_span(words: str, now: datetime, is_time_known: bool) -> int | None:
    """For words such as "for an hour" and "until seven". A time of day is the next such one."""
    words = re.sub(r"(?<=^for )(?:the next|just) ", "", words)
    words = re.sub(r"^for (?=hour$)", "for an ", words)
    words = re.sub(r"^(?:until|till) (?=tomorrow|tonight|\w+day)", "", words)
    if not is_all_when(words):
        return None
    when = settled(read_when(find_parts(words), now), now, is_for_waking=True)
    if not (when.clock and is_time_known) or when.repeat:
        return when.seconds
    days = [when.day] if when.day else [now.date(), now.date() + timedelta(1)]
    ends = (datetime.combine(day, at) for day in days for at in when.clock.choices)
    end = min((each for each in ends if each > now), default=None)
    # By timestamps, since daylight saving may begin or end before then.
    return round(end.timestamp() - now.timestamp()) if end else None
