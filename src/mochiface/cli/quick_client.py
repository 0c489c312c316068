"""Sends events to the running robot, if there is one, and imports next to nothing to do it.

`hook` runs at every step of a coding agent, and may take three times as long as Python's own start.
That leaves no time to import `client`, nor even `socket`, `pathlib` or `platformdirs`.
"""

import _socket
import json
import os
import sys

_SECONDS = 1.0


def post(event: dict[str, object]) -> None:
    """Returns once the robot has the event, or cannot get it. It never raises."""
    try:
        if url := _announced(home := home_folder()):
            _request(url, _token(home), json.dumps(event).encode())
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


def _announced(home: str) -> str | None:
    """As `server.address.announced`, which is left the rare cases."""
    with open(os.path.join(home, "running.json"), "rb") as file:
        listed = json.loads(file.read())
    if sys.platform != "win32" and not listed.get("earlier"):
        return str(listed["url"]) if _is_any_running(os.path.join(home, ".running")) else None
    from pathlib import Path

    from mochiface.server.address import announced

    return announced(Path(home))


def _is_any_running(folder: str) -> bool:
    """A killed robot's port may be another program's by now, which must not get the token."""
    import fcntl

    opened = [os.open(folder, os.O_RDONLY)]
    try:
        fcntl.flock(opened[0], fcntl.LOCK_EX)
        for name in os.listdir(folder):
            opened.append(os.open(os.path.join(folder, name), os.O_RDONLY))
            fcntl.flock(opened[-1], fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return True
    finally:
        for descriptor in reversed(opened):
            os.close(descriptor)
    return False


def _token(home: str) -> str:
    try:
        with open(os.path.join(home, "token"), "rb") as file:
            return file.read().decode().lstrip("\ufeff").strip()
    except FileNotFoundError:
        return ""


def _request(url: str, token: str, body: bytes) -> None:
    """The address is in figures, as the robot announces it."""
    scheme, _, authority = url.partition("://")
    host, _, port = authority.rpartition(":")
    connection = _socket.socket(_socket.AF_INET6 if "[" in host else _socket.AF_INET)
    try:
        connection.settimeout(_SECONDS)
        connection.connect((host.strip("[]").encode(), int(port)))  # Text would load a codec.
        if scheme == "https":
            connection = _encrypted(connection, host.strip("[]"))
        head = f"POST /api/events HTTP/1.1\r\nHost: {authority}\r\nConnection: close\r\n"
        head += f"Authorization: Bearer {token}\r\n" if token else ""
        connection.sendall(f"{head}Content-Length: {len(body)}\r\n\r\n".encode() + body)
        connection.recv(4096)
    finally:
        connection.close()


def _encrypted(connection: _socket.socket, host: str) -> _socket.socket:
    import socket
    from pathlib import Path

    from mochiface.server.tls import trusting

    plain = socket.socket(fileno=connection.detach())
    plain.settimeout(_SECONDS)
    return trusting(Path(home_folder())).wrap_socket(plain, server_hostname=host)
