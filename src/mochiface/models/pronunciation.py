"""Respells what an English Piper voice would get wrong. Captions keep the text as it was written.

Left alone it says "dollar three point five zero" and "one slash three". Plain numbers and ordinals
stay in figures, since its espeak-ng reads those well.
"""

import re
import unicodedata
from collections.abc import Callable

from mochiface.models.pronunciation_dates import DATES_AND_TIMES, ordinal

# The unit, its hundredth, and several of those.
_MONEY = {
    "$": ("dollar", "cent", "cents"),
    "£": ("pound", "penny", "pence"),
    "€": ("euro", "cent", "cents"),
}
_SCALES = {"k": "thousand", "m": "million", "b": "billion", "bn": "billion", "t": "trillion"}
_UNITS = {
    "km/h": "kilometers per hour",
    "m/s": "meters per second",
    "mph": "miles per hour",
    "km": "kilometers",
    "cm": "centimeters",
    "mm": "millimeters",
    "kg": "kilograms",
    "mg": "milligrams",
    "ml": "milliliters",
    "lbs": "pounds",
    "lb": "pounds",
    "oz": "ounces",
    "ft": "feet",
    "tsp": "teaspoons",
    "tbsp": "tablespoons",
    "min": "minutes",
    "hrs": "hours",
    "°C": "degrees Celsius",
    "°F": "degrees Fahrenheit",
}
_TITLES = {"Dr": "Doctor", "Mr": "Mister", "Mrs": "Missus", "Ms": "Miz", "Prof": "Professor"}
_TITLES |= {"St": "Saint", "Mt": "Mount", "Capt": "Captain", "Lt": "Lieutenant", "Sgt": "Sergeant"}
_TITLES |= {"Gen": "General", "Gov": "Governor", "Sen": "Senator", "Rev": "Reverend"}
_STREETS = {"St": "Street", "Dr": "Drive", "Ave": "Avenue", "Rd": "Road", "Blvd": "Boulevard"}
_SHORT_FORMS = {"e.g": "for example", "i.e": "that is", "vs": "versus", "approx": "approximately"}
_PARTS = {2: "half", 3: "third", 4: "quarter", 5: "fifth", 6: "sixth", 7: "seventh", 8: "eighth"}
_PARTS |= {9: "ninth", 10: "tenth", 12: "twelfth", 16: "sixteenth", 100: "hundredth"}
_ROMAN = {
    "X" * tens + ones: 10 * tens + count
    for tens in range(4)
    for count, ones in enumerate(("", "I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX"))
}
_RULERS = (
    "Henry|Edward|George|Charles|James|William|Richard|Elizabeth|Mary|Louis|Philip|Napoleon|Paul|"
    "John|Benedict|Pius|Leo|Gregory|Alexander|Nicholas|Peter|Catherine|Frederick|Wilhelm|Ramesses"
)
_COUNTED = "War|Part|Chapter|Act|Volume|Book|Episode|Phase|Stage|Type|Class|Level|Section|Mark"

_NUMBER = r"\d+(?:,\d{3})*(?:\.\d+)?"
_SCALE = r"(?: (?:thousand|[mb]illion|trillion)|[kKmMBT]|bn)\b"
_AFTER_NUMBER = rf"(?:%|°[CF]?| ?[ap]m| ?[AP]M|st|nd|rd|th|s| ?(?:{'|'.join(_UNITS)}))?"
_IS_SUM = re.compile(r" ?(?:[=+×*/?]|(?:is|equals|makes) (?:about )?[-−]?\d)")


def in_english(text: str) -> str:
    """It is "" for a text that is mostly in another script, which is better left to its caption."""
    letters = [each for each in text if each.isalpha()]
    foreign = [each for each in letters if not _is_readable(each)]
    if len(foreign) > len(letters) / 2:
        return ""
    text = text.translate(dict.fromkeys(map(ord, foreign), " "))
    return re.sub(r"(?i)\bmochi\b", "mowchee", respelled(text))


def respelled(text: str) -> str:
    """The text with its figures, signs and short forms as a person says them."""
    for written, said in _RULES:
        text = written.sub(said, text)
    return text


def _is_readable(letter: str) -> bool:
    """Greek letters have names that everyone knows, as in πr²."""
    return unicodedata.name(letter, "").startswith(("LATIN", "GREEK", "MICRO"))


def _telephone(found: re.Match[str]) -> str:
    if (pair := re.fullmatch(r"(\d\d0)-(\d\d[05]0)", found[0])) and pair[2][0] != "0":
        return f"{pair[1]} to {pair[2]}"
    groups = ", ".join(" ".join(group) for group in re.findall(r"\d+", found[0]))
    return f"plus {groups}" if found[0].startswith("+") else groups


def _dash(found: re.Match[str]) -> str:
    """Between two numbers it is a range, unless they are part of a sum."""
    before, after = found.string[: found.start()], found.string[found.end() :]
    second = re.match(rf"[$£€]?{_NUMBER}(?:/\d+)?", after)
    is_sum = "−" in found[2] or before.rstrip().endswith(("=", "+", "×"))
    if second and not is_sum:
        rest = after[second.end() :]
        is_asked = rest.startswith("?") and not re.search(r"\b(?:is|what['’]s) $", before.lower())
        is_sum = bool(_IS_SUM.match(rest)) and not is_asked
    is_between = before.lower().endswith("between ")
    return f"{found[1]} {'minus' if is_sum else 'and' if is_between else 'to'} "


def _amount(found: re.Match[str]) -> str:
    unit, cent, cents = _MONEY[found[1]]
    whole, _, fraction = found[2].partition(".")
    if scale := (found[3] or "").strip():
        return f"{found[2]} {_SCALES.get(scale.lower(), scale)} {unit}s"
    if len(fraction) not in (0, 2):
        return f"{found[2]} {unit}s"
    small = fraction.lstrip("0")
    if whole == "0" and small:
        return f"{small} {cent if small == '1' else cents}"
    return f"{whole} {unit}{'' if whole == '1' else 's'} {small}".strip()


def _measure(found: re.Match[str]) -> str:
    unit = _UNITS[found[2]]
    if found[1] == "1":
        unit = re.sub(r"s\b", "", unit, count=1).replace("feet", "foot")
    return f"{found[1]} {unit}"


def _fraction(found: re.Match[str]) -> str:
    whole, top, bottom = found[1], int(found[2]), int(found[3])
    if (top, bottom) in ((24, 7), (50, 50), (20, 20), (9, 11)):
        return found[0].replace("/", " ")
    if top >= bottom or bottom not in _PARTS:
        return found[0].replace("/", " out of " if top == bottom else " over ")
    part = _PARTS[bottom]
    if top > 1:
        return f"{whole} and {top} {part}s" if whole else f"{top} {part}s"
    return f"{whole} and {'an' if bottom == 8 else 'a'} {part}" if whole else f"one {part}"


def _roman(found: re.Match[str]) -> str:
    name, count = found[1], _ROMAN.get(found[2])
    is_counted = re.fullmatch(_COUNTED, name, re.IGNORECASE)
    is_ruler = not is_counted and re.search(rf"\b(?:{_RULERS})$| ", name)
    if len(found[2]) == 1:
        # "Malcolm X" and "the book I read" have no numeral.
        is_pronoun = found[2] == "I" and re.match(
            r"['’]| (?!was|is|of|and|in|began|ended|died|ruled)[a-z]", found.string[found.end() :]
        )
        is_initial = is_ruler and re.match(r"\. [A-Z]", found.string[found.end() :])
        if name.islower() or is_pronoun or is_initial or not (is_counted or is_ruler):
            return found[0]
    # These are also words, as in "Get IV fluids".
    is_word = found[2] in ("IV", "XX", "XXX") and not (is_counted or is_ruler)
    is_opening = not found.start() or found.string[: found.start()].endswith((". ", "! ", "? "))
    if not count or (is_word and is_opening):
        return found[0]
    return f"{name} the {ordinal(count)}" if is_ruler else f"{name} {count}"


def _title(found: re.Match[str]) -> str:
    return _TITLES[found[1]]


Rule = tuple[str, str | Callable[[re.Match[str]], str]]
# The order matters: a dash or a slash is a range or a fraction only if it is in no date or number.
_WRITTEN: list[Rule] = [
    (r"(?<=\d)(?=[¼-¾⅐-⅞])", " "),
    (r"[¼-¾⅐-⅞]", lambda found: unicodedata.normalize("NFKD", found[0]).replace("\u2044", "/")),
    *DATES_AND_TIMES[:3],
    (
        r"(?<![\w.,$£€-])(?:\+\d{1,3}(?:[ -]\(?\d{1,4}\)?){2,5}|(?:1-)?(?:\(\d{3}\) ?|\d{3}[-.])"
        r"\d{3}[-.]\d{4}|\d{3}-\d{4}|\d+(?:-\d+){3,}|0\d{2,4} \d{3,4} ?\d{3,4})(?![\w-]|[.,]\d)",
        _telephone,
    ),
    (
        r"(?i)(?:(?<=\bcall )|(?<=\bdial ))(?:911|999|112|111|988)\b",
        lambda found: " ".join(found[0]),
    ),
    (rf"([$£€])({_NUMBER}) ?[-–] ?({_NUMBER})({_SCALE})", r"\1\2\4-\1\3\4"),
    (rf"([$£€])({_NUMBER})[-–](?=\d)", r"\1\2-\1"),
    (
        rf"(?<![\w.,:/-])([$£€]?\d[\d.,:/]*(?:{_SCALE})?{_AFTER_NUMBER})( [-–−] |[-–−])"
        r"(?=[$£€]?\d)",
        _dash,
    ),
    (r"(?<![\w)%])[-–−](?=[$£€]?\.?\d)", "minus "),
    (r" ?− ?", " minus "),
    *DATES_AND_TIMES[3:],
    (rf"([$£€])({_NUMBER})({_SCALE})?", _amount),
    (r"(?<![\w.])(\d[\d.]*(?: ?[cm]m)?) ?x ?(?=\d+(?:\.\d+)? ?(?:=|is \d|equals))", r"\1 times "),
    (r"(?<!\b0)(?<=\d) ?x ?(?=\d)|(?<=\d)×(?=\d+ [a-z]{2,}\b(?<! is)(?<!equals))", " by "),
    (r"(?<=\d)x\b(?= [a-z]{3})", " times"),
    (r"(?<![\w/.,])(?:(\d{1,3}) )?(\d{1,3})/(\d{1,3})(?![\w/]|[.,]\d)", _fraction),
    (rf"(\d[\d,.]*) ?({'|'.join(_UNITS)})\b(?:\.(?= [a-z]))?", _measure),
    (r"(?<=[\w)])\^(?=[\w(])", " to the power of "),
    (r" < |(?<=\d)<(?=\d)", " is less than "),
    (r" > |(?<=\d)>(?=\d)", " is greater than "),
    (r"<(?=\d)", "less than "),
    (r">(?=\d)", "more than "),
    (
        r"\b((?:King|Queen|Pope|Emperor|Tsar) [A-Z][a-z]+|[A-Z][a-z]+|"
        rf"{_COUNTED.lower()}) ([IVX]{{1,7}})\b(?!-)",
        _roman,
    ),
    (r"\bWW ?(II?|[12])\b", lambda found: f"World War {_ROMAN.get(found[1], found[1])}"),
    (
        rf"(\b(?:\d+|on|at|down) (?!Mount)(?:[A-Z]\w+ ){{1,2}})({'|'.join(_STREETS)})\b"
        r"(?:\.(?= [a-z]|,))?",
        lambda found: found[1] + _STREETS[found[2]],
    ),
    (rf"\b({'|'.join(_TITLES)})\.(?= [A-Z])", _title),
    (r"\b(e\.g|i\.e|vs|approx)\.", lambda found: _SHORT_FORMS[found[1]]),
    (r"(?<=\w )No\. ?(?=\d)", "number "),
    # An initial's dot would be a pause.
    (
        r"(?<![\w.'’°])(?<!\bis )(?<![Pp]lan )(?<!itamin )(?<!ption )([B-HJ-Z])\."
        r"(?= [A-Z](?:\.|[a-z]+\b(?<!The)(?<!It)(?<!That)))",
        r"\1",
    ),
]
_RULES = [(re.compile(written), said) for written, said in _WRITTEN]
