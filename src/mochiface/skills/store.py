"""A private JSON file that several robots may share, and that is never half written."""

from collections.abc import Callable
from typing import Generic

from mochiface.core.model.errors import MochifaceError
from mochiface.disk import write_atomically
from mochiface.disk.drafts import clear_drafts_beside
from mochiface.disk.files import flush_names
from mochiface.disk.locks import locked
from mochiface.packs.documents import SpecT, as_json, read_object, validated
from mochiface.packs.wordings import phrase
from mochiface.skills.context import Context

FORMAT = 1


class StoreError(MochifaceError):
    """The file cannot be read or saved. The text is fit to be spoken, and a warning says more."""


class Store(Generic[SpecT]):
    """The file NAME/NAME.json in the home folder. Any thread may use it.

    A file that is damaged, or is from a newer mochiface, is never overwritten. `last_good` is what
    it held when it could last be read.
    """

    def __init__(self, context: Context, name: str, spec: type[SpecT]) -> None:
        self.path = context.runtime.home / name / f"{name}.json"
        self.last_good: SpecT | None = None
        self._context, self._name, self._spec = context, name, spec

    def read(self) -> SpecT | None:
        """None while there is no file."""
        try:
            self.last_good = self._load()
        except (MochifaceError, OSError) as error:
            cause = f"Cannot be read: {error.strerror}." if isinstance(error, OSError) else error
            advice = "It is left as it is, and nothing is saved until it is mended or moved away."
            self._context.runtime.warnings.warn(self._name, f"{self.path}: {cause} {advice}")
            name = phrase(f"file.{self._name}")
            raise StoreError(self._context.say("store.unreadable", name=name)) from None
        self._context.runtime.warnings.clear(self._name)
        return self.last_good

    def change(self, edit: Callable[[SpecT], SpecT]) -> None:
        """Saves what `edit` makes of the newest content. No other robot can write meanwhile."""
        warnings, subject = self._context.runtime.warnings, f"saving {self._name}"
        try:
            self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            with locked(self.path.parent):
                # What a killed robot was writing may hold something that is now being forgotten.
                clear_drafts_beside(self.path.resolve().parent)
                content = edit(self.read() or self._spec())
                data = content.model_dump(mode="json", exclude_defaults=True)
                write_atomically(self.path, as_json({"format": FORMAT, **data}), private=True)
                flush_names(self.path.parent)
                self.last_good = content
        except OSError as error:
            cause = error.strerror
            warnings.warn(subject, f"Cannot save {self.path}: {cause}.")
            raise StoreError(self._context.say("store.unsaved", cause=cause)) from None
        warnings.clear(subject)

    def _load(self) -> SpecT | None:
        if not self.path.exists():
            return None
        data = read_object(self.path)
        version = data.pop("format", None)
        if isinstance(version, int) and version > FORMAT:
            raise MochifaceError(f"It has format {version}, which needs a newer mochiface.")
        if version != FORMAT:
            raise MochifaceError(f"format: This must be the number {FORMAT}.")
        return validated(self._spec, data)
