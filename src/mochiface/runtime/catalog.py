"""The bodies that can be asked for by name."""

from mochiface.bodies.body import Body
from mochiface.packs.names import unknown
from mochiface.runtime.settings import Settings

BROWSER = "browser"


def make_body(name: str, settings: Settings) -> Body:
    """A body that is not yet open. `BROWSER` is not one: it stands for serving the page."""
    raise unknown("body", name, [BROWSER])
