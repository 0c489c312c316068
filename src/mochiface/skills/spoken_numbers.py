"""Reads English numbers as people say or type them.

`in_figures` rewrites the numbers in a sentence, so that a pattern needs only `NUMBER` to find one.
"""

import re
import unicodedata
from fractions import Fraction

# One unsigned number in the text that `in_figures` gives: 12, 2.5, 3/4 or 1 1/3.
NUMBER = r"(?:\d+ \d+/\d+|\d+/\d+|\d+(?:\.\d+)?)"
MOST_DIGITS = 40

_DIGITS = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine")
_TENS = "twenty|thirty|forty|fifty|sixty|seventy|eighty|ninety"
_TEENS = "ten|eleven|twelve|(?:thir|four|fif|six|seven|eigh|nine)teen"
_SCALES = {"dozen": 12, "hundred": 100, "thousand": 10**3, "million": 10**6}
_SCALES |= {"billion": 10**9, "trillion": 10**12}
_SCALE = "|".join(_SCALES)
NUMBER_WORD = rf"(?:{'|'.join(_DIGITS)}|{_TEENS}|{_TENS}|hundred|thousand|million|billion)\b"
_MOST_WORDS = 24
_PLACES = (
    *("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth"),
    *("tenth", "eleventh", "twelfth", "thirteenth", "fourteenth", "fifteenth", "sixteenth"),
    *("seventeenth", "eighteenth", "nineteenth", "twentieth"),
)
_ORDINALS = {word: at for at, word in enumerate(_PLACES, 1)} | {"thirtieth": 30, "hundredth": 100}
_PARTS = {"half": 2, "halve": 2, "quarter": 4} | {w: n for w, n in _ORDINALS.items() if n > 2}
_PART = "|".join(_PARTS)
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)(?:[a-z]*(?:ary|ber)|ch|il|e|y|ust)?"


def in_figures(text: str) -> str:
    """The text in lower case, with its numbers in figures and all else as it was.

    "Two and a half" gives 2.5, "three quarters" 3/4 and "twenty-first" 21st. Numbers said one after
    another stay apart: "seven thirty" gives "7 30". These are left, since only the rest of the
    sentence can tell what they mean: "minus", a lone "half" or "quarter", and "second" as in
    "a twenty second timer".
    """
    text = " ".join(text.lower().replace("−", "-").split())
    text = re.sub("[¼-¾⅐-⅞]", lambda found: f" {unicodedata.normalize('NFKC', found[0])}", text)
    text = " ".join(text.replace("\N{FRACTION SLASH}", "/").split())
    text = re.sub(r"(?<![\d.,])\d{1,3}(?:,\d{3})+(?!,?\d)", lambda n: n[0].replace(",", ""), text)
    text = re.sub(r"(?<![\w.])\.(?=\d)", "0.", text)
    text = re.sub(r"-and-a-(?=half|quarter)", " and a ", text)
    text = re.sub(r"\bnought\b", "zero", text)
    text = re.sub(rf"\b(half|quarter)(?: of)? a (?=(?:{_SCALE})\b)", _part_of_scale, text)
    text = re.sub(rf"\ba (?=(?:{_SCALE})\b)", "one ", text)
    text = re.sub(
        rf"\b{NUMBER_WORD}(?:(?:[ -]|(?<=[dn]) and |(?<=d|n), ){NUMBER_WORD})*",
        _whole_numbers,
        text,
    )
    text = re.sub(r"(?:\b(\d+) |(?<!the )(?<!\S))point ((?:(?:\d+|oh|o)\b ?)+)", _decimal, text)
    text = re.sub(rf"\b(\d+|an?)[ -]({_PART})(s?)\b(?! (?:past|to|after|till?) \d)", _part, text)
    text = re.sub(r"(?<![\d./])(\d{1,40}) and (\d{1,4})/([1-9]\d{0,3})\b(?![./]\d)", _mixed, text)
    text = re.sub(rf"(?<![\d./])(\d{{1,40}}(?:\.\d{{1,40}})?)((?: (?:{_SCALE})\b)+)", _scaled, text)
    return re.sub(rf"\b(?:([2-9]0)[ -])?({'|'.join(_ORDINALS)})\b", _ordinal, text)


def read_number(text: str) -> Fraction | None:
    """The number that the whole text is, such as "minus four" or "1,200". None if it is not one."""
    figures = in_figures(text).rstrip(".?!")
    figures = {"half": "1/2", "quarter": "1/4", "a couple": "2", "dozen": "12"}.get(
        figures, figures
    )
    found = re.fullmatch(rf"(minus |negative |[-–] ?)?({NUMBER})", figures)
    if not found or len(found[2]) > MOST_DIGITS or re.search(r"/0+$", found[2]):
        return None
    value = sum(map(Fraction, found[2].split()), Fraction())
    return -value if found[1] else value


def read_ordinal(text: str) -> int | None:
    """The position that the whole text names, such as "the second" or "21st"."""
    figures = in_figures("the " + text.strip().lower().removeprefix("the ")).rstrip(".?!")
    found = re.fullmatch(r"the (\d{1,9})(?:st|nd|rd|th)(?: 1)?", figures)
    return int(found[1]) if found else None


def ordinal(number: int) -> str:
    """1st, 2nd, 3rd, 11th and so on."""
    ending = {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th")
    return f"{number}{'th' if 11 <= number % 100 <= 13 else ending}"


def _part_of_scale(found: re.Match[str]) -> str:
    return "0.5 " if found[1] == "half" else "0.25 "


def _whole_numbers(found: re.Match[str]) -> str:
    """A run of number words, as the longest numbers that it can be split into."""
    words = re.findall(r"[a-z]+,?", found[0])
    figures: list[str] = []
    at = 0
    # In "2.5 million" and "two point five million" the scale belongs to all that comes before it.
    is_decimal = found.string.endswith("point ", 0, found.start())
    while at < len(words):
        most = 1 if is_decimal and words[at] in _DIGITS else _MOST_WORDS
        for end in range(min(len(words), at + most), at, -1):
            is_cut_short = end < len(words) and words[end] in _SCALES and "and" in words[at:end]
            if not is_cut_short and (value := _whole_number(words[at:end])) is not None:
                figures.append(f"{value}{',' * words[end - 1].endswith(',')}")
                at = end
                break
        else:
            figures.append(words[at])
            at += 1
    return " ".join(figures)


def _whole_number(words: list[str]) -> int | None:
    from text_to_num import text2num

    words = [word.rstrip(",") for word in words]
    if words[0] in _SCALES or "and" in (words[0], words[-1]) or (words[0] == "zero" and words[1:]):
        return None
    try:
        return int(text2num(" ".join(words), "en"))
    except ValueError:
        return None


def _decimal(found: re.Match[str]) -> str:
    digits = re.sub("oh?", "0", found[2]).replace(" ", "")
    return f"{found[1] or 0}.{digits}{' ' * found[2].endswith(' ')}"


def _part(found: re.Match[str]) -> str:
    count = "1" if found[1].startswith("a") else found[1]
    # "Twenty third" is a position, and "twenty thirds" a fraction.
    if count != "1" and not found[3] and found[2] != "quarter":
        return found[0]
    return f"{count}/{_PARTS[found[2]]}"


def _mixed(found: re.Match[str]) -> str:
    if found[3] in ("2", "4") and int(found[2]) < int(found[3]):
        return found[1] + str(int(found[2]) / int(found[3]))[1:]
    return f"{found[1]} {found[2]}/{found[3]}"


def _scaled(found: re.Match[str]) -> str:
    value = Fraction(found[1])
    for scale in found[2].split():
        value *= _SCALES[scale]
    return str(value) if value < 10**MOST_DIGITS else found[0]


def _ordinal(found: re.Match[str]) -> str:
    tens, position = int(found[1] or 0), _ORDINALS[found[2]]
    if found[2] == "second":
        before = found.string[max(0, found.start() - 12) : found.start()]
        after = found.string[found.end() : found.end() + 16]
        is_a_date = re.search(rf"\b{_MONTH} $", before) or re.match(rf" (?:of )?{_MONTH}\b", after)
        is_a_length = tens and re.match(" (?:timer|countdown|alarm|one|1)", after)
        if not is_a_date and (is_a_length or not re.search(r"\b(?:the|my) $", before)):
            return found[0]
    if tens and position > 9:
        return f"{tens} {ordinal(position)}"
    return ordinal(tens + position)
