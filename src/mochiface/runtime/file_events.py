"""Asks the operating system to say when files change, through the watchdog library."""

import os
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from watchdog import events
from watchdog.observers import Observer

MAX_WATCHES = 32  # Each is a thread.

# Reading a file is an event too, and so is a hidden file's effect on its folder.
_CHANGES: list[type[events.FileSystemEvent]] = [
    events.FileCreatedEvent,
    events.FileModifiedEvent,
    events.FileAttribEvent,
    events.FileMovedEvent,
    events.FileDeletedEvent,
    events.DirCreatedEvent,
    events.DirMovedEvent,
    events.DirDeletedEvent,
    events.EventsLostEvent,
]

Callback = Callable[[], None]


class FileEvents:
    """Calls a path's callback, on another thread, when it or anything inside it changes.

    Hidden files do not count. A path need not exist yet, and a link is followed to its target.
    `is_complete` is False when some changes will go unnoticed, so that the caller must poll.
    """

    def __init__(self, callbacks: Mapping[Path, Callback]) -> None:
        trees: dict[Path, _Handler] = {}
        parents: dict[Path, _Handler] = {}
        real = {Path(os.path.realpath(path)): call for path, call in callbacks.items()}
        for path, call in real.items():
            if os.path.isdir(path):  # noqa: PTH112 (never raises)
                trees[path] = _Handler(path, anything=call)
        # A path's own folder is what tells of its being made, replaced or removed.
        for path, call in (*callbacks.items(), *real.items()):
            parent = Path(os.path.realpath(path.parent))
            inside = (tree for tree in (parent, *parent.parents) if tree in trees)
            if all(_is_hidden(parent.relative_to(tree).parts) for tree in inside):
                parents.setdefault(parent, _Handler(parent)).named[path.name.casefold()] = call
        self._observer = Observer()
        self._observer.start()
        handlers = [*trees.values(), *parents.values()]
        self.is_complete = len(handlers) <= MAX_WATCHES and all(map(self._watch, handlers))

    @property
    def is_alive(self) -> bool:
        """False once a watched folder has been deleted."""
        return all(emitter.is_alive() for emitter in self._observer.emitters)

    def close(self) -> None:
        self._observer.stop()
        self._observer.join()

    def _watch(self, handler: "_Handler") -> bool:
        try:
            self._observer.schedule(
                handler, handler.folder, recursive=bool(handler.anything), event_filter=_CHANGES
            )
        except OSError:  # The folder is missing, or the system has no watches left.
            return False
        return True


@dataclass(eq=False)
class _Handler(events.FileSystemEventHandler):
    """Watches either `anything` under a folder, or the `named` things directly in it."""

    folder: Path
    anything: Callback | None = None
    named: dict[str, Callback] = field(default_factory=dict)

    def on_any_event(self, event: events.FileSystemEvent) -> None:
        for path in filter(None, (event.src_path, event.dest_path)):
            parts = Path(os.fsdecode(path)).parts[len(self.folder.parts) :]
            if self.anything and not _is_hidden(parts):
                self.anything()
            for name, call in self.named.items():
                if not parts or parts[0].casefold() == name:
                    call()


def _is_hidden(parts: Collection[str]) -> bool:
    return any(part.startswith(".") for part in parts)
