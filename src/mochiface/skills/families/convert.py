"""One unit into another."""

import re
from dataclasses import replace
from fractions import Fraction
from typing import Annotated

from pydantic import Field

from mochiface.core.model.errors import MochifaceError
from mochiface.packs.wordings import phrase
from mochiface.skills.context import Context
from mochiface.skills.declaration import Arguments, Result, skill
from mochiface.skills.heard import ASKING_WORDS, Heard, words_of
from mochiface.skills.rounding import (
    in_brief,
    round_number,
    say_about,
    say_mixed,
    say_number,
    say_signed,
)
from mochiface.skills.spoken_measures import Measure, measures_in, spelled
from mochiface.skills.spoken_numbers import read_number
from mochiface.skills.units import GRAMS_IN_A_CUP, US_UNITS, Unit, converted, units

_FILLER = re.compile(
    rf"(?:(?:{ASKING_WORDS}|total|amount|ratio|formula|way|method|comes?|compared?|fill|with|"
    r"contain\w*|inside|within|needed|required|worth|value|rate|switch|swap|becomes?|bigger|"
    r"larger|longer|heavier|smaller|shorter|than|versus|vs|"
    r"whats|what|how|many|much|far|long|tall|high|fast|hot|cold|warm|big|heavy|is|are|was|"
    r"there|would|will|does|do|be|that|it|in|into|to|as|per|for|from|of|the|i|you|me|can|=|and|"
    r"makes?|up|go|goes|fit|equals?|equivalent|same|convert\w*|conversion|change|turn|between|tell|"
    r"give|know|need|want|have|get|weighs?|number|if|im|am|exactly|about|roughly|calculate|"
    r"temperature|measure\w*|find|out|help|like|id|work|figure|translate|express|takes?)(?: |$))*"
)
_ASKS_FOR = r"(?:how many|how much|number of|amount of) $"
_LINK = r"\b(?:in|into|to|as|per|is|are|be|makes?|equals?|and|out of|than|with|versus|vs)\b|="
_CHANGES_THE_SUM = r"\d|\b(?:twice|double|triple|times|plus|minus|more|less|left|until|since)\b"
_MONEY = (
    r"(?:[$€£]|\b(?:dollars?|bucks|quid|euros?|yen|yuan|pesos?|rupees?|francs?|rubles?|kron\w+|sterling|"
    r"lira|baht|rand|dirhams?|bitcoins?|usd|eur|gbp|cad|aud|jpy|inr|(?:british|uk) pounds?)\b)"
)
_EXCHANGE = rf"(?:{_MONEY}|\bpounds?\b)"
# The unit of the other system that each is usually given in.
_METRIC = {"inch": "cm", "foot": "m", "yard": "m", "mile": "km", "ounce": "g", "pound": "kg"}
_METRIC |= {"stone": "kg", "ton": "tonne", "degree Fahrenheit": "c", "mile per hour": "kph"}
_METRIC |= dict.fromkeys(("teaspoon", "tablespoon", "fluid ounce", "cup", "pint"), "ml")
_METRIC |= {"quart": "l", "gallon": "l", "acre": "hectare", "square foot": "square m"}
_IMPERIAL = {"millimeter": "inch", "centimeter": "inch", "meter": "ft", "kilometer": "mile"}
_IMPERIAL |= {"gram": "oz", "kilogram": "lb", "degree Celsius": "f", "kilometer per hour": "mph"}
_IMPERIAL |= {"milliliter": "imperial fluid ounce", "liter": "imperial pint", "hectare": "acre"}
_SYSTEMS = {"metric": _METRIC, "imperial": _IMPERIAL}
_YEARS = ("month", "year", "decade", "century")


def _read(heard: Heard, _: Context) -> Arguments | None:
    words = spelled(heard.words)
    if found := re.search(r"(\d+) ?['’] ?(\d+)", heard.text):
        words = words.replace(f"{found[1]} {found[2]}", f"{found[1]} feet {found[2]}", 1)
    if heard.asked == "quantity" and "quantity" in heard.known and read_number(words) is not None:
        words += f" {heard.known['quantity']}"
    if heard.asked:
        return _read_answer(words, heard.asked)
    if re.search(_MONEY, words):
        return None
    measures = measures_in(words)
    if len(measures) == 1:
        only = measures[0]
        before, after = words[: only.start], words[only.end :]
        arguments = {"quantity": words[only.start : only.end]}
        system = re.fullmatch(" (?:in|into|to) (metric|imperial)(?: units)?", after)
        if system and only.has_amount and _FILLER.fullmatch(before):
            return arguments | {"to": system[1]}
        return arguments if before == "convert " and not after else None
    if len(measures) != 2:
        return {} if re.fullmatch(r"convert(?: some)?(?: units| something)?", words) else None
    first, second = measures
    before, after = words[: first.start], words[second.end :]
    between = words[first.end : second.start].strip()
    is_plain = _FILLER.fullmatch(before) and _FILLER.fullmatch(after.strip())
    if not is_plain and (heard.is_pattern or not _is_only_chat(before, between, after)):
        return None
    if not _FILLER.fullmatch(between) or not re.search(f"{_LINK}|how many", between):
        return None
    if not first.has_amount and (second.has_amount or re.search(_ASKS_FOR, before)):
        first, second = second, first
    # The "a" of "convert a cup to a pint" is no amount.
    to = re.sub("^an? ", "", words[second.start : second.end])
    if re.match(r"\W?\d|minus", to) or (first.unit == second.unit and not second.parts[1:]):
        return None
    if first.unit.kind != second.unit.kind and "energy" in (first.unit.kind, second.unit.kind):
        return None  # The calories in a cup of rice are not a matter of units.
    return {"quantity": words[first.start : first.end], "to": to}


def _is_only_chat(before: str, between: str, after: str) -> bool:
    """Whether the words around a conversion can be left out, as "for this recipe" can."""
    if re.search(_CHANGES_THE_SUM, before + after):
        return False
    is_asked = re.search(r"(?:how many|how much|convert|whats|what is|\bis) $", before)
    is_asked = is_asked or re.search(
        r"\b(?:whats|what is|how \w+ is) (?:that|it)\b|how many", between
    )
    return bool(is_asked and re.match(r"$| (?:for|because|so|when|if|again)\b", after))


def _read_answer(words: str, asked: str) -> Arguments | None:
    words = re.sub(r"^(?:its|it is|in|into|to|of) ", "", words)
    if asked == "ingredient":
        return {asked: words} if len(words.split()) <= 2 else None
    return {asked: words} if _whole_measure(words) or words in _SYSTEMS else None


def _whole_measure(words: str) -> Measure | None:
    measures = measures_in(words)
    return measures[0] if measures and measures[0].end - measures[0].start == len(words) else None


@skill(
    examples=["350 Fahrenheit in Celsius"],
    patterns=[r".*(?:\b(?:in|into|to|as|many|convert\w*)\b|=).*"],
    read=_read,
    asks={"quantity": "convert.which", "to": "convert.into"},
)
def convert(
    context: Context,
    quantity: Annotated[
        str, Field(description='Such as "5 miles", "350 F" or "5 feet 10 inches"', max_length=200)
    ],
    to: Annotated[str, Field(description='Such as "km" or "feet and inches"', max_length=200)],
    ingredient: Annotated[str, Field(description='Such as "flour", for cups to grams')] = "",
) -> Result:
    """Converts a length, weight, volume, temperature, speed, time or the like. Not money."""
    source = _measure(context, quantity)
    named = _SYSTEMS.get(to.lower(), {}).get(source.unit.name, to)
    if named.lower() in _SYSTEMS:
        return Result(context.say("convert.into"), "curious", asks="to")
    target = _measure(context, named)
    if target.has_amount:
        raise MochifaceError(context.say("convert.unknown", unit=to))
    ingredient = words_of(ingredient) or source.ingredient or target.ingredient
    ingredient = ingredient or "butter" * ("stick" in (source.unit.name, target.unit.name))
    source = _as_meant(source, quantity, target, ingredient)
    target = _as_meant(target, to, source, ingredient)
    kinds = {source.unit.kind, target.unit.kind}
    if kinds == {"volume", "weight"}:
        if not ingredient:
            return Result(context.say("convert.of_what"), "curious", asks="ingredient")
        if ingredient not in GRAMS_IN_A_CUP:
            raise MochifaceError(context.say("convert.no_density", ingredient=ingredient))
    elif len(kinds) > 1:
        facts = {"unit": source.unit.said(), "other": target.unit.said()}
        facts["kind"] = phrase(f"unit_kind.{source.unit.kind}")
        facts["other_kind"] = phrase(f"unit_kind.{target.unit.kind}")
        raise MochifaceError(context.say("convert.unlike", **facts))
    elif kinds <= {"temperature", "fuel use"} and not source.has_amount:
        # These do not scale, so the worth of one degree would mislead.
        return Result(context.say("convert.how_many", unit=source.unit.said()), asks="quantity")
    try:
        return _answer(context, source, target, ingredient if len(kinds) > 1 else "")
    except ZeroDivisionError:
        raise MochifaceError(context.say("calculate.by_zero")) from None


def _measure(context: Context, text: str) -> Measure:
    if re.search(_MONEY, text.lower()):
        raise MochifaceError(context.say("convert.money"))
    if not (measure := _whole_measure(spelled(words_of(text.replace("_", " "))))):
        raise MochifaceError(context.say("convert.unknown", unit=text))
    return measure


def _as_meant(measure: Measure, said: str, other: Measure, ingredient: str) -> Measure:
    """Beside cups, ounces are fluid. Beside Celsius, degrees are Fahrenheit and K is kelvin."""
    name, meant = measure.unit.name, None
    if name == "ounce" and other.unit.kind == "volume" and ingredient in ("", "water", "milk"):
        meant = "imperial fluid ounce" if "imperial" in other.unit.name else "fluid ounce"
    elif name == "degree" and other.unit.kind == "temperature":
        meant = "f" if other.unit == units()["c"] else "c"
    elif name == "kilometer" and other.unit.kind == "temperature" and said.lower().endswith("k"):
        meant = "kelvin"
    elif name in ("pint", "quart", "gallon") and "imperial" in other.unit.name:
        meant = None if name in other.unit.name else f"imperial {name}"
    if not meant or measure.parts[1:]:
        return measure
    return replace(measure, parts=[(measure.parts[0][0], units()[meant])])


def _answer(context: Context, source: Measure, target: Measure, ingredient: str) -> Result:
    parts = [(Fraction(1) if amount is None else amount, unit) for amount, unit in source.parts]
    smallest = target.parts[-1][1]
    total = sum((converted(*part, smallest, ingredient) for part in parts), Fraction())
    is_exact = not ingredient
    if (source.unit.name in _YEARS) != (smallest.name in _YEARS):
        # Months and years differ in length, but everyone gives one year as 365 days.
        is_exact = parts == [(Fraction(1), units()["year"])]
    is_us = {source.unit.name, smallest.name} <= {*US_UNITS, "teaspoon", "tablespoon", "pound"}
    larger = []
    if target.parts[1:] and total > 0:
        is_exact, total = is_exact and total == round(total, 1), round(total, 1)
        for _, unit in target.parts[:-1]:
            count, total = divmod(total, converted(Fraction(1), unit, smallest))
            larger += [_amount(str(count), unit, is_us)] if count else []
    figures, is_exact = round_number(total, digits=3, is_exact=is_exact)
    last = [_amount(figures, smallest, is_us)] if total or not larger else []
    answer = say_about(" ".join(larger + last), is_exact)
    said = " ".join(_amount(_as_given(amount), unit, is_us) for amount, unit in parts)
    if ingredient:
        said = phrase("measure.of", amount=said, ingredient=phrase(f"ingredient.{ingredient}"))
    return Result(context.say("convert.is", quantity=said, answer=answer), note=in_brief(answer))


def _as_given(amount: Fraction) -> str:
    if amount > 0 and amount.denominator in ((2, 3, 4, 8) if amount < 1 else (3,)):
        return say_mixed(amount)
    return say_number(amount, digits=10)


def _amount(figures: str, unit: Unit, is_plainly_us: bool) -> str:
    is_one = figures in ("1", say_signed(-1)) or bool(re.fullmatch(r"\d/\d", figures))
    name = unit.said(is_one=is_one)
    if unit.name in US_UNITS and not is_plainly_us:
        name = phrase("measure.us", unit=name)
    return phrase("measure.amount", amount=figures, unit=name)


@skill(
    patterns=[
        rf"(?=.*{_MONEY})(?:convert|change|exchange|how (?:much|many)|whats|what is|[$€£\d])"
        rf".*{_EXCHANGE}.* (?:in|into|to|is|are|for) .*{_EXCHANGE}(?: [\d.]+| today)?",
        rf"{_MONEY} [\d.]+ (?:in|into|to) .*{_EXCHANGE}",
        rf"(?:[\d.]+ )?{_EXCHANGE} (?:in|into|to) {_MONEY}",
        r"(?:whats|what is) the (?:current )?exchange rate.*",
    ],
    is_tool=False,
)
def unable_money(context: Context) -> Result:
    """Says that exchange rates are not known."""
    return Result(context.say("convert.money"), "embarrassed")
