"""Takes out of a text what is for the eye alone: markup, emoji, links and stage directions."""

import re

from mochiface.voice.feelings import LABELS

EMOJI = "\U0001f000-\U0001faff\u2300-\u23ff\u25a0-\u27bf\u2b00-\u2bff\u203c\u2049"
_JOINERS = "\ufe0e\ufe0f\u20e3\U000e0020-\U000e007f"
_PICTURE = re.compile(f"[{EMOJI}](?:[{_JOINERS}]|\u200d[{EMOJI}]?)*|[{_JOINERS}]")
_LINK = re.compile(r"!?\[([^\]]*)\]\(\S*\)")
_ADDRESS = re.compile(r"<?(?:https?://|www\.)\S+?(?=[.,;:!?)\]]*(?:\s|$))", re.IGNORECASE)
_TAG = re.compile(r"</?[a-zA-Z][\w:-]*(?:\s+[\w-]+=[^<>]*)?\s*/?>|<\|[^<>]*\|>|\{\{[^{}]*\}\}")
_LIST_MARK = re.compile(r"^\s*(?:[-*+•>#]+|\d{1,2}[.)])\s+(?=\S)")
_TIMES = re.compile(r"(?<=\d)(?:\*|\s\*\s)(?=\d)")
_SIGNS = re.compile(r"[*`~•]+|(?<!\w)_+|_+(?!\w)|(?<![A-Z])#+|#{2,}|[\x00-\x08\x0e-\x1f\x7f]")
# A label or a citation. An index or a list of numbers is part of the sentence.
_BRACKETED = re.compile(r"\[([^\W\d][^\[\]]{0,39}|(?<!\w\[)\d{1,2})\]")
_OPENING_LABEL = re.compile(rf"^\s*\(({'|'.join(LABELS)})\)", re.IGNORECASE)
# Stars around words that come before a sentence, or stand in place of one.
_OPENING_ACTION = re.compile(r"^\s*\*([a-z][^*]{0,40} [^*]{1,40})\*(?=\s*$|\s+[A-Z][a-z])")
_FORMULA = (
    (re.compile(r"\$([^$]*\\[^$]*)\$"), r"\1"),
    (re.compile(r"\\(?:text|mathrm|mathbf|boxed)\{([^{}]*)\}"), r"\1"),
    (re.compile(r"\\d?frac\{([^{}]*)\}\{([^{}]*)\}"), r"\1/\2"),
    (re.compile(r"\\(?:times|cdot)\b"), "×"),
    (re.compile(r"\\[()\[\]]|\$\$"), " "),
)
_STARRED = re.compile(r"(?<![*\w])\*([^\W\d][^*]{0,80})\*(?![*\w])|\(([^\W\d][^()]{0,60})\)")
_ACTION = re.compile(
    r"(?:\w+ly )?(?:(?:beep|blink|bow|chirp|clap|clear|cough|flick|frown|gasp|giggl|grin|groan|"
    r"hiss|hum|laugh|lean|lick|look|meow|nod|paus|purr|roll|shrug|sigh|smil|smirk|sniff|sob|"
    r"stretch|tilt|wag|wav|whirr?|whisper|wink|yawn|blush|chuckl)(?:e?s|[bdgmp]?ing)\b.*|"
    r"(?:sigh|yawn|purr|giggle|gasp|wink|smile|grin|sob|sniff|pause))",
    re.IGNORECASE,
)


def plain(text: str) -> str:
    """The words to pronounce, or "" if there are none. Every word of the text is kept."""
    text = _TAG.sub(" ", _ADDRESS.sub("", _LINK.sub(r"\1", text)))
    text = _TIMES.sub(" × ", _LIST_MARK.sub("", _PICTURE.sub(" ", text)))
    text = re.sub(r"\(\s*\)|[\[\]_|]", " ", _SIGNS.sub("", text))
    text = re.sub(r" (?=[.,;:!?]+(?: |$))", "", " ".join(text.split())).lstrip(",;: ")
    return text if any(character.isalnum() for character in text) else ""


def take_cues(text: str) -> tuple[str, list[str]]:
    """A model's text without its asides, and those: tags, stage directions, then emoji."""
    cues: list[str] = []

    def tag(found: re.Match[str]) -> str:
        cues.append(found[1])
        return " "

    def direction(found: re.Match[str]) -> str:
        words = found[1] or found[2]
        # "I *really* do" is emphasis. "*wags tail* Hello" is not speech.
        if not _ACTION.fullmatch(words.strip(" .!")):
            return found[0]
        cues.append(words)
        return " "

    for pattern, words in _FORMULA:
        text = pattern.sub(words, text)
    text = _LINK.sub(r"\1", text)
    for aside in (_BRACKETED, _OPENING_LABEL, _OPENING_ACTION):
        text = aside.sub(tag, text)
    text = _STARRED.sub(direction, text)
    return text, cues + _PICTURE.findall(text)
