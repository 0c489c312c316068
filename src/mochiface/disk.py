"""Writing files so that a crash or a full disk never leaves half of one."""

import os
import secrets
import shutil
from pathlib import Path


def write_atomically(path: Path, data: bytes, *, private: bool = False) -> None:
    """Replaces `path` in one step, keeping its permissions and any link that points at it.

    A `private` file can be read by its owner alone.
    """
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{secrets.token_hex(8)}.part")
    try:
        draft.touch(mode=0o600 if private else 0o666, exist_ok=False)
        if path.exists() and not private:
            shutil.copymode(path, draft)
        with draft.open("wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    except OSError as error:
        # The draft's name would mean nothing to the user.
        raise OSError(error.errno, error.strerror, str(path)) from error
    finally:
        draft.unlink(missing_ok=True)
