"""Sends events to the running robot, if there is one, and imports next to nothing to do it.

`hook` runs at every step of a coding agent, and `client` alone takes ten times as long as Python's
own start. So do `socket`, `pathlib` and `platformdirs` between them, which is why they are avoided.
"""

import _socket
import json
import os
import sys

_SECONDS = 1.0
_NEEDS_TOKEN = b"401"


def post(event: dict[str, object]) -> None:
    """Returns once the robot has the event, or cannot get it. It never raises."""
    try:
        with open(os.path.join(home_folder(), "running.json"), "rb") as file:
            listed = json.loads(file.read())
        body = json.dumps(event).encode()
        is_plain = listed["url"].startswith("http:") and not listed.get("earlier")
        if not is_plain or _request(listed["url"], body) == _NEEDS_TOKEN:
            _post_with_token(body)
    except Exception:
        return


def home_folder() -> str:
    """The same as `packs.home.home_folder()`."""
    if chosen := os.environ.get("MOCHIFACE_HOME"):
        return os.path.expanduser(chosen)
    usual = {"linux": "~/.local/share", "darwin": "~/Library/Application Support"}.get(sys.platform)
    base = os.environ.get("XDG_DATA_HOME")
    if usual and base is None:
        return os.path.expanduser(f"{usual}/mochiface")
    if sys.platform == "linux" and base and base.startswith("/"):
        return os.path.join(base.strip(), "mochiface")
    from mochiface.packs import home

    return str(home.home_folder())


def _post_with_token(body: bytes) -> None:
    """The slower way, which makes sure that the robot is alive before it sends the token."""
    from pathlib import Path

    from mochiface.server.address import announced, read_token

    home = Path(home_folder())
    if url := announced(home):
        _request(url, body, f"Authorization: Bearer {read_token(home) or ''}\r\n")


def _request(url: str, body: bytes, headers: str = "") -> bytes:
    """Gives the status. The address is in figures, as the robot announces it."""
    scheme, _, authority = url.partition("://")
    host, _, port = authority.rpartition(":")
    connection = _socket.socket(_socket.AF_INET6 if "[" in host else _socket.AF_INET)
    try:
        connection.settimeout(_SECONDS)
        connection.connect((host.strip("[]").encode(), int(port)))  # Text would load a codec.
        if scheme == "https":
            connection = _encrypted(connection, host.strip("[]"))
        head = f"POST /api/events HTTP/1.1\r\nHost: {authority}\r\nConnection: close\r\n{headers}"
        connection.sendall(f"{head}Content-Length: {len(body)}\r\n\r\n".encode() + body)
        return connection.recv(4096)[9:12]
    finally:
        connection.close()


def _encrypted(connection: _socket.socket, host: str) -> _socket.socket:
    import socket
    from pathlib import Path

    from mochiface.server.tls import trusting

    plain = socket.socket(fileno=connection.detach())
    plain.settimeout(_SECONDS)
    return trusting(Path(home_folder())).wrap_socket(plain, server_hostname=host)
