"""The words of a text that carry its meaning, so that "I parked" is found by "where did I park"."""

from functools import lru_cache

from mochiface.skills.heard import words_of

_SMALL_WORDS = """
    a about again all also am an and any anything are as at be been but by can could did do does
    doing dont for from get go got had has have he her here hers him his how hows i id if ill im
    in into is it its ive just know many me mine much my myself of on or our out please really say
    she should so some something tell than that thats the their them then there these they thing
    things this those to up us was we were what whats when whens where wheres which who whos whose
    why will with would you your
"""
SMALL_WORDS = frozenset(_SMALL_WORDS.split())
_SAME = {
    **dict.fromkeys(("called", "named"), "name"),
    **dict.fromkeys(("mum", "mums", "mom", "moms"), "mother"),
    **dict.fromkeys(("dad", "dads"), "father"),
    **dict.fromkeys(("favourite", "fave"), "favorite"),
    "colour": "color",
}


@lru_cache(maxsize=512)
def keywords(text: str) -> frozenset[str]:
    """The stems of all but the small words."""
    words = words_of(text).replace("wi fi", "wifi").split()
    words = [_SAME.get(word, word) for word in words if word not in SMALL_WORDS]
    if not words:
        return frozenset()
    from snowballstemmer import stemmer

    return frozenset(stemmer("english").stemWords(words))
