"""How other programs find a running robot, and the token that lets other machines in.

running.json has the `url` of the robot that started last, and those of `earlier` ones. Each robot
holds a lock in .running/, which the system lets go of if it is killed. That tells who is left.
"""

import json
import secrets
from contextlib import ExitStack, suppress
from hashlib import sha256
from pathlib import Path

from mochiface.core.model.errors import MochifaceError
from mochiface.disk import write_atomically
from mochiface.disk.locks import locked

DEFAULT_PORT = 6624

_held_locks: dict[Path, ExitStack] = {}


def read_token(home: Path) -> str | None:
    try:
        return (home / "token").read_text(encoding="utf-8-sig").strip() or None
    except FileNotFoundError:
        return None
    except UnicodeDecodeError:
        advice = "Save it as UTF-8, or run: mochiface token --renew"
        raise MochifaceError(f"{home / 'token'} is not UTF-8 text. {advice}") from None


def ensure_token(home: Path, renew: bool = False) -> str:
    token = None if renew else read_token(home)
    if token is None:
        token = secrets.token_urlsafe(24)
        write_atomically(home / "token", f"{token}\n".encode(), private=True)
    return token


def announce(home: Path, url: str) -> None:
    """Lists a robot of this process as running, until `withdraw` or the end of the process."""
    path = _lock_path(home, url)
    path.parent.mkdir(parents=True, exist_ok=True)
    with locked(path.parent):
        others = [
            each for each in _still_running(home) if each != url and _lock_path(home, each).exists()
        ]
        path.touch()
        with suppress(OSError):  # Where there are no locks, a killed robot stays listed.
            _held_locks.setdefault(path, ExitStack()).enter_context(locked(path, wait=False))
        _write_list(home, [url, *others])


def announced(home: Path) -> str | None:
    """The address of the running robot. Of several, it is the one that started last."""
    with ExitStack() as stack:
        with suppress(OSError):
            stack.enter_context(locked(home / ".running"))
        return next(iter(_still_running(home)), None)


def withdraw(home: Path, url: str) -> None:
    """Takes a robot off the list. If the list cannot be written, its free lock says as much."""
    path = _lock_path(home, url)
    if held := _held_locks.pop(path, None):
        held.close()
        with suppress(OSError), locked(path.parent):
            _write_list(home, [each for each in _still_running(home) if each != url])


def _lock_path(home: Path, url: str) -> Path:
    return home / ".running" / sha256(url.encode(errors="replace")).hexdigest()[:16]


def _still_running(home: Path) -> list[str]:
    try:
        listed = json.loads((home / "running.json").read_bytes())
        urls = [str(url) for url in (listed["url"], *listed.get("earlier", ()))]
    except (OSError, ValueError, LookupError, TypeError):
        return []
    return [url for url in urls if not _has_ended(home, url)]


def _has_ended(home: Path, url: str) -> bool:
    try:
        with locked(_lock_path(home, url), wait=False):
            return True
    except OSError:
        return False


def _write_list(home: Path, urls: list[str]) -> None:
    if urls:
        content = json.dumps({"url": urls[0], "earlier": urls[1:]})
        write_atomically(home / "running.json", content.encode())
    else:
        (home / "running.json").unlink(missing_ok=True)
    for unused in {*(home / ".running").iterdir()} - {_lock_path(home, url) for url in urls}:
        unused.unlink()
