"""What the doctor's checks are given."""

from dataclasses import dataclass
from pathlib import Path

from mochiface.runtime.settings import Settings


@dataclass(frozen=True, kw_only=True)
class Setup:
    """The robot to check. `bodies` are the names to check, and `root` holds /dev and /sys."""

    home: Path
    settings: Settings
    bodies: tuple[str, ...]
    root: Path
