"""The list of what an export wrote, by which the next one tells its own files from the user's."""

import hashlib
import json
import re
from collections.abc import Mapping

from mochiface.export.board.bundle import CONFIG, DATA

MANIFEST = f"{DATA}/manifest.json"

# An edited list must not be able to point at anything else.
_OWN_PATH = re.compile(rf"main\.py|lib(/\w+)+\.m?py|{DATA}/[\w-][\w.-]*")


def digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def digests_of(files: Mapping[str, bytes]) -> dict[str, str]:
    """`config.py` is the user's from the start, so it is never listed."""
    return {path: digest(data) for path, data in files.items() if path not in (CONFIG, MANIFEST)}


def manifest_bytes(digests: Mapping[str, str]) -> bytes:
    return json.dumps(digests, indent=0, sort_keys=True).encode()


def read_manifest(data: bytes) -> dict[str, str]:
    """Digests by path. A damaged list claims nothing."""
    try:
        listed = json.loads(data)
    except (ValueError, RecursionError):
        return {}
    entries = listed.items() if isinstance(listed, dict) else ()
    return {path: value for path, value in entries if _OWN_PATH.fullmatch(path)}
