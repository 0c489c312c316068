"""Where data lives: the user's home folder, and the built-in folder that has the same layout."""

import os
from pathlib import Path

from platformdirs import user_data_path

BUILT_IN = Path(__file__).parent / "builtin"


def home_folder(chosen: str | Path | None = None) -> Path:
    """`chosen`, else `$MOCHIFACE_HOME`, else the platform's usual place. It may not exist yet."""
    chosen = chosen or os.environ.get("MOCHIFACE_HOME")
    return Path(chosen).expanduser() if chosen else user_data_path("mochiface", appauthor=False)
