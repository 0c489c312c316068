"""The face as the home folder has it, for the commands that draw."""

from mochiface.export.portraits import Studio
from mochiface.packs.events import make_event
from mochiface.packs.home import home_folder
from mochiface.runtime.engine import open_home
from mochiface.runtime.warnings import Warnings


def open_studio(mode: str | None, theme: str | None, clock: str | None = None) -> Studio:
    """`mode` and `theme` beat the saved ones."""
    settings, packs, mode = open_home(home_folder(), mode, Warnings())
    chosen = make_event(packs, "settings", {"theme": theme}).fields if theme else {}
    make_event(packs, "clock", {"time": clock})
    return Studio(packs, mode, settings.character | chosen, clock)
