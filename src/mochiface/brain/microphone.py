"""The computer's own microphone, through miniaudio.

As with the speaker, the device is opened and closed on a thread that nobody has to wait for, and
one that stops delivering is taken to be dead.
"""

import atexit
import queue
import threading
from collections.abc import Generator
from contextlib import suppress
from typing import Any

from mochiface.audio.devices import backends, quiet_alsa
from mochiface.audio.wav import SAMPLE_RATE
from mochiface.brain.feeds import Stop
from mochiface.brain.recording import FRAME_BYTES, FRAME_MS
from mochiface.core.model.errors import MochifaceError
from mochiface.packs.names import unknown

_OPEN_SECONDS = 5.0
_STALL_SECONDS = 2.5
_MOST_BLOCKS_WAITING = 300


def microphone_frames(device: str, stop: Stop) -> Generator[bytes, None, None]:
    """Frames from the default input, or from the one with `device` in its name, until `stop`.

    Raises MochifaceError if there is no such device, or when it dies.
    """
    blocks: queue.SimpleQueue[bytes | Exception | None] = queue.SimpleQueue()
    over = threading.Event()
    thread = threading.Thread(
        target=_capture, args=(device, blocks, over), name="mochiface microphone", daemon=True
    )

    def close() -> None:
        over.set()
        thread.join(1)

    # A device that calls into Python while the interpreter shuts down can crash it.
    atexit.register(close)
    thread.start()
    pending, seconds = b"", _OPEN_SECONDS
    try:
        while not stop.is_set():
            try:
                block = blocks.get(timeout=seconds)
            except queue.Empty:
                raise MochifaceError("The microphone has stopped") from None
            if not isinstance(block, bytes):
                raise block or MochifaceError("The microphone was closed")
            pending, seconds = pending + block, _STALL_SECONDS
            while len(pending) >= FRAME_BYTES:
                yield pending[:FRAME_BYTES]
                pending = pending[FRAME_BYTES:]
    finally:
        close()
        atexit.unregister(close)


def _capture(
    device: str, blocks: "queue.SimpleQueue[bytes | Exception | None]", over: threading.Event
) -> None:
    import miniaudio

    def receive() -> Generator[None, Any, None]:
        while True:
            block = yield
            if blocks.qsize() < _MOST_BLOCKS_WAITING:
                blocks.put(bytes(block))

    receiver = receive()
    next(receiver)
    try:
        with (
            quiet_alsa(),
            miniaudio.CaptureDevice(
                nchannels=1,
                sample_rate=SAMPLE_RATE,
                buffersize_msec=FRAME_MS,
                device_id=_input(device)["id"] if device else None,
                backends=backends(),
                app_name="mochiface",
            ) as capture,
        ):
            capture.start(receiver)
            over.wait()
    except miniaudio.MiniaudioError:
        blocks.put(MochifaceError("No microphone could be opened"))
    except Exception as error:
        blocks.put(error)
    blocks.put(None)


def input_name(device: str) -> str:
    """What `microphone_frames` would open. Raises MochifaceError if there is no such device."""
    with quiet_alsa():
        name = str(_input(device)["name"])
    return name if device else "the default input"


def _input(device: str) -> Any:
    import miniaudio

    inputs = []
    with suppress(miniaudio.MiniaudioError):
        inputs = miniaudio.Devices(backends()).get_captures()
    if not inputs:
        raise MochifaceError("No microphone was found. Connect one.")
    matches = [each for each in inputs if device.casefold() in each["name"].casefold()]
    if not matches:
        advice = unknown("input", device, (each["name"] for each in inputs))
        raise MochifaceError(f"No microphone matches hearing.device in the settings. {advice}")
    return min(matches, key=lambda each: len(each["name"]))
