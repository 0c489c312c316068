"""Finds measures in a sentence: "5 foot 10", "half a cup of flour", "kilometres an hour"."""

import re
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cache

from mochiface.skills.spoken_numbers import NUMBER, read_number
from mochiface.skills.units import GRAMS_IN_A_CUP, Unit, units

_SPELLINGS = (
    (r"(met|lit)re(s?)\b", r"\1er\2"),
    (r"\b(?:uk|british|english)\b(?! pounds)", "imperial"),
    (r"\bamerican\b(?! dollar)", "us"),
    (r"\bsq\b", "square"),
    (r"\ban? (?=\d+(?:\.\d+)? )", ""),
    (r"\b(m|cm|km|ft) ?(?:²|\^ 2)|\b(m|cm|km|ft)2\b", r"square \1\2"),
    (r"(?<=[a-z]) / ", " per "),
    (r"\b(mile|kilometer|meter|km)(s?) (?:an?|per) (hour|second)\b", r"\1s per \3"),
    (r"\bkms? ?s? per (hour|liter|100)\b", r"kilometers per \1"),
    (r"\bliters per 100 km\b", "liters per 100 kilometers"),
    (r"(?<=\d) in(?= (?:to|in|into) )", " inches"),
    (r"\b(?:a )?half(?: of)?(?: an?)? (?=[a-z])", "1/2 "),
    (r"(?<![\d/] )\bquarter(?: of)?(?: an?)? (?=[a-z])", "1/4 "),
    (r"(?<=\d) of an? |(?<=/\d) an? ", " "),
    (r"(\d+) degrees? below 0\b|(\d+) below(?: 0\b)?", r"-\1\2 degrees"),
)
# The unit that goes without saying in "5 foot 10".
_SMALLER = {"foot": "inch", "stone": "pound", "pound": "ounce", "hour": "minute"}


@dataclass
class Measure:
    """One or more units, each with its amount or with None, and where they stand in the words."""

    start: int
    end: int
    parts: list[tuple[Fraction | None, Unit]] = field(default_factory=list)
    ingredient: str = ""

    @property
    def unit(self) -> Unit:
        return self.parts[0][1]

    @property
    def has_amount(self) -> bool:
        return self.parts[0][0] is not None


def spelled(words: str) -> str:
    """The words with units as `units` names them, and "half a" as a number."""
    for pattern, replacement in _SPELLINGS:
        words = re.sub(pattern, replacement, words)
    return words


def measures_in(words: str) -> list[Measure]:
    """The measures in words that have been `spelled`."""
    measures: list[Measure] = []
    for found in _measure().finditer(words):
        unit = units()[found["unit"]]
        said = found["amount"]
        amount = Fraction(1) if said in ("a", "an", "a single") else read_number(said or "")
        if said and amount is None:
            continue
        last = measures[-1] if measures else None
        is_next = last and words[last.end : found.start()] in (" ", " and ")
        if not (last and is_next and last.unit.kind == unit.kind and last.has_amount == bool(said)):
            measures.append(last := Measure(found.start(), found.end()))
        last.parts.append((amount, unit))
        last.end, last.ingredient = found.end(), found["ingredient"] or ""
        rest = re.match(
            rf" (and )?({NUMBER})(?= (?:in|to|into|as|is|whats?|how)\b|$)", words[last.end :]
        )
        if rest and amount and (more := read_number(rest[2])):
            if rest[1] and more < 1:
                last.parts[-1], last.end = (amount + more, unit), last.end + rest.end()
            elif unit.name in _SMALLER:
                last.parts.append((more, units()[_SMALLER[unit.name]]))
                last.end += rest.end()
    return measures


@cache
def _measure() -> re.Pattern[str]:
    names = "|".join(sorted(units(), key=len, reverse=True))
    ingredients = "|".join(sorted(GRAMS_IN_A_CUP, key=len, reverse=True))
    return re.compile(
        rf"(?<!\S)(?:(?P<amount>(?:minus |negative |- ?)?{NUMBER}|a single|an?) )?(?P<unit>{names})"
        rf"(?: (?:of )?(?P<ingredient>{ingredients}))?(?!\S)"
    )
