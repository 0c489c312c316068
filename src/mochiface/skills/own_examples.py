"""Understands a user's skill from its few examples, with no model.

An example has keywords, which a request must have too, in any order. An example with a text
argument is also a template, such as "add {item} to the list".
"""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import Any

from mochiface.core.model.errors import MochifaceError
from mochiface.skills.context import Context
from mochiface.skills.heard import Heard, is_question, without_politeness, words_of
from mochiface.skills.parameters import Parameters
from mochiface.skills.values import TAKEN, Values

_ARTICLES = "the|a|an|my|our|your|some"
_SMALL = frozenset(f"{_ARTICLES}|is|are|and|of".split("|"))
_FILLER = _SMALL | {TAKEN, "turn", "switch", "set", "put", "make", "change", "get", "want", "need"}
_FILLER |= {"i", "id", "like", "me", "it", "to", "at", "for", "be", "do", "does", "back", "percent"}
_LINKS = frozenset(("to", "in", "into", "on", "onto", "at", "for", "from", "about", "with", "that"))
_ASKING = frozenset(("what", "how", "who", "when", "where", "which", "why", "tell", "?"))
# With one of these, a request that is otherwise like an example asks for something else.
_REVERSING = frozenset(
    ("dont", "not", "never", "no", "remove", "delete", "cancel", "clear", "undo")
)
_REVERSING |= {"on", "off", "up", "down", "open", "close", "shut", "lock", "unlock", "stop", "?"}
_STATEMENT = re.compile(
    r"(?:the|my|your|this|that) .*\b(?:is|are|was)\b|(?:i|we) (?!need\b)\w+ed\b"
)
# In a template, any word of a group will do for another.
_ALIKE = ("add|put|stick", "to|on|onto|in|into", "find|look for|search for")
_SLOT = "textslot"


def _stem(word: str) -> str:
    return re.sub(r"(?<=[a-z]{3})(?:(?<=[hx])es|(?<!s)s)$", "", word)


def _keywords(words: str, asks: bool = False) -> set[str]:
    found = {_stem(word) for word in words.split() if word not in _FILLER}
    return {word for word in found if not word.startswith(_SLOT)} | ({"?"} if asks else set())


class OwnExamples:
    """`about` is the skill's name and docstring, whose words a request may also use."""

    def __init__(self, examples: Sequence[str], about: str, parameters: Parameters) -> None:
        self._values = Values(parameters.types)
        self._required = parameters.missing({})
        for name in self._values.unreadable.intersection(self._required):
            raise MochifaceError(
                f"The argument {name} cannot be read from words. With examples, an argument "
                "with no default is a bool, int, float, str, Literal or Enum."
            )
        self._about = _keywords(words_of(f"{about} {' '.join(parameters.types)}")) - _REVERSING
        marked = [self._marked(example) for example in examples]
        counts = Counter(word for words in marked for word in _keywords(words))
        self._frame = self._about | {word for word, count in counts.items() if count > 1}
        self._templates: list[re.Pattern[str]] = []
        self._keywords: list[set[str]] = []
        for words in marked:
            form = self._with_slots(self._values.take(words)[1])
            keywords = _keywords(form, is_question(words))
            self._templates.append(self._template(form))
            if keywords - _ASKING:
                self._keywords.append(keywords)
        self._vocabulary = self._about.union(*self._keywords)

    def match(self, text: str, cuts: Sequence[str]) -> dict[str, Any] | None:
        """The arguments, if one of the cuts of the text follows an example."""
        for words in cuts:
            for found in filter(None, (each.fullmatch(words) for each in self._templates)):
                heard, rest, texts = Heard(text, words), words, {}
                for name, part in found.groupdict().items():
                    texts[name], rest = heard.as_typed(part), rest.replace(part, TAKEN, 1)
                if not {"that", "it"} & set(texts.values()):
                    return self._values.take(rest)[0] | texts
        for words in cuts:
            arguments, rest = self._values.take(words)
            keywords = _keywords(rest, is_question(words))
            for wanted in self._keywords:
                if wanted <= keywords <= wanted | self._vocabulary - {"?"}:
                    return arguments
        return None

    def read(self, heard: Heard, _: Context) -> dict[str, Any] | None:
        """Reads an answer, or words that mean much the same as an example."""
        if heard.asked in self._values.texts:
            return {str(heard.asked): heard.as_typed(heard.words)}
        arguments, rest = self._values.take(heard.words, heard.asked)
        if heard.asked:
            return arguments if heard.asked in arguments else None
        if _keywords(rest, is_question(heard.words)) & _REVERSING - self._vocabulary:
            return None
        if _STATEMENT.match(heard.words):
            return None
        runs = self._text_runs(rest.split(), self._vocabulary)
        wanted = [name for name in self._values.texts if name in self._required]
        if len(runs) == len(wanted):
            for name, run in zip(wanted, runs, strict=True):
                arguments[name] = heard.as_typed(" ".join(rest.split()[run]))
        return arguments

    def _marked(self, example: str) -> str:
        """The example's words, with one word for each {placeholder}."""

        def mark(found: re.Match[str]) -> str:
            values = self._values
            if found[1] in values.texts:
                return f"{_SLOT}{values.texts.index(found[1])}"
            if found[1] in (*values.flags, *values.numbers, *values.choices):
                return f"{_SLOT}value"
            raise MochifaceError(f"The example {example!r} has {found[0]}, which is no argument.")

        cuts = without_politeness(words_of(re.sub(r"\{(\w*)\}", mark, example)), ())
        if not cuts or not re.sub(rf"{_SLOT}\w+", "", cuts[0]).strip():
            raise MochifaceError(f"The example {example!r} needs some words.")
        return cuts[0].replace(f"{_SLOT}value", TAKEN)

    def _with_slots(self, form: str) -> str:
        """In an example with no placeholders, the text arguments are the words that are left."""
        if _SLOT in form or not self._values.texts:
            return form
        tokens = form.split()
        runs = self._text_runs(tokens, self._frame) or self._text_runs(tokens, self._about)
        if not set(self._values.texts) & set(self._required):
            runs = [run for run in runs if tokens[run.start - 1] in _LINKS]
        # In "add milk to the shopping list", a thing with "the" is the less likely argument.
        runs.sort(key=lambda run: (tokens[run.start - 1] in ("the", "my", "our"), -run.start))
        chosen = sorted(runs[: len(self._values.texts)], key=lambda run: run.start)
        for at, run in reversed(list(enumerate(chosen))):
            tokens[run] = [f"{_SLOT}{at}"]
        # "What is the {text}" would take every question.
        return " ".join(tokens) if _keywords(" ".join(tokens)) - _ASKING - _LINKS else form

    @staticmethod
    def _text_runs(tokens: Sequence[str], frame: Iterable[str]) -> list[slice]:
        """Runs of words that are not the request's own. Its first word is taken for its verb."""
        fixed = (_FILLER | _LINKS | {"up", "down", *frame}) - _SMALL
        runs = []
        for is_text, group in groupby(
            range(1, len(tokens)), lambda at: _stem(tokens[at]) not in fixed
        ):
            places = [at for at in group if tokens[at] not in _SMALL]
            if is_text and places:
                runs.append(slice(places[0], places[-1] + 1))
        return runs

    def _template(self, form: str) -> re.Pattern[str]:
        parts = []
        for word in form.split():
            if word.startswith(_SLOT):
                parts.append(f"(?P<{self._values.texts[int(word.removeprefix(_SLOT))]}>.+?)")
            elif not re.fullmatch(_ARTICLES, word):
                way = self._values.pattern if word == TAKEN else f"{re.escape(word)}s?"
                for group in _ALIKE if _SLOT in form else ():
                    way = f"(?:{group})" if word in group.split("|") else way
                parts.append(f"(?:(?:{_ARTICLES}) )?{way}")
        try:
            return re.compile(" ".join(parts))
        except re.error:
            raise MochifaceError("An example may have each placeholder only once.") from None
