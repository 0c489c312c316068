"""Changes his eyes, and changes them back. Nothing is changed until his own are saved."""

from collections.abc import Sequence

from mochiface.bodies.vector.color import color_of, read_color, write_color
from mochiface.bodies.vector.console import DISPLAY, SPACING, Console, variables_for
from mochiface.bodies.vector.link import Link
from mochiface.bodies.vector.saved_eyes import SavedEyes
from mochiface.core.model.errors import MochifaceError
from mochiface.core.model.poses import STOCK_STYLE


class Eyes:
    """The colour and shape of his eyes."""

    def __init__(self, link: Link, console: Console, saved_eyes: SavedEyes) -> None:
        self._link, self._console, self._saved_eyes = link, console, saved_eyes

    def wear(self, rgb: int | None = None, style: Sequence[int] = STOCK_STYLE) -> list[str]:
        """Sets his eyes, by default to his own. Returns what could not be done."""
        problems = []
        try:
            self._set_color(rgb)
        except MochifaceError as error:
            problems.append(f"His eye colour is left as it is. {error}")
        try:
            self._set_style(style)
        except MochifaceError as error:
            problems.append(f"The shape of his eyes is left as it is. {error}")
        return problems

    def _set_color(self, rgb: int | None) -> None:
        before = self._saved_eyes.read()
        if rgb is None and before.color is None:
            return
        own, now = before.color, read_color(self._link)
        # A colour that we never gave him is one that his owner has chosen, even if just now.
        if now and not any(now.matches(ours) for ours in before.ours):
            own = now
        if own is None:
            name = self._link.identity.name
            raise MochifaceError(f"{name} does not say what it is, so it could not be put back.")
        if rgb is None:
            write_color(self._link, own)
            self._saved_eyes.update(color=None, ours=())
            return
        color = color_of(rgb)
        self._saved_eyes.update(color=own, ours=tuple(dict.fromkeys((*before.ours, color))))
        write_color(self._link, color)

    def _set_style(self, style: Sequence[int]) -> None:
        own = self._saved_eyes.read().variables
        if names := list(variables_for(style, 0)):
            own = own | self._console.read(name for name in names if name not in own)
            self._saved_eyes.update(variables=own)
            values = own | variables_for(style, own.get(SPACING, 0))
            # Last, so that he never shows half a style.
            values[DISPLAY] = values.pop(DISPLAY)
            self._console.write(values)
        elif own:
            self._console.write(own)
            self._saved_eyes.update(variables={})
