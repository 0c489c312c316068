"""The computer's own loudspeaker, through miniaudio.

miniaudio can block for ever when it opens or closes a device that has gone, and does not reliably
say that one has. So each stream is opened and closed on a thread that nobody has to wait for, and
a device that stops asking for samples is taken to be dead.
"""

import atexit
import threading
import time
from collections.abc import Callable, Generator, Iterator
from contextlib import contextmanager, suppress
from typing import Any

from mochiface.audio.devices import backends, quiet_alsa
from mochiface.bodies.body import SAMPLE_RATE, Post
from mochiface.core.model.errors import MochifaceError
from mochiface.packs.names import unknown

_PERIOD_MS = 20
_PERIODS = 3
_BUFFER_MS = _PERIOD_MS * _PERIODS
_BYTES_PER_MS = 2 * SAMPLE_RATE // 1000
_FADE_MS = 5
# Long enough to span the pauses in a reply, since waking a device can swallow a first syllable.
_IDLE_S = 3.0
_OPEN_S = 5.0
_STALL_S = 2.5
_CLOSE_S = 1.0
# ALSA's stand-ins for the backends that `backends` leaves out.
_NOT_OUTPUTS = (b"Discard all samples", b"JACK Audio")


class SystemSpeaker:
    """Plays on the default output, or on the one with `device` in its name.

    The device is opened by `play`, and let go after a few silent seconds.
    """

    def __init__(self, device: str | None = None) -> None:
        self._device = device
        self._stream: _Stream | None = None
        self._playing = threading.Lock()

    def open(self, post: Post) -> None:
        """Touches no device, so a machine without sound can still start."""

    def close(self) -> None:
        """Ends any clip and lets go of the device. A later `play` opens it again."""
        if stream := self._stream:
            stream.close()

    def play(self, samples: bytes, volume: float, progress: Callable[[int], bool]) -> None:
        """See `Speaker.play`. Raises MochifaceError if there is no device, or if it dies."""
        clip = _Clip(_scaled(samples, volume))
        with self._playing:
            if self._stream is None or not self._stream.begin(clip):
                self._stream = _Stream(self._device, clip)
            stream = self._stream
            try:
                while stream.is_alive():
                    heard_ms = clip.heard_ms()
                    if not progress(heard_ms) or heard_ms >= clip.duration_ms:
                        return
                    time.sleep(min(_PERIOD_MS, clip.duration_ms - heard_ms) / 1000)
            finally:
                clip.stop()


def output_names() -> list[str]:
    """The names of the real outputs that can be opened. Empty on a machine without sound."""
    with quiet_alsa():
        return [output["name"] for output in _outputs()]


class _Clip:
    """Samples on their way out. The device's thread takes them, and the player's watches."""

    def __init__(self, samples: bytes) -> None:
        self.duration_ms = len(samples) // _BYTES_PER_MS
        self.stopped = False
        self._samples = samples
        self._taken = 0
        self._heard_ms = 0
        self._faded = threading.Event()
        self._last_take: tuple[int, float] | None = None

    def take(self, size: int) -> bytes:
        """The next bytes to play. Silence after the end counts too, as it pushes the end out."""
        chunk = self._samples[self._taken : self._taken + size]
        self._taken += size
        self._last_take = (self._taken // _BYTES_PER_MS, time.monotonic())
        if self.stopped and chunk:
            self._samples = b""
            self._faded.set()
            return _scaled(chunk[: _FADE_MS * _BYTES_PER_MS], 1, fade_out=True)
        return chunk

    def stop(self) -> None:
        """Gives the device a moment to take a fade, so that a clip cut short does not click."""
        self.stopped = True
        if 0 < self._taken < len(self._samples):
            self._faded.wait(1.5 * _PERIOD_MS / 1000)

    def heard_ms(self) -> int:
        """What was taken, less what still waits in the device's buffer. It never goes back."""
        if self._last_take:
            taken_ms, taken_s = self._last_take
            waiting_ms = max(0, _BUFFER_MS - round(1000 * (time.monotonic() - taken_s)))
            self._heard_ms = max(self._heard_ms, min(taken_ms - waiting_ms, self.duration_ms))
        return self._heard_ms


class _Stream:
    """One spell with the device open, from a first clip until it is idle, closed or dead."""

    def __init__(self, device: str | None, clip: _Clip) -> None:
        self._clip = clip
        self._error: Exception | None = None
        self._deadline_s = time.monotonic() + _OPEN_S
        self._begun = threading.Event()
        self._over = threading.Event()
        self._lock = threading.Lock()
        self._thread = threading.Thread(
            target=self._run, args=(device,), name="mochiface-speaker", daemon=True
        )
        # A device that calls into Python while the interpreter shuts down can crash it.
        atexit.register(self.close)
        self._thread.start()

    def begin(self, clip: _Clip) -> bool:
        """Moves on to another clip. False if the stream is no longer of use."""
        with self._lock:
            if self._over.is_set() or time.monotonic() > self._deadline_s:
                self._over.set()
                return False
            self._clip = clip
            self._begun.set()
            return True

    def is_alive(self) -> bool:
        """False once closed. Raises if the device could not be opened, or has died."""
        if self._over.is_set():
            if self._error:
                raise self._error
            return False
        if time.monotonic() > self._deadline_s:
            self._over.set()
            raise MochifaceError("The sound device stopped responding. Check that it is connected.")
        return True

    def close(self) -> None:
        self._over.set()
        self._thread.join(_CLOSE_S)

    def _run(self, device: str | None) -> None:
        try:
            with quiet_alsa(), _playback(device, self._feed()):
                while not self._over.wait(_IDLE_S):
                    with self._lock:
                        if self._clip.stopped and not self._begun.is_set():
                            self._over.set()
                        self._begun.clear()
        except Exception as error:
            self._error = error
        finally:
            self._over.set()
            atexit.unregister(self.close)

    def _feed(self) -> Generator[bytes, int, None]:
        frames = yield b""
        while True:
            self._deadline_s = time.monotonic() + _STALL_S
            frames = yield self._clip.take(2 * frames)


def _scaled(samples: bytes, volume: float, *, fade_out: bool = False) -> bytes:
    import numpy as np

    values = np.frombuffer(samples, np.int16, len(samples) // 2)
    gain = np.linspace(volume, 0, len(values)) if fade_out else np.float32(min(1, max(0, volume)))
    return bytes((values * gain).astype(np.int16).tobytes())


@contextmanager
def _playback(device: str | None, feed: Generator[bytes, int, None]) -> Iterator[None]:
    import miniaudio

    next(feed)
    try:
        with miniaudio.PlaybackDevice(
            nchannels=1,
            sample_rate=SAMPLE_RATE,
            buffersize_msec=_PERIOD_MS,
            callback_periods=_PERIODS,
            device_id=_output_id(device) if device else None,
            backends=backends(),
            app_name="mochiface",
        ) as playback:
            playback.start(feed)
            yield
    except miniaudio.MiniaudioError as error:
        raise MochifaceError(
            "No sound device could be opened. "
            'Connect a speaker, or turn on "Sound here" in the dashboard.'
        ) from error


def _output_id(device: str) -> Any:
    outputs = _outputs()
    matches = [output for output in outputs if device.casefold() in output["name"].casefold()]
    if not matches:
        advice = unknown("output", device, (output["name"] for output in outputs))
        raise MochifaceError(f"No sound device matches speaker.device in the settings. {advice}")
    # The shortest match, so that a whole name wins over a longer one that contains it.
    return min(matches, key=lambda output: len(output["name"]))["id"]


def _outputs() -> list[dict[str, Any]]:
    import miniaudio

    try:
        devices = miniaudio.Devices(backends())
    except miniaudio.MiniaudioError:
        return []

    def details(kind: Any, output: Any) -> dict[str, Any]:
        # ALSA lists outputs that cannot be opened, and one of them would fail the whole listing.
        if not miniaudio.ffi.string(output.name).startswith(_NOT_OUTPUTS):
            with suppress(miniaudio.MiniaudioError):
                return dict(miniaudio.Devices._get_info(devices, kind, output))
        return {}

    devices._get_info = details
    try:
        listed = devices.get_playbacks()
    except miniaudio.MiniaudioError:
        return []
    finally:
        del devices._get_info
    return [output for output in listed if "formats" in output]
