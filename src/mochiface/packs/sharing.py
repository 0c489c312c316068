"""The rule for files that are shared: they name no path on anyone's computer.

Two fields can hold a path: a mode's `voice` and a theme's `images`. Every other is a name that is
looked up in the library, or is text.
"""

import os
import re
from pathlib import Path, PureWindowsPath
from typing import Any

from mochiface.core.model.errors import MochifaceError
from mochiface.packs.entries import Entry

# As Piper's and Wyoming servers' voices are named. A file has an ending or a folder.
_VOICE_NAME = re.compile(r"\w[\w +-]{0,99}")


def without_paths(mode: dict[str, Any], home: Path) -> tuple[dict[str, Any], list[str]]:
    """A mode's content without a `voice` that could be a file, and a note if it had one."""
    written = mode.get("voice")
    voice = written.get("name") if isinstance(written, dict) else written
    if not (voice and isinstance(voice, str)):
        return mode, []
    if _VOICE_NAME.fullmatch(voice) and not os.path.lexists(home / voice):
        return mode, []
    note = f"The voice {voice[:200]!r} is left out, since a shared mode cannot name a file."
    if isinstance(written, dict):
        return mode | {"voice": written | {"name": None}}, [note]
    return {field: value for field, value in mode.items() if field != "voice"}, [note]


def refuse_outside_images(entry: Entry) -> None:
    """An image's path may only lead down from the theme's folder, on any system."""
    for expression, image in getattr(entry.spec, "images", {}).items():
        path = PureWindowsPath(image)
        if path.anchor or ".." in path.parts:
            raise MochifaceError(
                f"images.{expression}: Name a file inside the theme's folder, as in happy.gif."
            )
