"""How other programs find a running robot, and the token that lets other machines in."""

import json
import secrets
from pathlib import Path

from mochiface.core.model.errors import MochifaceError
from mochiface.disk import write_atomically

DEFAULT_PORT = 6624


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
    write_atomically(home / "running.json", json.dumps({"url": url}).encode())


def announced(home: Path) -> str | None:
    """Where the robot that started last is listening. After a crash, nothing may be there."""
    try:
        return str(json.loads((home / "running.json").read_bytes())["url"])
    except (FileNotFoundError, ValueError, KeyError):
        return None


def withdraw(home: Path, url: str) -> None:
    if announced(home) == url:
        (home / "running.json").unlink(missing_ok=True)
