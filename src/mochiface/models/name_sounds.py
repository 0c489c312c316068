"""How a name sounds, as far as its spelling shows. A recogniser may spell it in any way."""

import re
from unicodedata import combining, normalize

# Spellings that sound alike, in order. Vowels are dropped afterwards.
_SOUNDS = (
    ("t?ch|sh", "S"),
    ("ph", "f"),
    ("c(?=[eiy])|z", "s"),
    ("ck|c|q", "k"),
    ("x", "ks"),
    ("(?<=[aeiou][^aeiou])e$", ""),
    ("(?<=.)h", ""),
    (r"(.)\1", r"\1"),
)
_VOWELS = re.compile("[aeiouy]+")


def count_syllables(name: str) -> int:
    """It is 0 for a name in another script."""
    words = " ".join(map(plain_word, name.replace("-", " ").split()))
    return len(_VOWELS.findall(_spelt_by_sound(words)))


def plain_word(word: str) -> str:
    letters = normalize("NFKD", word.casefold())
    return "".join(each for each in letters if each.isalnum() and not combining(each))


def sounds_like(heard: str, name: str) -> bool:
    """The same consonants and syllables. A short name, or a last vowel, must be nearer still."""
    heard, name = _spelt_by_sound(heard), _spelt_by_sound(name)
    if len(_VOWELS.findall(name)) < 2:
        return heard == name
    # Many people say no r before a consonant, so a recogniser may write one that was not there.
    heard, name = (re.sub("(?<=[ao])r(?=[^aeiouy])", "", each) for each in (heard, name))
    heard, name = (re.sub("[aeiouy]*[eiy]$", "I", each) for each in (heard, name))
    return _VOWELS.sub("a", heard) == _VOWELS.sub("a", name)


def is_near(heard: str, name: str) -> bool:
    """All but one sound is the same, as in "hip" for Pip."""
    heard, name = _spelt_by_sound(heard), _spelt_by_sound(name)
    is_as_long = len(heard) == len(name) >= 3
    return is_as_long and sum(a != b for a, b in zip(heard, name, strict=True)) <= 1


def _spelt_by_sound(word: str) -> str:
    for spelling, sound in _SOUNDS:
        word = re.sub(spelling, sound, word)
    return word
