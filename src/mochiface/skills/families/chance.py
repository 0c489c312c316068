"""Coins, dice, random numbers and picking one of several things."""

import re
from typing import Annotated

from pydantic import Field

from mochiface.core.model.errors import MochifaceError
from mochiface.packs.wordings import phrase
from mochiface.skills.context import Context, listed
from mochiface.skills.declaration import Arguments, Result, skill
from mochiface.skills.heard import Heard
from mochiface.skills.rounding import counted, say_signed

_COIN_SIDES = ("heads", "tails")
_MOST_THROWS = 100
_MOST_LISTED = 10
_MOST_SIDES = 1_000_000
_LARGEST = 10**15

_COUNT = r"(?:\d+|an?|the|another|some|a (?:pair|couple)(?: of)?)"
_TIMES = r"(?: (?:\d+ times?|twice|once))?"
_DIE = r"(?:\d+ sided? (?:die|dice)|(?:die|dice)(?: with \d+ (?:sides|faces))?|d ?\d+s?)"
_SIDES = r"(\d+) (?:sided?|sides|faces)|\bd ?(\d+)s?\b"
_BONUS = r"(?:(\+|plus)|-|minus) (\d+)"
_WHOLE = r"(?:minus |negative |-)?\d+"
_RANGE = rf"({_WHOLE}) (?:and|to|through|-) ({_WHOLE})|(?:up to|out of) (\d+)|(?:under|below) (\d+)"
_PICK = r"(?:pick|choose|select|decide)"
_NOT_A_THROW = (
    r"\b(?:odds|probability|chances|how (?:do|to|many)|why|who|recipe|onions?|worth|jokes?)\b"
)


def _count(words: str) -> int | None:
    """How many are to be thrown, or None if the words have numbers that do not say that."""
    words = re.sub(r"\b(?:twice|pair|couple)\b", "2", words)
    numbers = re.findall(r"\S*\d\S*", words)
    if not all(each.isdecimal() for each in numbers) or numbers[2:]:
        return None
    if numbers[1:] and not re.search(rf"\b{numbers[1]} times?\b|2$", words):
        return None
    first, second = (*map(int, numbers), 1, 1)[:2]
    return first * second


def _read_coins(heard: Heard, _: Context) -> Arguments | None:
    # A quarter is a coin here, and no fraction.
    count = _count(re.sub(r"\bbest of\b|\b1/4\b", "", heard.words))
    if count is None or re.search(_NOT_A_THROW, heard.words):
        return None
    return {"count": count} if count != 1 else {}


@skill(
    examples=["flip a coin"],
    patterns=[
        rf"(?:flip|toss|throw|spin)(?: me| us)?(?: {_COUNT})? (?:coins?|penny){_TIMES}"
        r"(?: (?:heads or tails|i (?:call|pick|choose) (?:heads|tails)))?",
        r"(?:(?:do|give me|i need) a )?coin (?:flip|toss)|(?:is it |pick )?heads or tails",
    ],
    needs=r"\b(?:coins?|heads|tails|toss)\b|\bflip (?:a|for)\b",
    read=_read_coins,
)
def chance_coin(context: Context, count: int = 1) -> Result:
    """Flips one or more coins."""
    _check_count(context, count)
    flips = [context.random.choice(_COIN_SIDES) for _ in range(count)]
    if count > _MOST_LISTED:
        said = listed([counted(f"coin_count.{side}", flips.count(side)) for side in _COIN_SIDES])
    else:
        said = listed([phrase(f"coin.{side}") for side in flips])
    return Result(context.say("chance.coin", side=said), note=said.capitalize())


def _read_dice(heard: Heard, _: Context) -> Arguments | None:
    words, arguments = heard.words, {}
    if found := re.search(_SIDES, words):
        arguments["sides"] = int(found[1] or found[2])
        words = words.replace(found[0], "", 1)
    if found := re.search(_BONUS, words):
        arguments["bonus"] = int(found[2]) * (1 if found[1] else -1)
        words = words.replace(found[0], "", 1)
    count = _count(words)
    if count is None or re.search(rf"{_NOT_A_THROW}|advantage|\bdrop|\band an? ", words):
        return None
    return arguments | ({"count": count} if count != 1 else {})


@skill(
    examples=["roll a die"],
    patterns=[
        rf"(?:roll|throw|toss|cast)(?: me| us)?(?: {_COUNT})? {_DIE}(?: {_BONUS})?{_TIMES}",
        rf"(?:(?:do|give me|i need) a )?(?:die|dice) roll|(?:\d+ )?d\d+(?: {_BONUS})?",
    ],
    needs=r"\b(?:dice|d ?\d+|sided)\b|\b(?:roll|throw|toss)\w*\b.*\bdie\b|\bdie roll",
    read=_read_dice,
)
def chance_dice(
    context: Context,
    count: int = 1,
    sides: int = 6,
    bonus: Annotated[int, Field(description="Added to the total", gt=-_LARGEST, lt=_LARGEST)] = 0,
) -> Result:
    """Rolls one or more dice."""
    _check_count(context, count)
    if not 2 <= sides <= _MOST_SIDES:
        raise MochifaceError(context.say("chance.sides", most=f"{_MOST_SIDES:,}"))
    rolls = [context.random.randint(1, sides) for _ in range(count)]
    total = sum(rolls) + bonus
    if count == 1 and not bonus:
        return Result(context.say("chance.die", number=total), note=str(total))
    said = listed([str(roll) for roll in rolls])
    if count > _MOST_LISTED:
        said = counted("dice.count", count)
    if bonus:
        said = phrase("dice.plus" if bonus > 0 else "dice.minus", rolls=said, bonus=abs(bonus))
    return Result(context.say("chance.dice", rolls=said, total=say_signed(total)), note=str(total))


def _read_range(heard: Heard, _: Context) -> Arguments | None:
    found = re.search(_RANGE, heard.words)
    rest = heard.words.replace(found[0], "", 1) if found else heard.words
    if re.search(r"\d|\b(?:numbers|odd|even|prime|digit|decimal|not|except|phone|guess)\b", rest):
        return None
    if not found:
        return {}
    if found[3] or found[4]:
        return {"low": 1, "high": int(found[3] or int(found[4]) - 1)}
    low, high = (int(re.sub("minus |negative ", "-", found[at])) for at in (1, 2))
    return {"low": low, "high": high}


@skill(
    examples=["pick a number from 1 to 10"],
    patterns=[
        rf"(?:(?:{_PICK}|give me|tell me|generate|think of|say|i need) (?:an?|any)(?: random)?|"
        rf"(?:a )?random) (?:whole )?(?:number|integer)(?: (?:between |from )?(?:{_RANGE}))?"
        r"(?: at random)?",
    ],
    needs=r"\b(?:random\w*|pick|choose|think of|any)\b.*\b(?:number|integer)\b|number between",
    read=_read_range,
)
def chance_number(context: Context, low: int = 1, high: int = 100) -> Result:
    """Picks a whole number at random. It may be `low` or `high` too."""
    low, high = sorted((low, high))
    if max(-low, high) > _LARGEST:
        raise MochifaceError(context.say("calculate.too_big"))
    number = context.random.randint(low, high)
    facts = {"low": say_signed(low), "high": say_signed(high), "number": say_signed(number)}
    return Result(context.say("chance.number", **facts), note=str(number))


def _read_options(heard: Heard, _: Context) -> Arguments | None:
    part = heard.words if heard.asked else heard.groups.get("options")
    if not part:
        found = re.search(rf"\b{_PICK}\b.*?\b(?:between|from|among|out of) (.+)", heard.words)
        if not found or "number" in heard.words:
            return {} if re.fullmatch(f"{_PICK}(?: 1| something)?", heard.words) else None
        part = found[1]
    typed = heard.as_typed(part)
    # In "fish and chips or pizza", "and" joins one option.
    last = "or" if re.search(r"\bor\b", part) else "and"
    options = re.split(rf",? {last} |[,;] ", typed, flags=re.IGNORECASE)
    if len(options) < 2 or any(len(each.split()) > 6 for each in options):
        return None
    return {"options": [each.strip() for each in options]}


@skill(
    examples=["choose between tea and coffee"],
    patterns=[
        rf"(?:help me |you |randomly )?{_PICK}(?: 1| a name)?(?: for me| at random| randomly)?"
        r" (?:between|from|among|out of|of) (?P<options>.+)",
        rf"(?:you |randomly )?{_PICK}(?: 1)?(?: for me| at random)? (?!up )(?P<options>.+ or .+)",
        rf"(?P<options>.+ or .+?) (?:you {_PICK}|{_PICK} 1)",
        rf"{_PICK} (?:1|something)",
    ],
    needs=rf"\b{_PICK}\b",
    read=_read_options,
    asks={"options": "chance.which"},
)
def chance_pick(context: Context, options: Annotated[list[str], Field(min_length=1)]) -> Result:
    """Picks one of the options at random."""
    choice = context.random.choice(options)
    return Result(context.say("chance.pick", choice=choice), note=choice)


def _check_count(context: Context, count: int) -> None:
    if not 1 <= count <= _MOST_THROWS:
        raise MochifaceError(context.say("chance.count", most=_MOST_THROWS))
