"""The computer's own microphone, through miniaudio.

As with the speaker, the device is opened and closed on a thread that nobody has to wait for, and
one that stops delivering is taken to be dead.
"""

import atexit
import queue
import threading
from collections.abc import Callable, Generator
from contextlib import suppress
from typing import Any

from mochiface.audio.devices import backends, quiet_alsa
from mochiface.audio.wav import SAMPLE_RATE
from mochiface.bodies.body import Post
from mochiface.core.model.errors import MochifaceError
from mochiface.packs.names import unknown

_BLOCK_MS = 32
_OPEN_SECONDS = 5.0
_STALL_SECONDS = 2.5
_MOST_BLOCKS_WAITING = 300


class SystemMicrophone:
    """Records from the default input, or from the one whose name holds what `device` gives."""

    def __init__(self, device: Callable[[], str] = str) -> None:
        self._device = device

    def open(self, post: Post) -> None:
        """Touches no device. That is open only during `record`."""

    def close(self) -> None:
        pass

    def record(self, hear: Callable[[bytes], bool]) -> None:
        """See `Microphone.record`. Raises MochifaceError if there is no device, or if it dies."""
        blocks: queue.SimpleQueue[bytes | Exception | None] = queue.SimpleQueue()
        over = threading.Event()
        thread = threading.Thread(
            target=_capture,
            args=(self._device(), blocks, over),
            name="mochiface microphone",
            daemon=True,
        )

        def close() -> None:
            over.set()
            thread.join(1)

        # A device that calls into Python while the interpreter shuts down can crash it.
        atexit.register(close)
        thread.start()
        try:
            block = blocks.get(timeout=_OPEN_SECONDS)
            while isinstance(block, bytes):
                if not hear(block):
                    return
                block = blocks.get(timeout=_STALL_SECONDS)
            raise block or MochifaceError("The microphone was closed")
        except queue.Empty:
            raise MochifaceError("The microphone has stopped") from None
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
                buffersize_msec=_BLOCK_MS,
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
    """What `SystemMicrophone` would open. Raises MochifaceError if there is no such device."""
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
