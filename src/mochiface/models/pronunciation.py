"""Respells what an English Piper voice would get wrong. Captions keep the text as it was written.

Left alone it says "dollar three point five zero" and "fifteen zero zero", passes over the minus in
a sum, and says "Chinese letter" for each character of Chinese.
"""

import re
import unicodedata

_MONEY = {"$": "dollar", "£": "pound", "€": "euro"}
_UNITS = {
    "km/h": "kilometers per hour",
    "mph": "miles per hour",
    "km": "kilometers",
    "cm": "centimeters",
    "mm": "millimeters",
    "kg": "kilograms",
    "mg": "milligrams",
    "ml": "milliliters",
    "lbs": "pounds",
    "oz": "ounces",
    "°C": "degrees Celsius",
    "°F": "degrees Fahrenheit",
}
_AMOUNT = re.compile(r"([$£€])(\d+(?:,\d{3})*)(\.\d+)?( (?:thousand|[mb]illion|trillion)\b)?")
_MEASURE = re.compile(rf"(\d[\d,.]*) ?({'|'.join(_UNITS)})\b")
_TIME = re.compile(r"(?<![\d:])(\d{1,2}):0(\d)(?![\d:])(?=( ?[ap]\.?m\b)?)", re.IGNORECASE)
_RESPELLINGS = (
    (r"(?<=\d)(?: - (?=\d)|-(?=\d[\d.,]* ?=))", " minus "),
    # A range, but not a date or a telephone number.
    (r"(?<![\d-])(?!\d{3}-\d{4})(\d{1,4})[-–](\d{1,4})(?![\d-])", r"\1 to \2"),
    (r"(?<=\w)\^(?=\w)", " to the power of "),
    (r" < ", " is less than "),
    (r" > ", " is greater than "),
    (r"(?<![\d/])1/2(?![\d/])", "one half"),
    (r"(?<![\d/])1/4(?![\d/])", "one quarter"),
    (r"(?<![\d/])3/4(?![\d/])", "three quarters"),
    (r"(?i)\bmochi\b", "mowchee"),
)


def in_english(text: str) -> str:
    """It is "" for a text that is mostly in another script, which is better left to its caption."""
    letters = [each for each in text if each.isalpha()]
    foreign = [each for each in letters if not _is_readable(each)]
    if len(foreign) > len(letters) / 2:
        return ""
    text = text.translate(dict.fromkeys(map(ord, foreign), " "))
    text = _TIME.sub(_time, _MEASURE.sub(_measure, _AMOUNT.sub(_amount, text)))
    for written, said in _RESPELLINGS:
        text = re.sub(written, said, text)
    return text


def _is_readable(letter: str) -> bool:
    """Greek letters have names that everyone knows, as in πr²."""
    return unicodedata.name(letter, "").startswith(("LATIN", "GREEK", "MICRO"))


def _amount(found: re.Match[str]) -> str:
    sign, whole, fraction, scale = (each or "" for each in found.groups())
    if scale or len(fraction) not in (0, len(".00")):
        return f"{whole}{fraction}{scale} {_MONEY[sign]}s"
    cents = fraction[1:].lstrip("0")
    return f"{whole} {_MONEY[sign]}{'' if whole == '1' else 's'} {cents}".strip()


def _measure(found: re.Match[str]) -> str:
    unit = _UNITS[found[2]]
    if found[1] == "1":
        unit = re.sub(r"s\b", "", unit, count=1)
    return f"{found[1]} {unit}"


def _time(found: re.Match[str]) -> str:
    hour, minute, has_half = int(found[1]), int(found[2]), bool(found[3])
    if minute:
        return f"{hour} oh {minute}"
    if has_half:
        return f"{hour}"
    if hour > 12:
        return f"{hour} hundred"
    return f"{hour} o'clock" if hour else "midnight"
