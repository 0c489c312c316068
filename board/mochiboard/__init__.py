"""What runs around the core on a microcontroller.

`mochiface export board` joins the core and this package into the parts that are named here.
"""

import gc

# Loading leaves gaps between the things that last. One part at a time, each fills those of the
# one before, and the heap keeps a free end that is in one piece.
gc.threshold(2048)  # type: ignore[attr-defined]
__import__("mochinative")
for _part in ("core_model", "core_face", "core_mind", "core_character", "devices", "tasks"):
    __import__("mochiboard." + _part)
# These can wait until they are needed, but by then the heap may have no gap wide enough.
if gc.mem_free() > 60_000:  # type: ignore[attr-defined]
    for _part in ("mark_parts", "lettering"):
        __import__("mochiboard." + _part)
gc.threshold(-1)  # type: ignore[attr-defined]
