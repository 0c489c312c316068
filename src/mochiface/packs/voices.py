"""A mode's `voice`: which voice it asks for, and how that is made to sound."""

from typing import Annotated, Any, Literal

from pydantic import Field, model_validator

from mochiface.packs.documents import Spec
from mochiface.packs.fields import Fraction, Text


class VoiceSpec(Spec):
    """`pitch` is in semitones. `melody` scales its rise and fall, and `size` the speaker's throat.

    Text by itself is the `name`.
    """

    name: Text | None = None
    pace: Annotated[float, Field(ge=0.7, le=1.4)] = 1
    pitch: Annotated[float, Field(ge=-12, le=12)] = 0
    melody: Annotated[float, Field(ge=0, le=2)] = 1
    size: Annotated[float, Field(ge=0.75, le=1.3)] = 1
    effect: Literal["metal", "buzz", "room", "chorus", "radio"] | None = None
    amount: Fraction = 0.5

    @model_validator(mode="before")
    @classmethod
    def _take_name(cls, data: Any) -> Any:
        return {"name": data} if isinstance(data, str) else data

    @property
    def changes_sound(self) -> bool:
        return (self.pace, self.pitch, self.melody, self.size, self.effect) != (1, 0, 1, 1, None)
