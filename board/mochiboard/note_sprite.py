"""A note as one sprite. This is loaded when the first note comes."""

from mochiface.core.face.note_bits import ROWS, NoteBits
from mochiface.core.face.sprites import packed_sprite


class NoteSprite(NoteBits):
    def sprite(self) -> bytearray:
        return packed_sprite(self.columns, (), 0, 0, ROWS)
