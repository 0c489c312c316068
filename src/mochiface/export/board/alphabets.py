"""The letters that a board gets. It has no room for all of them."""

from collections.abc import Iterable

from mochiface.core.model.notes import MISSING_LETTER
from mochiface.packs.names import unknown

USUAL = ("latin", "greek", "cyrillic")
_ALWAYS = "".join(map(chr, range(32, 127))) + "°±×÷·€£¥–—‘’“”…•←↑→↓✓♥\ufe0f" + MISSING_LETTER  # noqa: RUF001
_RANGES = {"latin": (0xA1, 0x180), "greek": (0x384, 0x3CF), "cyrillic": (0x400, 0x492)}
# A national encoding, and its rows that hold signs, syllables and the commonest characters.
_ENCODINGS = {
    "chinese": ("gb2312", [0xA1, 0xA3, *range(0xB0, 0xD8)]),
    "japanese": ("euc_jp", [0xA1, 0xA4, 0xA5, *range(0xB0, 0xD0)]),
    "korean": ("euc_kr", [0xA1, *range(0xB0, 0xC9)]),
}
ALPHABETS = (*_RANGES, *_ENCODINGS)


def letters_of(alphabets: Iterable[str], more: str) -> list[str]:
    """ASCII and common signs, the letters of the named alphabets, and those in `more`."""
    letters = set(_ALWAYS + more)
    for name in alphabets:
        if name in _RANGES:
            letters.update(map(chr, range(*_RANGES[name])))
        elif name in _ENCODINGS:
            encoding, rows = _ENCODINGS[name]
            for code in (bytes((row, cell)) for row in rows for cell in range(0xA1, 0xFF)):
                letters.update(code.decode(encoding, "ignore"))
        else:
            raise unknown("alphabet", name, ALPHABETS)
    return sorted(letters)
