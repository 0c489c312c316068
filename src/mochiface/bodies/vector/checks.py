"""The doctor's checks: whether Vector answers, and how far his firmware lets us change his eyes."""

from collections.abc import Iterator
from contextlib import closing

from mochiface.bodies.plugin import BodyConfig
from mochiface.bodies.vector.color import read_color
from mochiface.bodies.vector.console import DISPLAY, SPACING, Console
from mochiface.bodies.vector.identity import read_identity
from mochiface.bodies.vector.link import Link
from mochiface.bodies.vector.saved_eyes import SavedEyes
from mochiface.bodies.vector.screen import SIZES
from mochiface.bodies.vector.settings import VectorSettings
from mochiface.core.model.errors import MochifaceError
from mochiface.findings import Finding, fault, ok, text_and_fix, warning

_VECTOR, _EYES = "vector", "eyes"


def check_vector(config: BodyConfig[VectorSettings]) -> Iterator[Finding]:
    """Connects to him and reports. It changes nothing."""
    try:
        link = Link(read_identity(config.settings))
    except MochifaceError as error:
        yield fault(_VECTOR, *text_and_fix(error))
        return
    with closing(link):
        name, address = link.identity.name, link.identity.address
        findings = [ok(_VECTOR, f"{name} answers at {address}, with firmware {link.version}.")]
        findings += _check_eyes(config, link)
    yield from findings


def _check_color(link: Link) -> Finding:

    try:
        if read_color(link):
            return ok(_EYES, "Colour: modes can change it, and his own is put back.")
    except MochifaceError as error:
        fix = "Update his firmware, or set stream_face = true in [vector] to show the modes' faces."
        return warning(_EYES, f"Colour: modes cannot change it. {error}", fix)
    text = "Colour: he does not say what his own is, so modes leave it alone."
    return warning(_EYES, text, "Restart him, and try again.")


def _check_eyes(config: BodyConfig[VectorSettings], link: Link) -> Iterator[Finding]:

    settings = config.settings
    yield _check_color(link)
    try:
        Console(link.identity, settings.console).read([DISPLAY, SPACING])
    except MochifaceError as error:
        fix = (
            "On such firmware, tunnel to his port 8889 and set console in [vector]. "
            "On any other, stream_face = true there shows the modes' faces."
        )
        yield warning(_EYES, f"Shape: modes cannot change it. {error}", fix)
    else:
        yield ok(_EYES, "Shape: modes can change it, through his development console.")
    if settings.stream_face:
        width, height = SIZES[settings.model]
        text = f"Face: ours is streamed at {width}×{height}, for a Vector {settings.model}.0."
        yield ok(_EYES, text)
    else:
        yield ok(_EYES, "Face: his own. stream_face = true in [vector] shows ours.")
    saved_eyes = SavedEyes(config.home, link.identity.serial)
    try:
        before = saved_eyes.read()
    except MochifaceError as error:
        yield fault(_EYES, str(error), "Until then his eyes are left as they are.")
        return
    if before.color or before.variables:
        text = f"He is wearing a mode's eyes. His own are kept in {saved_eyes.path}."
        yield warning(_EYES, text, "To put them back: mochiface run --body vector --mode vector")
