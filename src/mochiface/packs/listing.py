"""What has been loaded, as plain data for the command line and the HTTP API."""

from typing import Any

from mochiface.core.model.sounds import Take
from mochiface.packs.library import LoadedPacks


def list_files(packs: LoadedPacks, kind: str) -> list[dict[str, Any]]:
    return [
        {"name": name, "description": entry.spec.description, "origin": entry.origin}
        for name, entry in sorted(packs.entries[kind].items())
    ]


def list_sounds(packs: LoadedPacks, takes: bool = False) -> list[dict[str, Any]]:
    """Each sound or, with `takes`, each take. Any `name` here can be played."""
    sounds = sorted(packs.library.sounds.items())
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


def describe_mode(packs: LoadedPacks, name: str) -> dict[str, Any]:
    """The whole mode, with every field present."""
    entry = packs.entries["mode"][name]
    return {**entry.spec.model_dump(mode="json"), "name": name, "origin": entry.origin}


def _origin(take: Take) -> str:
    return "starter" if take.path is None else "recording"
