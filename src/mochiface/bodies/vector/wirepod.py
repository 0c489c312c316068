"""Words in the form that wire-pod speaks whole.

It cuts each piece of a streamed reply once, at `...`, `.'`, `."`, `.`, `?` or `!`, and loses what
follows that mark's second occurrence. It takes `{{name||value}}` for a command. So each piece has
one mark, at its end, and no brace but those of our own commands.
"""

import re
import unicodedata
from collections.abc import Iterator

# SayText takes no more.
_MOST_BYTES = 1023

_ANIMATIONS = {
    "happy": ("happy", "confident", "cool", "winking", "relaxed", "delicious"),
    "veryHappy": ("laughing", "funny", "silly"),
    "celebrate": ("surprised",),
    "love": ("loving", "kissy"),
    "sad": ("sad", "embarrassed"),
    "verySad": ("crying",),
    "angry": ("angry",),
    "frustrated": ("bored",),
    "dartingEyes": ("worried", "suspicious", "shocked"),
    "confused": ("confused", "dizzy"),
    "thinking": ("thinking", "curious"),
}
_ANIMATION_OF = {feeling: name for name, feelings in _ANIMATIONS.items() for feeling in feelings}

_PLAIN = str.maketrans(
    dict.fromkeys('{}|^*#"“”„«»「」', " ")
    | dict.fromkeys("。\uff0e।\u06d4\u0589።", ". ")
    | dict.fromkeys("\uff1f؟", "? ")
    | {"\uff01": "! ", "…": "...", "&": " and ", "@": " at ", "’": "'", "\u2018": "'"}
)
_DOTS = (
    (re.compile(r"(?<![\w.])\.(?=\d)|(?<=\d)\.(?=\d)"), " point "),
    (re.compile(r"(?<=\w\w)\.(?=[a-z]{2})"), " dot "),
    (re.compile(r"\.(?: ?\.)+(?=.*\w)"), ", "),
    # What is left is a short form, as in "Dr." and "U.S.", since the text is one sentence.
    (re.compile(r"\.(?=.*\w)"), " "),
)
_PIECE = re.compile(r"([^.?!]+)([.?!]*)")


def pieces_of(sentence: str, feeling: str) -> list[str]:
    """One sentence as pieces to stream, each on its own. There are none if it has no words."""
    # Symbols go too: wire-pod drops emoji, and what they stood between would then meet.
    text = "".join(
        " " if unicodedata.category(each) in ("So", "Cc", "Cs", "Cn") and each != "°" else each
        for each in sentence.translate(_PLAIN)
    )
    text = " ".join(text.split())
    for pattern, spoken in _DOTS:
        text = pattern.sub(spoken, text)
    pieces = []
    for words, marks in _PIECE.findall(text):
        words = " ".join(map(_spell_out, words.split())).replace(" ,", ",").strip(",;:' ")
        if any(each.isalnum() for each in words):
            *full, last = within_limit(words, spare_bytes=1)
            pieces += [f"{part}. " for part in full] + [f"{last}{marks[:1] or '.'} "]
    if pieces and feeling in _ANIMATION_OF:
        pieces[0] = f"{{{{playAnimationWI||{_ANIMATION_OF[feeling]}}}}} {pieces[0]}"
    return pieces


def wordless(feeling: str) -> list[str]:
    """Pieces that he acts and does not say.

    An empty reply would get a spoken error, and a stop alone is reported to crash wire-pod. An
    animation between two stops is reported to work.
    """
    return [". ", f"{{{{playAnimationWI||{_ANIMATION_OF.get(feeling, 'thinking')}}}}}. "]


def within_limit(text: str, spare_bytes: int = 0) -> Iterator[str]:
    """Parts that he can say in one go, cut between words where there are any."""
    most = _MOST_BYTES - spare_bytes
    while len(data := text.encode(errors="ignore")) > most:
        text, head = data.decode(), data[:most].decode(errors="ignore")
        head = head.rpartition(" ")[0] or head
        yield head
        text = text[len(head) :].lstrip()
    yield data.decode()


def _spell_out(word: str) -> str:
    """Writes AI as "A I". wire-pod would write "A. I.", and then cut the piece there."""
    bare = [c for c in unicodedata.normalize("NFD", word) if unicodedata.category(c) != "Mn"]
    return "A I" if "".join(bare).strip(",;:'") == "AI" else word
