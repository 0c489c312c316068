"""What Home Assistant knows this robot by: an address that never changes, and a key."""

import base64
import re
import secrets
from dataclasses import dataclass, field
from pathlib import Path

from mochiface.core.model.errors import MochifaceError
from mochiface.disk import home_lock, write_atomically

FOLDER = "home_assistant"
_MAC = re.compile(r"[0-9a-f]{12}")
_KEY = re.compile(r"[A-Za-z0-9+/]{43}=")


@dataclass(frozen=True)
class Identity:
    """`mac` is 12 hex digits, made up, so that it goes with the home folder. `key` is base64."""

    mac: str
    key: str = field(repr=False)

    @property
    def name(self) -> str:
        """Its name on the network. Home Assistant names the robot's actions after it."""
        return f"mochiface-{self.mac[-6:]}"


def files_of(home: Path) -> tuple[Path, Path]:
    return home / FOLDER / "id", home / FOLDER / "key"


def read_identity(home: Path) -> Identity | None:
    """None if it has not been made yet."""
    mac, key = _read_mac(home), _read_key(home)
    return Identity(mac, key) if mac and key else None


def ensure_identity(home: Path, renew: bool = False) -> Identity:
    """Makes what is missing. `renew` makes a new key, which shuts out the old one."""
    mac_file, key_file = files_of(home)
    try:
        if not renew and (identity := read_identity(home)):
            return identity
        key_file.parent.mkdir(parents=True, exist_ok=True)
        with home_lock(home):
            if not (mac := _read_mac(home)):
                # 02 marks an address that no maker has given to real hardware.
                mac = "02" + secrets.token_hex(5)
                write_atomically(mac_file, f"{mac}\n".encode())
            if renew or not (key := _read_key(home)):
                key = base64.b64encode(secrets.token_bytes(32)).decode()
                write_atomically(key_file, f"{key}\n".encode(), private=True)
    except OSError as error:
        raise MochifaceError(f"{key_file} cannot be saved: {error.strerror}.") from None
    return Identity(mac, key)


def _read_mac(home: Path) -> str:
    advice = "Delete it, and add the robot to Home Assistant again."
    return _read(files_of(home)[0], _MAC, advice)


def _read_key(home: Path) -> str:
    return _read(files_of(home)[1], _KEY, "Run: mochiface home-assistant --renew")


def _read(path: Path, form: re.Pattern[str], advice: str) -> str:
    try:
        text = path.read_text(encoding="utf-8-sig", errors="replace").strip()
    except FileNotFoundError:
        return ""
    except OSError as error:
        raise MochifaceError(f"{path} cannot be read: {error.strerror}.") from None
    if text and not form.fullmatch(text):
        raise MochifaceError(f"{path} is damaged, or is not UTF-8 text. {advice}")
    return text
