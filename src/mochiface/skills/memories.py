"""What the user has asked the robot to remember, and which of it bears on some words."""

import re
import secrets
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Annotated, Self

from pydantic import Field, model_validator

from mochiface.core.model.errors import MochifaceError
from mochiface.packs.documents import Spec
from mochiface.skills.context import Context, Service
from mochiface.skills.declaration import Result
from mochiface.skills.heard import words_of
from mochiface.skills.keywords import keywords
from mochiface.skills.store import Store, StoreError

MOST_FACTS = 200
MOST_FACT_LETTERS = 300
MOST_NAME_LETTERS = 60
NAME_ID = "name"
_MOST_TOLD = 3
_PERSONAL = r"\b(?:i|im|ive|my|mine|myself|we|our)\b|(?<!tell )(?<!give )(?<!show )\bme\b"
_ABOUT_NAME = r"\b(?:my (?:\w+ )?name|who (?:am i|i am)|call me|about me|greet me|my initials?)\b"
_VERB = r" (?:is|are|was|were|has|have|will|\w{3,}s) "


class Fact(Spec):
    """`text` is in the user's own words."""

    id: Annotated[str, Field(pattern="^[0-9a-f]{8}$")]
    text: Annotated[str, Field(min_length=1, max_length=MOST_FACT_LETTERS)]

    @property
    def subject(self) -> frozenset[str]:
        """The keywords of what it is about. There are none if that is the user."""
        words = words_of(self.text)
        if re.match(r"(?:i|im|ive|we) ", words):
            return frozenset()
        verb = re.search(r" (?:is|are|was|were) ", words) or re.search(_VERB, words)
        return keywords(words[: verb.start()] if verb else words)

    def is_named_by(self, words: str) -> bool:
        """Whether the words name what it is about, and do not merely occur in it."""
        first = next(filter(None, map(keywords, words_of(self.text).split())), frozenset[str]())
        return (self.subject or first) <= keywords(words)


class MemoryFile(Spec):
    name: Annotated[str, Field(max_length=MOST_NAME_LETTERS)] = ""
    facts: Annotated[tuple[Fact, ...], Field(max_length=MOST_FACTS)] = ()

    @model_validator(mode="after")
    def _has_distinct_ids(self) -> Self:
        if len({fact.id for fact in self.facts}) < len(self.facts):
            raise ValueError("Two facts have the same id")
        return self


class Memories(Service):
    """Any thread may use it. The file is read each time, since another robot may share it.

    `on_forget` are called after something is forgotten, so that other copies of it can go too.
    `offered` are the facts among which the user was last asked to choose, and `latest` is the id
    of the one that a result was about.
    """

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.on_forget: list[Callable[[], None]] = []
        self.offered: list[str] = []
        self.latest: tuple[str, Result] | None = None
        self._store = Store(context, "memory", MemoryFile)
        self._seen_ids: set[str] = set()

    def start(self) -> None:
        self.context.runtime.watcher.watch(self._store.path, self.notice_changes)

    def notice_changes(self) -> None:
        """What another robot has forgotten must go from this one's conversation too."""
        with suppress(StoreError):
            before, self._seen_ids = self._seen_ids, {each["id"] for each in self.listing()}
            if before - self._seen_ids:
                self.drop_copies()

    def read(self) -> MemoryFile:
        """Raises StoreError if the file cannot be read."""
        return self._store.read() or MemoryFile.model_construct()

    def known(self) -> MemoryFile:
        """Nothing if the file cannot be read, which is a warning."""
        with suppress(StoreError):
            return self.read()
        return MemoryFile.model_construct()

    def listing(self) -> list[dict[str, str]]:
        """As `GET /api/memory` gives it."""
        file = self.read()
        name = [{"id": NAME_ID, "text": f"My name is {file.name}"}] if file.name else []
        return name + [fact.model_dump() for fact in file.facts]

    def set_name(self, name: str) -> None:
        self._store.change(lambda file: MemoryFile(name=name, facts=file.facts))

    def add(self, text: str) -> Fact:
        """The same words are kept once, as the newest."""
        same = (each for each in self.known().facts if each.text.casefold() == text.casefold())
        fact = next(same, None) or Fact(id=secrets.token_hex(4), text=text)

        def edit(file: MemoryFile) -> MemoryFile:
            others = [each for each in file.facts if each.id != fact.id]
            if len(others) == MOST_FACTS:
                raise MochifaceError(self.context.say("memory.full", count=MOST_FACTS))
            return MemoryFile(name=file.name, facts=(*others, fact))

        self._store.change(edit)
        return fact

    def delete(self, *ids: str) -> bool:
        """Whether there was any of them."""
        if not any(each["id"] in ids for each in self.listing()):
            return False
        self._store.change(
            lambda file: MemoryFile(
                name="" if NAME_ID in ids else file.name,
                facts=tuple(each for each in file.facts if each.id not in ids),
            )
        )
        self._seen_ids -= set(ids)
        self.drop_copies()
        return True

    def drop_copies(self) -> None:
        """Has every part of the robot forget what has been said."""
        self.context.last_said, self.context.last_result, self.latest = "", None, None
        keywords.cache_clear()
        for listener in self.on_forget:
            listener()

    def context_for(self, text: str) -> Sequence[str]:
        """One shared word is not enough: "my zip code" must not give away "my door code"."""
        file, words = self.known(), words_of(text[:1000])
        told = []
        if file.name and re.search(_ABOUT_NAME, words):
            told.append(f"The user's name is {file.name}.")
        asked = keywords(words) if file.facts else frozenset()
        is_personal = re.search(_PERSONAL, words)

        def bears(fact: Fact) -> bool:
            shared, subject = asked & keywords(fact.text), fact.subject
            names = keywords(" ".join(re.findall(r"(?<= )[A-Z][a-z]+", fact.text)))
            if not re.search(_PERSONAL, words_of(fact.text)):
                return bool(subject and subject <= asked) or bool(is_personal and len(shared) > 1)
            if not is_personal:
                return bool(asked and asked <= names)
            return len(shared) > 1 or bool(shared and subject <= asked)

        facts = [fact for fact in reversed(file.facts) if bears(fact)]
        facts.sort(key=lambda fact: -len(asked & keywords(fact.text)))
        return told + [f'The user asked you to remember: "{f.text}"' for f in facts[:_MOST_TOLD]]


def facts_about(facts: Sequence[Fact], words: str) -> list[Fact]:
    """Those that hold every keyword, the newest first."""
    wanted = keywords(words) if facts else None
    return [fact for fact in reversed(facts) if wanted and wanted <= keywords(fact.text)]


def facts_answering(facts: Sequence[Fact], question: str) -> list[Fact]:
    """Stricter, for a question that may have nothing to do with them."""
    found = facts_about(facts, question)
    if re.search(_PERSONAL, question):
        return found
    asked = keywords(question)

    def is_meant(fact: Fact) -> bool:
        if re.match(r"(?:i|my)\b", words_of(fact.text)):
            # "The code for the bike" is enough for "my bike lock code", but "the code" is not.
            return len(asked) > 1 and asked <= fact.subject
        return bool(fact.subject) and fact.subject <= asked

    return list(filter(is_meant, found))
