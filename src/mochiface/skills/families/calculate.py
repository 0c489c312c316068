"""Sums and tips."""

import re
from fractions import Fraction
from typing import Annotated

from pydantic import Field

from mochiface.core.model.errors import MochifaceError
from mochiface.packs.wordings import phrase
from mochiface.skills.arithmetic import SIGNS, SumError, Value, parse, work_out
from mochiface.skills.context import Context
from mochiface.skills.declaration import Arguments, Result, skill
from mochiface.skills.heard import Heard, without_politeness
from mochiface.skills.rounding import in_brief, say_mixed, say_money, say_number, say_signed
from mochiface.skills.spoken_numbers import NUMBER, read_number
from mochiface.skills.spoken_sums import Sum, currencies_in, read_sum, sum_words, without_question

_MOST_CHARACTERS = 400
_MOST_MONEY = 10**15
_MATHS = r"(?:maths?|arithmetic|sums?|calculations?|calculator|equation|calculate)"
_OPERATION = (
    r"[+*/^×÷²³]|\b(?:plus|minus|times|divided?|multipl\w+|subtract\w*|add\w*|percent\w*|root|"
    r"squared?|cubed?|power|factorial|average|total|product|half|double|\w*log\w*|sine|cosine)\b"
)
# Dates, telephone numbers and sayings that only look like sums.
_NO_SUM = r"9/11|24/7|20/20|50/50|7 - 11|\d+ / \d+ / \d{4}|(?:.* )?0\d.*|\d{3} - \d{3} - \d{4}"

# Alone, "half six" or "8 out of 10" is more likely the answer to some question.
_REPLY = rf"(?:half )?{NUMBER}(?: (?:and|out of) {NUMBER})?"
# As a speech recogniser may write "seven thirty".
_TIME_OF_DAY = r"(?:[1-9]|1[0-2])-[1-5][05]\.?"
_FIGURES = r"(?=.*\d.* [+*^] .*\d)[-+*/^().,:\d ]+"
_NEXT_STEP = (
    r"(?:that |then )?(plus|minus|times|add|subtract|(?:divide|multiply)d?|multiplied|[+*/])"
    r"(?: that| it)? (.+?)(?: (?:to|from) that)?"
)
_OTHER_TASK = r"\b(?:remind\w*|remember|say|ask|not|dont|base|binary|hex\w*|round\w*|if)\b"

_TIP = r"\b(?:tip|tips|tipping|gratuity)\b"
_TIP_WORDS = re.compile(
    r"(?:whats|what|how|much|is|are|be|would|will|should|do|does|i|we|to|a|an|the|my|our|it|its|of|"
    r"on|for|if|and|at|with|was|came|comes?|leave|give|add|plus|want|need|good|tip|tipping|gratuity|"
    r"bill|check|tab|meal|dinner|lunch|restaurant|taxi|haircut|total|calculate|work|figure|out|"
    r"tell|help|me|including|each|pay|split|that|about|percent)"
)
_SHARED = r"(?:between|among) (\d+)(?: people| of us)?|(\d+) (?:ways|people|of us)"


def _is_sum(found: Sum) -> bool:
    """Whether it has only signs and numbers, with some work to do. It may still be wrong."""
    numbers = [token for token in found.tokens if re.fullmatch(f"{NUMBER}|pi", token)]
    signs = [token for token in found.tokens if token in SIGNS]
    if not numbers or len(numbers) + len(signs) - numbers.count("pi") < len(found.tokens):
        return False
    has_work = set(signs) - {"(", ")", "-", "%", "of", "off", "degrees"} or found.form
    return bool(has_work or (signs and numbers[1:]) or (not signs and "/" in "".join(numbers)))


def _stands_alone(expression: str) -> bool:
    found = read_sum(expression)
    try:
        parse(found.tokens)
    except SumError:
        return False
    return _is_sum(found)


def _read(heard: Heard, context: Context) -> Arguments | None:
    snapshot = context.runtime.snapshot()
    names = (snapshot.settings["name"], snapshot.mode.name)
    words = next(iter(without_politeness(sum_words(heard.text), names)), "")
    expression = without_question(words)
    last, step = context.just_asked("calculate"), re.fullmatch(_NEXT_STEP, expression)
    if last and step and not _stands_alone(expression):
        further = f"{last['expression']} then {step[1]} {step[2]}"
        return {"expression": further} if _is_sum(read_sum(further)) else None
    if re.fullmatch(_NO_SUM, expression):
        return None
    if re.fullmatch(_TIME_OF_DAY, heard.text.strip()):
        return None
    if re.fullmatch(_REPLY, words) and not re.search(r"\d/\d", heard.text):
        return None
    if _is_sum(read_sum(expression)) or re.fullmatch(_FIGURES, expression):
        return {"expression": expression}
    if (asked := _without_chat(heard.text)) and _is_sum(read_sum(asked)):
        return {"expression": asked}
    if "any" in heard.groups:
        return None
    if re.search(r"\d", words):
        return {"expression": expression} if re.search(_OPERATION, words) else None
    return {} if re.search(rf"\b{_MATHS}\b", words) else None


def _without_chat(text: str) -> str | None:
    """The sum of "Quick question, what's 7 times 8? I always forget", if the rest is only chat."""
    question, *remark = re.split(r"(?i)[,.?] (?=(?:i|i['’]m|because)\b)", text, maxsplit=1)
    found = re.fullmatch(r"(.*?)\b((?:whats|what|how much) .+)", sum_words(question))
    chat = found and sum_words(" ".join([found[1], *remark]))
    if not found or re.search(rf"\d|{_OPERATION}|{_OTHER_TASK}", chat or ""):
        return None
    return without_question(found[2])


@skill(
    examples=["what is 17 times 23"],
    patterns=[
        r"(?P<any>.*(?:\d|\bpi\b|π).*)",
        r"(?:calculate|compute|work out|solve) .*\d.*",
        rf"(?:do|help me (?:with|do)|i need help with) (?:a |some |my )?{_MATHS}(?: problem)?",
    ],
    needs=rf"\d|\b{_MATHS}\b",
    read=_read,
    asks={"expression": "calculate.which"},
)
def calculate(
    context: Context,
    expression: Annotated[
        str, Field(description='Such as "17 * 23", "15% of 80", "2^10" or "sqrt(2) / (1 + 3)"')
    ],
) -> Result:
    """Works out arithmetic exactly. Use it for any sum. Angles are in degrees."""
    try:
        if len(expression) > _MOST_CHARACTERS:
            raise SumError("too_long")
        found = read_sum(sum_words(expression))
        answer, decimal = _said(work_out(parse(found.tokens)), found)
    except SumError as error:
        raise MochifaceError(context.say(f"calculate.{error.reason}")) from None
    note = in_brief(answer)
    if decimal:
        answer = phrase("number.or_decimal", fraction=answer, decimal=decimal)
    if found.said:
        text = context.say("calculate.sum", sum=found.said, answer=answer)
    else:
        text = context.say("calculate.answer", answer=answer)
    return Result(text, note=note)


def _said(value: Value, found: Sum) -> tuple[str, str]:
    """The answer, and its decimal if it is a fraction that was not asked for."""
    number = value.number
    if found.form == "percent" or (value.unit == "%" and len(found.tokens) > 2):
        amount = say_number(number * 100, digits=3, places=1, is_exact=value.is_exact)
        return phrase("number.percent", amount=amount), ""
    if found.currency and abs(number) < _MOST_MONEY:
        return say_money(number, found.currency), ""
    decimal = say_number(number, digits=5, places=2, is_exact=value.is_exact)
    if found.form == "fraction" and value.is_exact and len(str(number)) <= 20:
        return say_signed(number), ""
    fractions = sum(token != "/" and "/" in token for token in found.tokens)
    if fractions > 1 and value.is_exact and 1 < number.denominator <= 100 and 0 < number < 1000:
        return say_mixed(number), decimal
    return decimal, ""


def _read_tip(heard: Heard, _: Context) -> Arguments | None:
    currencies, words = currencies_in(heard.words)
    arguments: Arguments = {"currency": "".join(currencies)} if currencies else {}
    for name, pattern in (("people", _SHARED), ("percent", f"({NUMBER}) percent")):
        if found := re.search(pattern, words):
            arguments[name] = float(read_number(found[found.lastindex or 0]) or 0)
            words = words.replace(found[0], "", 1)
    amounts = [read_number(each) for each in re.findall(rf"(?<!\S){NUMBER}(?!\S)", words)]
    others = re.sub(rf"(?<!\S){NUMBER}(?!\S)", "", words).split()
    is_plain = all(_TIP_WORDS.fullmatch(word) for word in others)
    if len(amounts) > 1 or None in amounts or len(currencies) > 1 or not is_plain:
        return None
    if amounts:
        is_percent = heard.asked == "percent" and not arguments
        arguments["percent" if is_percent else "bill"] = float(amounts[0] or 0)
    is_about_money = arguments or re.search("how much|calculate|work out|figure out", words)
    return arguments if is_about_money else None


@skill(
    examples=["what is a 15 percent tip on 80 dollars"],
    patterns=[f".*{_TIP}.*"],
    needs=_TIP,
    read=_read_tip,
    asks={"bill": "calculate.which_bill", "percent": "calculate.which_percent"},
)
def calculate_tip(
    context: Context,
    bill: Annotated[float, Field(description="Before the tip", ge=0, lt=_MOST_MONEY)],
    percent: Annotated[float, Field(description="The tip, such as 15", ge=0, le=1000)],
    people: Annotated[int, Field(description="How many share the total", ge=1)] = 1,
    currency: Annotated[str, Field(description='A sign, such as "$"', max_length=12)] = "",
) -> Result:
    """Works out a tip, the total with it, and each person's share."""
    tip = Fraction(str(bill)) * Fraction(str(percent)) / 100
    total = Fraction(str(bill)) + tip
    facts = {"tip": say_money(tip, currency), "total": say_money(total, currency)}
    text = context.say("calculate.tip", **facts)
    if people > 1:
        text += " " + context.say("calculate.each", share=say_money(total / people, currency))
    return Result(text, note=phrase("note.tip", amount=in_brief(facts["tip"])))
