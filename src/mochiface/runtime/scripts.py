"""Scripts: JSON Lines of timed events. A recording is a script that starts with its set-up."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

from mochiface.core.character import Character
from mochiface.core.model.errors import MochifaceError
from mochiface.core.model.events import Event
from mochiface.core.model.rules import NAME, number, whole
from mochiface.packs.documents import MAX_JSON_BYTES, parse_object
from mochiface.packs.events import make_event
from mochiface.packs.library import LoadedPacks
from mochiface.runtime.warnings import log

FORMAT = 1
MAX_SCRIPT_BYTES = 100_000_000
AT_MS = number(0, 3660 * 86_400_000)
_FACE_AT_MS = 1500  # A camera sends many a second, which would soon fill a recording.
SEED = whole(0, 2**63)


@dataclass
class Script:
    """`seed`, `mode` and `settings` come from a recording's first line."""

    packs: LoadedPacks
    # Lines are kept as text and parsed again when played, which takes a fifth of the memory.
    lines: list[tuple[int, str]] = field(default_factory=list)
    seed: int | None = None
    mode: str | None = None
    settings: dict[str, Any] = field(default_factory=dict)

    @property
    def last_ms(self) -> int:
        return self.lines[-1][0] if self.lines else 0

    def events(self) -> Iterator[tuple[int, Event]]:
        for at_ms, line in self.lines:
            fields = json.loads(line)
            del fields["at_ms"]
            yield at_ms, make_event(self.packs, fields.pop("event"), fields)

    def add(self, line: str) -> None:
        if line.lstrip().startswith("["):
            raise MochifaceError("A script is not a JSON list. Put one event on each line, bare.")
        fields = parse_object(line)
        if "at_ms" not in fields:
            raise MochifaceError('Give the time, as in {"at_ms": 500, "event": "wake_word"}.')
        at_ms, name = fields.pop("at_ms"), fields.pop("event", None)
        AT_MS.check("at_ms", at_ms)
        if name == "settings" and not self.lines and fields.keys() & {"format", "seed", "mode"}:
            self._set_up(fields)
        else:
            make_event(self.packs, name, fields)
            self.lines.append((round(at_ms), line))

    def _set_up(self, fields: dict[str, Any]) -> None:
        if fields.pop("format", FORMAT) != FORMAT:
            raise MochifaceError("A later mochiface made this recording. Upgrade to play it.")
        if "seed" in fields:
            SEED.check("seed", fields["seed"])
            self.seed = int(fields.pop("seed"))
        if "mode" in fields:
            NAME.check("mode", fields["mode"])
            self.mode = fields.pop("mode")
        self.settings = make_event(self.packs, "settings", fields).fields


def read_script(path: Path, packs: LoadedPacks) -> Script:
    """Checks every line before any is played, and puts them in order of time."""
    script, size, line_number = Script(packs), 0, 0
    try:
        too_big = path.stat().st_size > MAX_SCRIPT_BYTES
        with path.open(encoding="utf-8-sig") as file:
            for line in iter(partial(file.readline, MAX_JSON_BYTES + 1), ""):
                size, line_number = size + len(line), line_number + 1
                if too_big or size > MAX_SCRIPT_BYTES:
                    too_big = True
                    break
                if line.strip():
                    script.add(line)
    except MochifaceError as error:
        raise MochifaceError(f"{path}, line {line_number}: {error}") from None
    except UnicodeDecodeError:
        raise MochifaceError(f"{path}: This is not UTF-8 text. Save it as UTF-8.") from None
    except OSError as error:
        raise MochifaceError(f"{path}: Cannot be read: {error.strerror}.") from None
    if too_big:
        raise MochifaceError(f"{path}: This is over the limit of 100 MB for a script.")
    script.lines.sort(key=lambda entry: entry[0])
    return script


class Recorder:
    """Writes each event as it is handled, so that a crash loses nothing."""

    def __init__(self, path: Path, character: Character, seed: int) -> None:
        self._path, self._size = path, 0
        self._next_face_ms = 0
        if path.is_file() and path.stat().st_size:
            raise MochifaceError(f"{path} exists. Record to a new file, or delete that one first.")
        try:
            self._file = path.open("w", encoding="utf-8", buffering=1)
        except OSError as error:
            raise MochifaceError(f"{path}: Cannot be written: {error.strerror}.") from None
        context = character.context
        set_up = {"format": FORMAT, "seed": seed, "mode": context.mode.name, **context.settings}
        if set_up["theme"] not in context.library.themes:
            set_up["theme"] = None
        self.record(Event("settings", set_up), 0)

    def record(self, event: Event, at_ms: int) -> None:
        if self._file.closed:
            return
        if event.name == "face_at":
            if at_ms < self._next_face_ms:
                return
            self._next_face_ms = at_ms + _FACE_AT_MS
        # What is said aloud to the robot is never kept.
        fields = event.fields | {"text": None} if event.fields.get("spoken") else event.fields
        line = json.dumps({"at_ms": at_ms, "event": event.name, **fields}) + "\n"
        self._size += len(line) + 1
        try:
            if self._size > MAX_SCRIPT_BYTES:
                raise OSError("it has reached the limit of 100 MB")
            self._file.write(line)
        except OSError as error:
            log.warning("The recording %s has stopped: %s.", self._path, error)
            self.close()

    def close(self) -> None:
        try:
            self._file.close()
        except OSError as error:
            log.warning("The end of the recording %s was lost: %s.", self._path, error)
