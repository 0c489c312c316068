"""Streams a take from flash to an I²S amplifier, a piece at a time and without waiting.

It goes as stereo with each sample doubled. In 16-bit mono, a classic ESP32 swaps each pair.
"""

from __future__ import annotations

import select
from typing import TYPE_CHECKING

import machine
from mochinative import to_stereo

from mochiface.core.model.sounds import Take

if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

    from mochiface.core.model.effects import Play

    from .console import Console

_PIECE_BYTES = 512
_DRIVER_BYTES = 8192  # An eighth of a second, outside Python's heap, to ride out a slow frame.


class Amplifier:
    """Plays takes. A failure is reported once, and the next sound tries again."""

    def __init__(self, pins: Sequence[int], folder: str, console: Console) -> None:
        self._pins, self._folder, self._console = pins, folder, console
        self._bus: Any = None
        self._file: Any = None
        self._piece = memoryview(bytearray(_PIECE_BYTES))
        self._unsent = self._piece[:0]
        self._gain = 0
        self._complaint = ""

    def play(self, clip: Play) -> None:
        self._close_file()
        take = clip.what
        if not isinstance(take, Take) or not clip.volume:
            return
        self._gain = round(clip.volume * 4096)
        try:
            self._file = open(self._folder + (take.path or "?"), "rb")  # noqa: SIM115
        except OSError:
            self._complain(
                "sound", "This mode's sounds are not on the board. Export it to hear them."
            )

    def feed(self) -> None:
        """Gives the driver as much as it has room for."""
        if not self._file:
            return
        try:
            if not self._bus:
                self._connect()
            while any(self._poll.ipoll(0)):
                if not self._unsent:
                    count = self._file.readinto(self._piece, _PIECE_BYTES // 2) // 2
                    if not count:
                        self._close_file()
                        self._complaint = ""
                        return
                    to_stereo(self._piece, count, self._gain)
                    self._unsent = self._piece[: 4 * count]
                self._unsent = self._unsent[self._bus.write(self._unsent) or 0 :]
                if self._unsent:
                    return
        except (OSError, ValueError, AttributeError) as error:
            self.stop()
            self._complain(
                "amplifier",
                f"The amplifier is not working ({error}). Check AMPLIFIER_PINS in config.py. "
                "Trying again with the next sound.",
            )

    def stop(self) -> None:
        """Silences it at once. Only closing the driver drops what it already holds."""
        self._close_file()
        bus, self._bus = self._bus, None
        if bus:
            bus.deinit()

    def _connect(self) -> None:
        i2s = machine.I2S
        sck, ws, sd = (machine.Pin(pin) for pin in self._pins)
        self._bus = i2s(
            0,
            sck=sck,
            ws=ws,
            sd=sd,
            mode=i2s.TX,
            bits=16,
            format=i2s.STEREO,
            rate=16_000,
            ibuf=_DRIVER_BYTES,
        )
        # Once it has been polled, the driver takes what fits and returns.
        self._poll: Any = select.poll()
        self._poll.register(self._bus, select.POLLOUT)

    def _close_file(self) -> None:
        if self._file:
            self._file.close()
        self._file, self._unsent = None, self._piece[:0]

    def _complain(self, about: str, message: str) -> None:
        if about != self._complaint:
            self._complaint = about
            self._console.complain(about, message)
