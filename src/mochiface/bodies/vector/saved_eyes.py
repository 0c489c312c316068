"""How he looked before we changed him, kept on disk for as long as he looks different."""

from pathlib import Path
from typing import Annotated

from pydantic import Field

from mochiface.bodies.vector.color import Color
from mochiface.core.model.errors import MochifaceError
from mochiface.disk import write_atomically
from mochiface.packs.documents import Spec, as_json, read_object, validated
from mochiface.packs.names import name_from_file

Variable = Annotated[str, Field(pattern=r"^\w+$")]


class OriginalEyes(Spec):
    """His own colour and console variables. `ours` are the colours that we gave him since."""

    color: Color | None = None
    ours: tuple[Color, ...] = ()
    variables: dict[Variable, float] = Field(default_factory=dict)


class SavedEyes:
    """The file that holds one robot's own eyes. If it cannot be read, it is left as it is."""

    def __init__(self, home: Path, serial: str) -> None:
        self.path = home / "vector" / f"{name_from_file(serial)}.json"

    def read(self) -> OriginalEyes:
        try:
            return (
                validated(OriginalEyes, read_object(self.path))
                if self.path.exists()
                else OriginalEyes()
            )
        except (MochifaceError, OSError) as error:
            raise MochifaceError(
                f"{self.path} should hold how he looked before. {error} Correct or remove it."
            ) from None

    def update(self, **changes: object) -> None:
        before = self.read().model_copy(update=changes)
        try:
            if before.color or before.variables:
                write_atomically(self.path, as_json(before.model_dump(mode="json")))
            else:
                self.path.unlink(missing_ok=True)
        except OSError as error:
            raise MochifaceError(f"{self.path} cannot be saved: {error.strerror}.") from None
