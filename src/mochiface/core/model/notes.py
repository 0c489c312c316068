"""A note, and the view of it that a frame carries. Each painter finds room for it by itself."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from .numbers import NEVER, ONE, TURN
from .sounds import LETTER_MS

if TYPE_CHECKING:
    from typing import Any

    from .frames import Glyph
    from .library import Letters

# The sizes of 1-bit letters in pixels, largest first. A letter is its columns from left to right,
# each of LETTER_BYTES with the low bit on top, and it stands on row BASELINE.
LETTER_SIZES = (18, 15, 12)
LETTER_BYTES = 3
BASELINE = 18
SCROLL_MS = 280  # For a text to move up by a line.
MISSING_LETTER = "\ufffd"
FIRST_WIDE = 0x2E80  # From here on, a letter is a syllable or a word, and a line may end after it.


@dataclass(kw_only=True, frozen=True, eq=False)
class NoteView:
    """What a note shows at one moment. Fractions run from 0 to ONE.

    `room` is how far the face has moved aside, and `presence` how far the note has come in.
    `arc` is the start and the length, in `TURN`ths, of the filled part of a ring round the icon, or
    of a bar under the text if it `has_bar`. A text too long for its box scrolls to the line that
    is being read after `read_ms`. If it `is_swapped`, the face and the note have changed places.
    """

    text: str
    letters: Letters
    icon: Glyph | None = None
    status: str | None = None
    arc: tuple[int, int] | None = None
    has_bar: bool = False
    room: int = ONE
    presence: int = ONE
    read_ms: int = 0
    is_swapped: bool = False


def text_ms(text: str) -> int:
    """How long a text takes to read."""
    return LETTER_MS * sum(1 if ord(letter) < FIRST_WIDE else 3 for letter in text)


class Note:
    """A note from a program, a caption, or the name of a fault.

    `fields` are those of its `show`. `progress` is in `TURN`ths, and `read_ms` is how long the
    `text` takes to read. Two notes of one `name` are the same note, updated.
    """

    def __init__(self, name: str | int, fields: dict[str, Any], icon: Glyph | None) -> None:
        self.name, self.fields, self.icon = name, fields, icon
        self.text = " ".join(fields["text"].split())
        self.read_ms = text_ms(self.text)
        self.status: str | None = fields.get("status")
        self.progress = round(fields["progress"] * TURN) if "progress" in fields else None
        self.is_blank = not (self.text or icon or self.status) and self.progress is None
        self.until_ms = NEVER
