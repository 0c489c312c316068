"""Turns a sum as people say it into the signs that `arithmetic` takes.

Words that it does not know are kept, so such a sum is refused and never half read.
"""

import re
from dataclasses import dataclass

from mochiface.packs.wordings import phrases
from mochiface.skills.heard import words_of
from mochiface.skills.spoken_numbers import NUMBER

_CURRENCIES = {"$": r"\$|dollars?|bucks?", "€": "€|euros?", "£": "£|quid", "pounds": "pounds?"}
_CURRENCY = re.compile(rf"(?<!\S)(?:{'|'.join(_CURRENCIES.values())})(?!\S)")

# Marks that `words_of` would drop or join, though they change a sum.
_MARKS = (
    (r"\*\*", "^"),
    ("²", " squared "),
    ("³", " cubed "),
    ("√", " square root of "),
    ("π", " pi "),
    ("[·⋅∙]", " * "),
    (r"[\[{]", "("),
    (r"[\]}]", ")"),
    (r"(?<=[\d)])!(?=\s*[-+*/×÷^)?=]|\s+(?:x|plus|minus|times|divided|over)\b)", " factorial "),
    (r"^(\D*\d+)!$", r"\1 factorial"),
    (r"(?<=\d)/(?=[\d.]+\s*(?:[/^]|squared|cubed|factorial))", " / "),
    (r"(?<=[\^/])(\s*-?[\d.]+)/", r"\1 / "),
    (r"(?<=\w)[,;] (?=(?:times|multiplied|divided|squared|cubed)\b)", " then "),
    (r"(?<=\d), (?=-?\d)", " and "),
    (r"(?<=[a-z]{2})(?=\d)|(?<=\dx)(?=\d)|(?<=\sx)(?=\d)", " "),
    (r"[<>&|~#@\\_±∞≠≤≥]|(?<=\d)'|\d\.\.", " unknown "),
)
_ASKING = (
    r"(?:(?:tell me|give me|show me|do you know|i (?:need|want|would like) to know|i need|"
    r"i wonder|help me(?: with| to)?|work out|figure out|calculate|compute|solve(?: for)?|evaluate|"
    r"find(?: out)?|do|whats|what (?:is|are|does|do|would|will)|how (?:much|many) (?:is|are|does)|"
    r"what|(?:you|i) get (?:if|when) (?:you|i)|if (?:you|i)|"
    r"the (?:answer|result|value|solution) (?:to|of|for)) )*"
)
_ENDING = (
    r"(?: (?:is|be|=|equals?(?: to)?|makes?|comes? (?:out )?to|gives?|what|how much|together|"
    r"as a decimal|in decimal|what do (?:you|i) get))*"
)
_POWER = r"(?:raised )?to the"
_WORDS = (
    (r"(?:the )?square root(?: of)?|sqrt of|the sqrt(?: of)?", "sqrt"),
    (r"(?:the )?cubed? root(?: of)?", "cbrt"),
    (r"(?:the )?(\d+)(?:st|nd|rd|th) root of", r"\1 root"),
    (r"(?:the )?root(?: of)?(?<!\d root)(?<!\d root of)", "sqrt"),
    (r"(?:the )?natural log(?:arithm)?(?: of)?|ln of", "ln"),
    (r"(?:the )?log(?:arithm)?(?: base 10)?(?: of)?", "log"),
    (r"(?:the )?(sin|cos|tan)(?:e|ine|gent)?(?: of)?", r"\1"),
    (rf"(?:the )?factorial of ({NUMBER})", r"\1 !"),
    (rf"(?:the )?square of ({NUMBER})|^square ({NUMBER})", r"\1\2 ^ 2"),
    (rf"(?:the )?cube of ({NUMBER})|^cube ({NUMBER})", r"\1\2 ^ 3"),
    (rf"{_POWER} (?:power (?:of )?)?((?:minus |negative )?\d+)(?:st|nd|rd|th)(?: power)?", r"^ \1"),
    (
        rf"{_POWER} (?:power|exponent)(?: of)?|raised to|power(?: of)?"
        r"|to the(?= (?:-|minus |negative )?\d+$)",
        "^",
    ),
    ("squared", "^ 2"),
    ("cubed", "^ 3"),
    ("factorial", "!"),
    ("percent", "%"),
    ("(?:off|taken off) of|discount (?:on|off|from)", "off"),
    ("plus|added to|(?<=then )add|(?<=. )and add", "+"),
    ("minus|negative|take away|less(?! than)|(?<=. )subtract(?! .*from)", "-"),
    ("times(?: by)?|multiplied (?:by|with)|(?<=. )multiply(?: it| that)? by|lots of|x|×", "*"),
    ("(?:divided|(?<=. )divide(?: it| that)?) (?:by|between|among)|over|÷", "/"),
    ("modulo|modulus", "mod"),
    ("open (?:bracket|parenthesis)", "("),
    ("close (?:bracket|parenthesis)", ")"),
    ("half(?: of)?", "1/2 of"),
    ("(?:double|twice)(?: of)?", "twice"),
    (rf"((?:sin|cos|tan) {NUMBER})$", r"\1 degrees"),
)
_SHARE = r"(?: (?:evenly|equally))?"
_PEOPLE = r"(?: (?:people|ways|friends|of us|parts|equal parts))?"
# Whole sentences, each with the sum that it asks for. `%` at the start asks for a percentage.
_SENTENCES = (
    (r"(.+)(?<! and) (?:and )?(?:then|all) ([-+*/^].*)", "( {1} ) {2}"),
    (r"(?:what )?(?:%|percentage) of (.+) is (.+)", "% ( {2} ) / ( {1} )"),
    (r"(?:what )?(?:%|percentage) is (.+?) (?:out )?of (.+)", "% ( {1} ) / ( {2} )"),
    (r"(.+) is what (?:%|percentage) of (.+)", "% ( {1} ) / ( {2} )"),
    (r"(.+) as a (?:%|percentage) of (.+)", "% ( {1} ) / ( {2} )"),
    (r"(.+) out of (.+?)(?: (?:as an?|in|as) (?:%|percentage))?", "% ( {1} ) / ( {2} )"),
    (r"(.+) (?:as an?|in|as) (?:%|percentage)", "% {1}"),
    (r"(?:the )?(?:%|percentage) (?:change|increase) from (.+) to (.+)", "% ( {2} ) / ( {1} ) - 1"),
    (r"(?:the )?(?:%|percentage) decrease from (.+) to (.+)", "% 1 - ( {2} ) / ( {1} )"),
    (r"(.+) is (.+ %) of(?: what number)?", "( {1} ) / ( {2} )"),
    (r"(?:the )?difference (?:between|of) (.+) and (.+)", "sqrt ( ( ( {1} ) - ( {2} ) ) ^ 2 )"),
    (r"(?:the )?remainder (?:of|when|for) (.+?)(?: is)? / (.+)", "( {1} ) mod ( {2} )"),
    (r"how many \* (?:does|can|will) (.+) (?:go|fit) into (.+)", "( {2} ) / ( {1} )"),
    (r"(?:subtract|take|deduct|-) (.+?) (?:away )?from (.+)", "( {2} ) - ( {1} )"),
    (r"(.+) (?:less than|fewer than|subtracted from) (.+)", "( {2} ) - ( {1} )"),
    (r"(?:add (.+) (?:to|onto)|(.+) more than) (.+)", "( {3} ) + ( {1}{2} )"),
    (r"(?:increase (.+)|(.+) increased) by (.+)", "( {1}{2} ) + ( {3} )"),
    (r"(?:(?:decrease|reduce) (.+)|(.+) (?:decreased|reduced)) by (.+)", "( {1}{2} ) - ( {3} )"),
    (r"(.+) with (?:a )?(\S+ %) (?:off|discount)", "{2} off ( {1} )"),
    (r"(.+) (?:with|\+) (?:a )?(\S+ %) (?:sales )?(?:tax|vat)", "( {1} ) + {2}"),
    (r"(?:a |take )(\S+ % off .+)", "{1}"),
    (r"(\S+ %) (?:sales )?(?:tax|vat) on (.+)", "{1} of ( {2} )"),
    (r"(?:multiply|\*) (.+?) (?:by|with|\*) (.+)", "( {1} ) * {2}"),
    (r"divide (.+?) by (.+)", "( {1} ) / {2}"),
    (rf"(?:divide|split|share) (.+?){_SHARE} (?:between|among|by) (\S+){_PEOPLE}", "( {1} ) / {2}"),
    (r"(?:divide|split) (.+?) (?:into )?(\S+) (?:ways|parts|equal parts)", "( {1} ) / {2}"),
    (rf"(.+) (?:split|shared){_SHARE}(?: between| among| by)? (\S+){_PEOPLE}", "( {1} ) / {2}"),
    (r"(.+ / \S+) (?:people|friends)", "{1}"),
    (r"(?:halve) (.+)", "( {1} ) / 2"),
    (rf"({NUMBER}) and ({NUMBER})", "{1} + {2}"),
)
_LISTS = r"(?:the )?(add|sum|total|product|multiply|average|mean)(?: of| up| together)? (.+)"
_MOST_REWRITES = 12


@dataclass(frozen=True)
class Sum:
    """`form` is "percent" or "fraction" if the answer is wanted as one."""

    tokens: list[str]
    currency: str
    form: str

    @property
    def said(self) -> str | None:
        """The sum in words, unless it has brackets or is too long to be worth saying back."""
        if self.form or len(self.tokens) > 9 or {"(", "root"} & set(self.tokens):
            return None
        signs = re.sub(r"\^ 2(?!\S)(?! \^)", "squared", " ".join(self.tokens)).split()
        return " ".join(phrases().get(f"sign.{each}", [each])[0] for each in signs)


def sum_words(text: str) -> str:
    """As `words_of`, but with words for the marks that matter in a sum."""
    text = text.strip().lower()
    for mark, words in _MARKS:
        text = re.sub(mark, words, text)
    return words_of(text)


def without_question(words: str) -> str:
    """The "2 plus 2" of "what does 2 plus 2 make"."""
    return re.sub(f"^{_ASKING}|{_ENDING}$", "", words)


def currencies_in(words: str) -> tuple[set[str], str]:
    """The currencies that are named, and the words without them."""
    words = re.sub(
        r"(\d+) (dollars?|euros?)(?: and)? (\d\d?) cents?",
        lambda found: f"{found[1]}.{found[3]:0>2} {found[2]}",
        words,
    )
    named = _CURRENCY.findall(words)
    signs = {sign for sign, way in _CURRENCIES.items() for n in named if re.fullmatch(way, n)}
    return signs, " ".join(_CURRENCY.sub("", words).split())


def read_sum(words: str) -> Sum:
    currencies, plain = currencies_in(without_question(words))
    plain, is_fraction = re.subn(" (?:as|in|to) a fraction$", "", plain)
    signs = words if len(currencies) > 1 else plain
    for pattern, sign in _WORDS:
        signs = re.sub(rf"(?<!\S)(?:{pattern})(?!\S)", sign, signs)
    signs = _rewritten(signs, _MOST_REWRITES)
    form = "percent" if signs.startswith("% ") else "fraction" * is_fraction
    # "2(3 + 4)" and "2 pi" are products.
    signs = re.sub(r"(?<=[\d)]) (?=\(|pi\b|sqrt\b)", " * ", signs)
    signs = re.sub(rf"\( ({NUMBER}(?: %)?) \)", r"\1", signs.removeprefix("% "))
    tokens = re.findall(rf"{NUMBER}(?!\S)|-|\S+", signs)
    return Sum(tokens, "".join(currencies), form)


def _rewritten(signs: str, most: int) -> str:
    for pattern, template in _SENTENCES if most else ():
        if found := re.fullmatch(pattern, signs):
            parts = [_rewritten(part or "", most - 1) for part in found.groups()]
            return template.format("", *parts)
    return _from_list(signs)


def _from_list(signs: str) -> str:
    """The sum of "add 2, 3 and 4" and the like."""
    if not (found := re.fullmatch(_LISTS, signs)):
        return signs
    items = re.split(r"(?: and| \+)+ |(?<=\d) (?=\d+(?:\.\d+)?(?!\S))", found[2])
    if len(items) < 2:
        return signs
    joined = (" * " if found[1] in ("product", "multiply") else " + ").join(
        f"( {item} )" for item in items
    )
    return f"( {joined} ) / {len(items)}" if found[1] in ("average", "mean") else joined
