"""The routes that list the library, and the words and ranges that its files use."""

from typing import Any

from fastapi import APIRouter

from mochiface.core.mind.transitions import NAMED, STAY, TABLE
from mochiface.core.model.events import EVENTS, STATES
from mochiface.core.model.modes import IN_VIEW, WAITING
from mochiface.core.model.poses import POSE_FIELDS, STYLE_FIELDS
from mochiface.packs.entries import find_files
from mochiface.packs.gestures import VECTOR_GESTURES
from mochiface.packs.home import BUILT_IN
from mochiface.packs.listing import list_files
from mochiface.packs.mode_check import sound_uses
from mochiface.packs.modes import SENSE_EVENTS
from mochiface.packs.voices import VoiceSpec
from mochiface.packs.wordings import plain_wordings
from mochiface.runtime.catalog import body_names
from mochiface.server.studio.editor_state import TheEditor

router = APIRouter()


@router.get("/library")
def get_library(editor: TheEditor) -> dict[str, Any]:
    """The name, description and origin of every mode, expression, scene and the like."""
    answer: dict[str, Any] = {"revision": editor.revision}
    packs = editor.unsaved.saved
    for kind in ("mode", "expression", "scene", "theme", "preset", "gesture", "glyph"):
        built_in = {name for name, _ in find_files(BUILT_IN, kind)}
        listed = list_files(packs, kind)
        answer[f"{kind}s"] = [each | {"built_in": each["name"] in built_in} for each in listed]
    for mode in answer["modes"]:
        mode["sets"] = packs.entries["mode"][mode["name"]].spec.sets
    for theme in answer["themes"]:
        built = packs.library.themes[theme["name"]]
        theme["has_images"] = bool(built.films)
        theme["shows_eyes"] = not (built.films or built.states["idle"].label)
    return answer | {"sounds": list(packs.library.sounds)}


@router.get("/sounds/uses")
def get_sound_uses(editor: TheEditor) -> dict[str, dict[str, list[str]]]:
    """For each sound that is played, the modes that play it, each with the occasions."""
    return sound_uses(editor.unsaved.saved.library)


@router.get("/vocabulary")
async def get_vocabulary() -> dict[str, Any]:
    """The states and their transitions, the senses, the bodies, and the ranges of a pose."""

    def ranges(fields: tuple[tuple[str, float, float, float], ...]) -> dict[str, Any]:
        return {
            name: {"usual": usual, "min": low, "max": high} for name, usual, low, high in fields
        }

    return {
        "states": STATES,
        "transitions": [
            {"from": state, "event": event, "to": target}
            for state, row in TABLE.items()
            for event, target in row.items()
            if target not in (STAY, NAMED)
        ],
        "events": {name: entry[0] for name, entry in EVENTS.items()},
        "senses": SENSE_EVENTS,
        "standing": (IN_VIEW, WAITING),
        "bodies": body_names(),
        "vector_gestures": VECTOR_GESTURES,
        "wordings": plain_wordings(),
        "voice": VoiceSpec.model_json_schema()["properties"],
        "pose": ranges(POSE_FIELDS),
        "style": ranges(STYLE_FIELDS),
    }
