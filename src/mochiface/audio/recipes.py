"""What the synthesiser is told: a take is a list of notes.

A recipe file has `voices`, which are named sets of a note's fields, and `sounds`. Each sound has
`takes`, and any other field of it is a default for its notes. A note's own fields beat its voice's.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

# Values spread evenly over a note's length, and joined by a smooth curve.
Contour = Sequence[float]


@dataclass(kw_only=True, frozen=True)
class Note:
    """One unbroken sound, `ms` long, which starts `rest_ms` after the note before it ends.

    A negative rest makes them overlap. The tone is `partials`, pairs of a multiple of the pitch
    and a strength, or else every harmonic, each octave `slope_db` weaker. `formants` are the
    resonances of a mouth or a housing. They shape the tone, and also the noise, whose share of the
    note is `breath`. `vibrato` is a rate in Hz and a depth in semitones, `tremolo` a rate and a
    depth from 0 to 1, and `jitter` a random waver in semitones. With `ring_ms` the note dies away
    like a struck bar.
    """

    ms: int
    rest_ms: int = 0
    hz: Contour = (440,)
    level: Contour = (1,)
    attack_ms: float = 12
    release_ms: float = 30
    ring_ms: float | None = None
    partials: Sequence[Sequence[float]] = ()
    slope_db: float = 12
    formants: Sequence[Contour] = ()
    formant_q: float = 4
    breath: float = 0
    vibrato: Sequence[float] = (0, 0)
    tremolo: Sequence[float] = (0, 0)
    jitter: float = 0


Recipe = tuple[Note, ...]


def read_recipes(data: Mapping[str, Any]) -> dict[str, tuple[Recipe, ...]]:
    """The takes of each sound in a recipe file."""

    def note(fields: dict[str, Any]) -> Note:
        voice = data["voices"][fields.pop("voice")]
        return Note(**voice | fields)

    recipes = {}
    for name, sound in data["sounds"].items():
        shared = {key: value for key, value in sound.items() if key != "takes"}
        recipes[name] = tuple(tuple(note(shared | own) for own in take) for take in sound["takes"])
    return recipes


def starts_ms(recipe: Recipe) -> list[int]:
    """When each note begins."""
    starts, at_ms = [], 0
    for note in recipe:
        starts.append(max(0, at_ms + note.rest_ms))
        at_ms = starts[-1] + note.ms
    return starts


def length_ms(recipe: Recipe) -> int:
    """Exactly how long the synthesised take is."""
    return max(start + note.ms for start, note in zip(starts_ms(recipe), recipe, strict=True))
