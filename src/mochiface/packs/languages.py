"""What differs between languages: the name, the default voice and where a sentence ends."""

import re
from dataclasses import dataclass
from functools import cache

from mochiface.core.model.errors import MochifaceError
from mochiface.packs.documents import read_object
from mochiface.packs.home import BUILT_IN

ENGLISH = "en"

_CODE = re.compile(r"([a-z]{2,3})(?:[-_]\w{2,4})?", re.ASCII)
_PIPER_VOICE = re.compile(r"(?:^|[/\\])([a-z]{2,3})_[A-Z]{2}-[^/\\]*$")
# Words that other languages seldom have.
_ENGLISH_WORD = re.compile(
    r"\b(?:the|you|your|that|this|with|what|it|not|there|they|would|and|have|are|hello|sorry|yes|"
    r"(?-i:I) (?:am|can|cannot|do|will|was)|i['’]m|\w+n['’]t|is an?|my name)\b",
    re.IGNORECASE,
)
_ENGLISH_SHARE = 0.125


@dataclass(frozen=True, kw_only=True)
class Language:
    """`voice` is Piper's, if it has one. The lists of words are separated by spaces.

    A full stop never ends a sentence after one of the `titles`. After one of the `short_forms` it
    does so only if a capital follows. `stops` end a sentence, as well as the usual marks.
    `yes` and `no` answer whether an outside tool may run.
    """

    code: str
    name: str
    voice: str = ""
    titles: str = ""
    short_forms: str = ""
    has_dotted_ordinals: bool = False
    stops: str = ""
    yes: str = ""
    no: str = ""


@cache
def known_languages() -> dict[str, Language]:
    listed = read_object(BUILT_IN / "languages.json")
    return {code: Language(code=code, **fields) for code, fields in listed.items()}


def language_for(code: str) -> Language:
    """One that is not listed can still be heard, and be answered in by a model."""
    return known_languages().get(code) or Language(code=code, name=f'the language "{code}"')


def language_code(text: str) -> str:
    """As in "de", which may also be given as "de-AT" or "German"."""
    text = text.strip().lower()
    if found := _CODE.fullmatch(text):
        return found[1]
    for language in known_languages().values():
        if language.name.lower() == text:
            return language.code
    raise MochifaceError('Give the code of a language, such as "en" or "de".')


def language_of_voice(name: str) -> str | None:
    """None unless the voice or its file is named as Piper's are."""
    return found[1] if (found := _PIPER_VOICE.search(name)) else None


def looks_english(text: str) -> bool:
    """A guess from the commonest words, for a text whose language nobody has stated."""
    return len(_ENGLISH_WORD.findall(text)) >= _ENGLISH_SHARE * max(len(text.split()), 1)
