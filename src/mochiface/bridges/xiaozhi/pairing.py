"""Which boards the owner has let in, and which are waiting with a code.

Anyone on the network can learn a board's MAC address. Its client id is random and is known only to
the board, so its token is made from that. Neither is stored: a record holds the token's hash.
"""

import hashlib
import hmac
import secrets
import shutil
import time
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from mochiface.core.model.errors import MochifaceError
from mochiface.disk import write_atomically
from mochiface.packs.documents import Spec, as_json, read_object, validated
from mochiface.problems import Problem

MOST_BOARDS = 100
MOST_WAITING = 64
WAITING_SECONDS = 600
_FILE_NAME = "board.json"


class Record(Spec):
    """`boards/ID/board.json`. `face_link` is the secret part of the address of its face."""

    format: Literal[1] = 1
    mac: str
    model: str = ""
    salt: str
    token_hash: str
    screen: tuple[int, int] | None = None
    face_link: str = ""
    is_face_waiting: bool = False


@dataclass(frozen=True)
class Waiting:
    mac: str
    client_id: str
    model: str
    address: str
    code: str
    until: float


class Pairing:
    """`records` holds the boards by their ids. `problems` names files that could not be read."""

    def __init__(self, home: Path, clock: Callable[[], float] = time.monotonic) -> None:
        self.folder, self._clock = home / "boards", clock
        self.records: dict[str, Record] = {}
        self.problems: list[str] = []
        self._waiting: list[Waiting] = []
        for path in sorted(self.folder.glob(f"*/{_FILE_NAME}")):
            try:
                self.records[path.parent.name] = validated(Record, read_object(path))
            except (MochifaceError, OSError) as error:
                self.problems.append(f"{path}: {error} That board is left out.")

    def token_for(self, mac: str, client_id: str) -> str | None:
        """None unless this very board has been let in."""
        tokens = (_token(r.salt, client_id) for r in self.records.values() if r.mac == mac)
        return next((token for token in tokens if self.board_with(token)), None)

    def board_with(self, token: str) -> str | None:
        wanted = _hash(token)
        return next((name for name, r in self.records.items() if r.token_hash == wanted), None)

    def waiting(self) -> list[Waiting]:
        self._waiting = [each for each in self._waiting if self._clock() < each.until]
        return self._waiting

    def code_for(self, mac: str, client_id: str, model: str, address: str) -> str:
        """The code that a board is to show. It stays the same while the board waits."""
        waiting = self.waiting()
        for each in waiting:
            if (each.mac, each.client_id) == (mac, client_id):
                return each.code
        if len(waiting) >= MOST_WAITING:
            # A flood from one address pushes out only its own.
            [(busiest, _)] = Counter(each.address for each in waiting).most_common(1)
            waiting.remove(next(each for each in waiting if each.address == busiest))
        while (code := f"{secrets.randbelow(10**6):06}") in [each.code for each in waiting]:
            pass
        until = self._clock() + WAITING_SECONDS
        waiting.append(Waiting(mac, client_id, model, address, code, until))
        return code

    def pair(self, code: str) -> str:
        """Lets in the board that shows `code`, and gives its id."""
        digits = "".join(each for each in code if not each.isspace() and each != "-")
        board = next((each for each in self.waiting() if each.code == digits), None)
        if board is None:
            why = "No board is showing that code. Check it, or restart the board for a new one."
            raise MochifaceError(Problem(why, field="code"))
        if len(self.records) >= MOST_BOARDS:
            raise MochifaceError(f"There are {MOST_BOARDS} boards already. Remove one first.")
        salt, name = secrets.token_hex(16), secrets.token_hex(6)
        token_hash = _hash(_token(salt, board.client_id))
        (self.folder / name).mkdir(mode=0o700, parents=True)
        self._save(name, Record(mac=board.mac, model=board.model, salt=salt, token_hash=token_hash))
        self._waiting.remove(board)
        return name

    def change(self, name: str, **changes: Any) -> None:
        if name in self.records:
            self._save(name, self.records[name].model_copy(update=changes))

    def revoke(self, name: str) -> None:
        """Its token stops working at once."""
        (self.folder / name / _FILE_NAME).unlink(missing_ok=True)
        self.records = {other: each for other, each in self.records.items() if other != name}

    def erase(self, name: str) -> None:
        """Deletes the folder of a board that has been revoked, with its timers and memory."""
        shutil.rmtree(self.folder / name, ignore_errors=True)

    def _save(self, name: str, record: Record) -> None:
        data = as_json(record.model_dump(mode="json"))
        write_atomically(self.folder / name / _FILE_NAME, data, private=True)
        self.records = self.records | {name: record}


def _token(salt: str, client_id: str) -> str:
    return hmac.new(salt.encode(), client_id.encode(), "sha256").hexdigest()


def _hash(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()
