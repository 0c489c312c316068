"""What is on the shelf, as plain data for the command line and the HTTP API."""

from typing import Any

from mochiface.core.model.sounds import Take
from mochiface.packs.library import Shelf


def list_files(shelf: Shelf, kind: str) -> list[dict[str, Any]]:
    return [
        {"name": name, "description": entry.spec.description, "origin": entry.origin}
        for name, entry in sorted(shelf.entries[kind].items())
    ]


def list_sounds(shelf: Shelf, takes: bool = False) -> list[dict[str, Any]]:
    """Each sound or, with `takes`, each take. Any `name` here can be played."""
    sounds = sorted(shelf.library.sounds.items())
    if not takes:
        return [{"name": n, "takes": len(each), "origin": _origin(each[0])} for n, each in sounds]
    return [
        {
            "name": f"{name}/{take.name}",
            "duration_ms": take.duration_ms,
            "origin": _origin(take),
            "file": take.path,
        }
        for name, each in sounds
        for take in each
    ]


def describe_mode(shelf: Shelf, name: str) -> dict[str, Any]:
    """The whole mode, with every field present."""
    entry = shelf.entries["mode"][name]
    return {**entry.spec.model_dump(mode="json"), "name": name, "origin": entry.origin}


def _origin(take: Take) -> str:
    return "starter" if take.path is None else "recording"
