"""Takes out of a text what is for the eye alone: markup, emoji and links.

A sign that carries meaning, as in "3~5" or "2**3", is put into words first.
"""

import html
import re

from mochiface.packs.languages import ENGLISH

EMOJI = "\U0001f000-\U0001faff\u2300-\u23ff\u25a0-\u27bf\u2b00-\u2bff\u203c\u2049"
_JOINERS = "\ufe0e\ufe0f\u20e3\U000e0020-\U000e007f"
PICTURE = re.compile(f"[{EMOJI}](?:[{_JOINERS}]|\u200d[{EMOJI}]?)*|[{_JOINERS}]")
LINK = re.compile(r"!?\[([^\]]*)\]\(\S*\)")
_ADDRESS = re.compile(r"<?(?:https?://|www\.)\S+?(?=[.,;:!?)\]]*(?:\s|$))", re.IGNORECASE)
_TAG = re.compile(
    r"</[a-z][\w:-]*>|<[a-z][\w:-]*(?:(?:\s+[\w-]+=[^<>]*)\s*/?|\s*/)>|^\s*<[a-z][\w:-]*>(?=\S)|"
    r"<(?:[abipsu]|br|hr|em|strong|span|div|code|pre|kbd|mark|small|su[bp]|[ou]l|li|h\d|t[dhr]|"
    r"table|blockquote|script|speak|answer|response|output|eos|\w+_\w+)>|"
    r"<\|[^<>]*>|<\w+\|>|\{\{[^{}]*\}\}",
    re.IGNORECASE,
)
_KEY = re.compile(r"<([^\W\d][\w-]*)>")
_ENTITY = re.compile(r"&(?:#\d{1,7}|#[xX][\da-fA-F]{1,6}|[a-zA-Z]\w{1,30});")
_LIST_MARK = re.compile(r"^\s*(?:[-*+•#]+|>+(?! ?\d)|\d{1,2}[.)])\s+(?=\S)")
_SIGNS = re.compile(r"[*`~•]+|(?<!\w)_+|_+(?!\w)|(?<![A-Z])#+|#{2,}|[\x00-\x08\x0e-\x1f\x7f]")

# One side of a sum: a number, a bracket or a letter by itself.
_LEFT = r"(?:(?<=[\d)])|(?<=(?<![\w*'’])[a-zA-Z]))"
_RIGHT = r"(?=[-−]?\d|\(|[a-zA-Z](?![\w*'’]))"
_TILDE = "[~\uff5e\u301c]"
# Each sign, in English and in a form that any language's voice reads.
_MEANINGS = [
    (re.compile(sign), english, other)
    for sign, english, other in (
        (
            rf"{_LEFT}(?:\*\*|\s\*\*\s){_RIGHT}|(?<=\w)<sup>(?=[-−]?\d+</sup>)",
            " to the power of ",
            "^",
        ),
        (
            rf"{_LEFT}\*{_RIGHT}|(?<=[\w)%])\s\*\s(?=[-\w($£€])|(?<=\d) ?[•✖]\ufe0f? ?(?=\d)",
            " × ",
            " × ",
        ),
        (r"(?<=\d) ?\u2795 ?(?=\d)", " + ", " + "),
        (r"\u2796(?= ?\d)", "−", "−"),
        (r"(?<=\d) ?➗ ?(?=\d)", " ÷ ", " ÷ "),
        (r"</?sub>|(?<=\d)_(?=\d{3})", "", ""),
        (
            rf"(?:(?<=[\d%°])|(?<=°[CF])|(?<=[\d ][ap]m))(?:{_TILDE}| {_TILDE} )(?=[-−$£€]?\d)|"
            rf"(?<=\w){_TILDE}(?=\d)|(?<=day){_TILDE}(?=[A-Z])",
            " to ",
            "–",
        ),
        (rf"\b(about|around|roughly|approximately) {_TILDE}(?=\S)", r"\1 ", r"\1 "),
        (rf"(?<!~){_TILDE} ?(?=[-−$£€]?\d)", "about ", "≈"),
        (r"(?<![\w&#])#(?=\d+\b)", "number ", "№"),
        (r"\b(I|[Ww]e) [❤♥]\ufe0f? (?=\w)", r"\1 love ", r"\1 "),
    )
]
_BOLD = re.compile(r"(?<![\w)*])\*\*(?=\S)([^*]+)(?<=\S)\*\*(?!\d)")


def plain(text: str, language: str = ENGLISH) -> str:
    """The words to pronounce, or "" if there are none. Every word of the text is kept."""
    text = _BOLD.sub(r"\1", _ADDRESS.sub("", LINK.sub(r"\1", text)))
    is_english = language == ENGLISH
    for sign, english, other in _MEANINGS:
        text = sign.sub(english if is_english else other, text)
    text = _KEY.sub(r" \1 ", _TAG.sub(" ", text))
    text = _ENTITY.sub(lambda found: html.unescape(found[0]), text)
    text = _SIGNS.sub(_gap, _LIST_MARK.sub("", PICTURE.sub(" ", text)))
    text = re.sub(r"\(\s*\)|[\[\]_|]", " ", text)
    text = re.sub(r" (?=[.,;:!?]+(?: |$))", "", " ".join(text.split())).lstrip(",;: ")
    return text if any(character.isalnum() for character in text) else ""


def _gap(sign: re.Match[str]) -> str:
    """Two numbers must not become one."""
    around = sign.string[sign.start() - 1 : sign.start()] + sign.string[sign.end() : sign.end() + 1]
    return " " if len(around) == 2 and around.isdigit() else ""
