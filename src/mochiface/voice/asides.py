"""Finds what a model writes beside its words: labels of feeling, stage directions and citations.

The same marks serve for emphasis and for answers, as in "the *rolls*" or "it is [B]". So words are
taken for an aside only where they stand outside the sentence. In doubt they are kept.
"""

import re

from mochiface.packs.languages import ENGLISH
from mochiface.voice.feelings import LABELS
from mochiface.voice.markup import LINK, PICTURE

_FORMULA = (
    (re.compile(r"\$([^$]*\\[^$]*)\$"), r"\1"),
    (re.compile(r"\\(?:text|mathrm|mathbf|boxed)\{([^{}]*)\}"), r"\1"),
    (re.compile(r"\\d?frac\{([^{}]*)\}\{([^{}]*)\}"), r"\1/\2"),
    (re.compile(r"\\(?:times|cdot)\b"), "×"),
    (re.compile(r"\\sqrt\{([^{}]*)\}"), r"√\1"),
    (re.compile(r"\^\{([^{}]*)\}"), r"^\1"),
    (re.compile(r"\\[()\[\]]|\$\$"), " "),
)
_MARKED = re.compile(
    r"\[([^\W\d][^\[\]]{0,39}|(?<![a-zA-Z_]\[)\d{1,2}|(?<=[a-z]{3}\[)\d{1,2}(?=\][.,]))\]|"
    r"(?<![*a-zA-Z\d])\*([^\W\d][^*]{0,80})\*(?![*a-zA-Z\d])|"
    r"[(\uff08【]([^\W\d][^()\uff08\uff09【】]{0,60})[)\uff09】]"
)
# These are hardly ever anything but a direction.
_NOISE = re.compile(
    r"(?:\w+ly )?(?:sighs|giggles|chuckles|laughs|gasps|yawns|purrs|winks|shrugs|nods|grins|"
    r"blushes|smirks|smiles|sobs|groans|pauses|whispers|sigh|ahem)(?: \w+ly)?",
    re.IGNORECASE,
)
_ACTION = re.compile(
    r"(?:\w+ly )?(?:(?:beep|blink|bow|chirp|clap|clear|cough|flick|frown|gasp|giggl|grin|groan|"
    r"hiss|hum|laugh|lean|lick|look|meow|nod|paus|purr|roll|shrug|sigh|smil|smirk|sniff|sob|"
    r"stretch|tilt|wag|wav|whirr?|whisper|wink|yawn|blush|chuckl)(?:e?s|[bdgmp]?ing)\b.*|"
    r"(?:sigh|yawn|purr|giggle|gasp|wink|smile|grin|sob|sniff|pause))",
    re.IGNORECASE,
)
_VERB_FIRST = re.compile(r"(?:[a-z]+ly )?[a-z]+(?:[^s\W]s|ing) ")
_CJK_ACTION = re.compile(
    r"(?=\D{1,12}$).*(?:笑|[点點摇搖歪低抬][头頭]|[叹嘆歎]|眨|[挥揮拍招]手|尾巴|哭|鼓掌|[耸聳]肩|"
    r"哈欠|[脸臉][红紅]|[轻輕小][声聲]|うなず|頷|ため息|首をかし|手を振|泣|웃|미소|끄덕|한숨)"
)
# A sentence cannot end on one of these, so what follows is a part of it.
_WANTS_MORE = re.compile(
    r"(?:\b(?:an?|the|some|my|your|his|her|its|our|their|those|these|of|in|on|to|for|with|and|or|"
    r"is|are|was|were|am|be|feel|like|love|he|she|it|option|answer|number|step|press|choose|pick)"
    r"|['’](?:s|m|re)|[:=])\s*$",
    re.IGNORECASE,
)
_ENDED = re.compile(r"(?:^|[.!?…。\uff01\uff1f][\"”’]?)\W*$")
_GOES_ON = re.compile(r"\s*(?:[a-z]|[.,;!?])")


def take_cues(text: str, language: str = ENGLISH) -> tuple[str, list[str]]:
    """A model's text without its asides, and those: labels and stage directions, then emoji."""
    for pattern, words in _FORMULA:
        text = pattern.sub(words, text)
    text = LINK.sub(r"\1", text)
    kept, cues, at = "", [], 0
    for found in _MARKED.finditer(text):
        kept, at = kept + text[at : found.start()], found.end()
        words = found[1] or found[2] or found[3]
        if _is_aside(found[0][0], words.strip(" .!"), kept, text[at:], language):
            cues.append(words)
            kept += " " if kept[-1:].isascii() else ""
        else:
            kept += found[0]
    kept += text[at:]
    return kept, cues + PICTURE.findall(kept)


def _is_aside(mark: str, words: str, before: str, after: str, language: str) -> bool:
    if _CJK_ACTION.match(words):
        return mark != "*" or bool(_ENDED.search(before))
    after = PICTURE.sub("", after)
    is_label = mark != "*" and words.lower() in LABELS
    is_noise = bool(_NOISE.fullmatch(words))
    is_action = is_noise or bool(_ACTION.fullmatch(words))
    if _ENDED.search(before):
        if is_label or is_noise:
            return True
        if _GOES_ON.match(after):
            return False
        return is_action or _is_direction(mark, words, bool(before.strip()), after, language)
    if _WANTS_MORE.search(before):
        return False
    if words.isdigit():
        return not any(character.isalnum() for character in after)
    if mark == "[" and (is_label or is_action):
        return True
    is_set_off = mark != "*" or before.rstrip().endswith((",", "—"))
    return (is_noise and is_set_off) or (is_action and not after.strip())


def _is_direction(mark: str, words: str, is_last: bool, after: str, language: str) -> bool:
    """For words that we do not know, which stand before a sentence, after one, or alone."""
    is_before = any(character.isalnum() for character in after)
    if words.isdigit():
        return is_last or is_before
    if mark == "[":
        return len(words) > 1 and (is_before or is_last or words.islower())
    if not words[0].islower():
        return False
    if mark == "*" and (language != ENGLISH or re.match(r"\s+[A-Z][a-z]", after)):
        return True
    return bool(_VERB_FIRST.match(words)) or (language != ENGLISH and is_before)
