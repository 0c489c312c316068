"""Reaches Vector, and finds how far his firmware lets us change his eyes. It changes nothing."""

from collections.abc import Iterator
from contextlib import closing
from typing import TYPE_CHECKING

from mochiface.core.model.errors import MochifaceError
from mochiface.doctor.findings import Exam, Finding, fault, fine, text_and_fix, warning
from mochiface.runtime.catalog import make_body

if TYPE_CHECKING:
    from mochiface.bodies.vector.link import Link

_VECTOR, _EYES = "vector", "eyes"


def check_vector(exam: Exam) -> Iterator[Finding]:
    if _VECTOR not in exam.bodies:
        return
    try:
        make_body(_VECTOR, exam.settings)
    except MochifaceError:
        return  # `check_bodies` has said what to install.
    from mochiface.bodies.vector.identity import read_identity
    from mochiface.bodies.vector.link import Link

    try:
        link = Link(read_identity(exam.settings.vector))
    except MochifaceError as error:
        yield fault(_VECTOR, *text_and_fix(error))
        return
    with closing(link):
        name, address = link.identity.name, link.identity.address
        findings = [fine(_VECTOR, f"{name} answers at {address}, with firmware {link.version}.")]
        findings += _check_eyes(exam, link)
    yield from findings


def _check_color(link: "Link") -> Finding:
    from mochiface.bodies.vector.color import read_color

    try:
        if read_color(link):
            return fine(_EYES, "Colour: modes can change it, and his own is put back.")
    except MochifaceError as error:
        fix = "Update his firmware, or set stream_face = true in [vector] to show the modes' faces."
        return warning(_EYES, f"Colour: modes cannot change it. {error}", fix)
    text = "Colour: he does not say what his own is, so modes leave it alone."
    return warning(_EYES, text, "Restart him, and try again.")


def _check_eyes(exam: Exam, link: "Link") -> Iterator[Finding]:
    from mochiface.bodies.vector.console import DISPLAY, SPACING, Console
    from mochiface.bodies.vector.keepsake import Keepsake
    from mochiface.bodies.vector.screen import SIZES

    settings = exam.settings.vector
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
        yield fine(_EYES, "Shape: modes can change it, through his development console.")
    if settings.stream_face:
        width, height = SIZES[settings.model]
        text = f"Face: ours is streamed at {width}×{height}, for a Vector {settings.model}.0."
        yield fine(_EYES, text)
    else:
        yield fine(_EYES, "Face: his own. stream_face = true in [vector] shows ours.")
    keepsake = Keepsake(exam.home, link.identity.serial)
    try:
        before = keepsake.read()
    except MochifaceError as error:
        yield fault(_EYES, str(error), "Until then his eyes are left as they are.")
        return
    if before.color or before.variables:
        text = f"He is wearing a mode's eyes. His own are kept in {keepsake.path}."
        yield warning(_EYES, text, "To put them back: mochiface run --body vector --mode vector")
