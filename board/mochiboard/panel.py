"""An SSD1306 or SH1106 on I²C. It is sent only the changed runs of each page."""

from __future__ import annotations

from typing import TYPE_CHECKING

import machine
from mochinative import next_run

from mochiface.core.model.frames import WIDTH

if TYPE_CHECKING:
    from typing import Any

_OFF, _ON, _CONTRAST = 0xAE, 0xAF, 0x81
# Clock, no offset, start line 0, precharge, VCOM level, follow the memory, not inverted.
_COMMON = b"\xd5\x80\xd3\x00\x40\xd9\xf1\xdb\x30\xa4\xa6"
# The charge pump. An SSD1306 is also put in page mode, the only one that an SH1106 has.
_SSD1306, _SH1106 = b"\x8d\x14\x20\x02", b"\xad\x8b"


class Panel:
    """Each method raises OSError if the panel does not answer. Then `start` it again."""

    def __init__(self, options: dict[str, Any]) -> None:
        self._pins = (options["SCL_PIN"], options["SDA_PIN"])
        self._address = options["DISPLAY_ADDRESS"]
        self._full_contrast = options["CONTRAST"]
        height, is_sh1106 = options["DISPLAY_HEIGHT"], options["DISPLAY"] == "sh1106"
        self._first_column = 2 if is_sh1106 else 0
        self._set_up = (
            bytes((0, _OFF, 0xA8, height - 1, 0xDA, 0x12 if height == 64 else 0x02))
            + (b"\xa0\xc0" if options["UPSIDE_DOWN"] else b"\xa1\xc8")
            + (_SH1106 if is_sh1106 else _SSD1306)
            + _COMMON
        )
        self._shown = bytearray(WIDTH * height // 8)
        self._message = memoryview(bytearray(7 + WIDTH))
        self._contrast = -1

    def start(self, screen: bytearray, brightness: int) -> None:
        """Leaves the panel on and showing this, whatever state it was in."""
        scl, sda = self._pins
        self._bus = machine.I2C(0, scl=machine.Pin(scl), sda=machine.Pin(sda), freq=400_000)
        self._bus.writeto(self._address, self._set_up)
        for index in range(len(screen)):
            self._shown[index] = screen[index] ^ 255
        self._contrast = -1
        self.show(screen, brightness)
        self._command(_ON)

    def stop(self) -> None:
        self._command(_OFF)

    def show(self, screen: bytearray, brightness: int) -> None:
        full = self._full_contrast
        # An OLED's contrast does little until it is low, and at 0 some panels go out.
        contrast = full * brightness * brightness >> 16 or min(full, 1)
        if contrast != self._contrast:
            self._contrast = contrast
            self._command(_CONTRAST, contrast)
        message, run = self._message, 0
        while run := next_run(screen, self._shown, message, self._first_column, run >> 8):
            self._bus.writeto(self._address, message[: run & 255])

    def _command(self, *values: int) -> None:
        self._bus.writeto(self._address, bytes((0,) + values))
