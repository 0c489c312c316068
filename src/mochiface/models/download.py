"""Fetches files from huggingface.co.

Its own client starts again from nothing after the process has been stopped, and leaves the part
behind. On a Pi's Wi-Fi and SD card neither will do, so this one resumes.
"""

import hashlib
import os
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from threading import Event

import httpx

from mochiface.core.model.errors import MochifaceError
from mochiface.models.catalog import Model
from mochiface.models.store import InterruptedDownloadError

_PATIENCE = httpx.Timeout(60, connect=15)
SHORT_PATIENCE = httpx.Timeout(5)


@dataclass(frozen=True)
class RemoteFile:
    """`tag` tells one version from the next. For a large file it is the SHA-256."""

    url: str
    name: str
    size: int
    tag: str


@contextmanager
def hub_client(patience: httpx.Timeout = _PATIENCE) -> Iterator[httpx.Client]:
    headers = {"Accept-Encoding": "identity", "User-Agent": "mochiface"}
    try:
        with httpx.Client(headers=headers, timeout=patience, follow_redirects=True) as client:
            yield client
    except httpx.HTTPStatusError as error:
        raise InterruptedDownloadError(
            f"huggingface.co answered {error.response.status_code}."
        ) from None
    except httpx.HTTPError:
        raise InterruptedDownloadError("The connection to huggingface.co failed.") from None


def list_files(client: httpx.Client, model: Model) -> list[RemoteFile]:
    """The files of the first layout that the repository has in full."""
    hub = os.environ.get("HF_ENDPOINT", "https://huggingface.co").rstrip("/")
    for layout in model.layouts:
        files = []
        for name in layout:
            url = f"{hub}/{model.repository}/resolve/{model.revision}/{name}"
            response = client.head(url)
            if response.status_code in (401, 403, 404):
                break
            headers = response.raise_for_status().headers
            # Large files redirect to a store whose own tag is no checksum.
            linked = [r.headers.get("x-linked-etag") for r in (*response.history, response)]
            tag = next(filter(None, linked), "" if response.history else headers.get("etag", ""))
            size = int(headers.get("content-length", 0))
            files.append(RemoteFile(url, Path(name).name, size, re.sub(r"\W", "", tag)[:64]))
        else:
            return files
    raise MochifaceError(
        f"huggingface.co has no open model {model.name} with {Path(model.layouts[0][0]).name}. "
        "Check the name, or download it yourself and give its path."
    )


def fetch(
    client: httpx.Client,
    file: RemoteFile,
    folder: Path,
    progress: Callable[[int], None],
    stop: Event,
) -> None:
    """Leaves the whole, checked file in `folder`, or raises. `progress` gets the bytes so far."""
    if (folder / file.name).exists():
        return
    part = folder / f"{file.name}.{file.size}-{file.tag[:16]}.part"
    part.touch()
    have = part.stat().st_size
    if have < file.size or not file.size:
        headers = {"Range": f"bytes={have}-"} if have else {}
        with client.stream("GET", file.url, headers=headers) as response:
            resumed = response.raise_for_status().status_code == 206
            with part.open("ab" if resumed else "wb") as output:
                for block in response.iter_bytes():
                    if stop.is_set():
                        raise InterruptedDownloadError("The download was stopped.")
                    output.write(block)
                    progress(output.tell())
                output.flush()
                os.fsync(output.fileno())
    if part.stat().st_size < file.size:
        raise InterruptedDownloadError("The connection to huggingface.co ended early.")
    if not _is_intact(part, file):
        part.unlink()
        raise InterruptedDownloadError(f"{file.name} arrived damaged.")
    part.replace(folder / file.name)


def _is_intact(path: Path, file: RemoteFile) -> bool:
    if len(file.tag) != 64:
        return file.size in (0, path.stat().st_size)
    with path.open("rb") as data:
        return hashlib.file_digest(data, "sha256").hexdigest() == file.tag
