"""Whether the link to Home Assistant can work. It announces nothing, and makes no key."""

import errno
import socket
from collections.abc import Iterator

from mochiface.bridges.home_assistant.identity import read_identity
from mochiface.core.model.errors import MochifaceError
from mochiface.doctor.setup import Setup
from mochiface.findings import Finding, fault, ok, text_and_fix, warning

_SUBJECT = "home assistant"


def check_home_assistant(setup: Setup) -> Iterator[Finding]:
    settings = setup.settings.home_assistant
    if not settings.enabled:
        return
    try:
        identity = read_identity(setup.home)
    except MochifaceError as error:
        yield fault(_SUBJECT, *text_and_fix(error))
        return
    yield _check_port(settings.port, identity.mac if identity else "")
    if settings.is_answering and not setup.settings.hearing.listen:
        text = "Home Assistant is to answer, but the microphone is closed."
        yield warning(_SUBJECT, text, "Turn listening on in the page.")


def _check_port(port: int, mac: str) -> Finding:
    fix = "Stop that, or set another port under [home_assistant]."
    try:
        socket.create_server(("127.0.0.1", port)).close()
    except OSError as error:
        if error.errno != errno.EADDRINUSE:
            fix = "Set another port under [home_assistant]."
            return fault(_SUBJECT, f"Port {port} cannot be used: {error.strerror}.", fix)
        if mac and mac.encode() in _greeting(port):
            return ok(_SUBJECT, f"The running robot listens on port {port}.")
        return fault(_SUBJECT, f"Another program has port {port}.", fix)
    reach = "Other machines reach it if you run with --host 0.0.0.0."
    return ok(_SUBJECT, f"The link is on, and port {port} is free. {reach}")


def _greeting(port: int) -> bytes:
    """A device gives its name and address to an empty hello."""
    try:
        with socket.create_connection(("127.0.0.1", port), timeout=3) as connection:
            connection.sendall(b"\x01\0\0")
            return connection.recv(256)
    except OSError:
        return b""
