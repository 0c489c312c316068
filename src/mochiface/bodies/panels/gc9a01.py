"""The GC9A01, which most round panels have, as a luma device. luma has no driver of its own."""

import struct
import time
from typing import Any

from luma.lcd.device import backlit_device
from PIL import Image

# The values that its maker gives for the 1.28-inch glass: each is a command and its arguments.
# FE and EF unlock the rest, most of which the data sheet does not describe.
_REGISTERS = """
    EF EB14 FE EF EB14 8440 85FF 86FF 87FF 880A 8921 8A00 8B80 8C01 8D01 8EFF 8FFF B60020
    9008080808 BD06 BC00 FF600104 C313 C413 C922 BE11 E1100E DF210C02
    F045090808262A F143707236376F F245090808262A F343707236376F ED1B0B AE77 CD63 E834
    62180D71ED7070180F71EF7070 63181171F17070181371F37070 642829F101F10007
    663C00CD67454510000000 67003C0000000154103298 7410858000004E00 983E07 35
"""
_SETTLE_SECONDS = 0.12


class Gc9a01(backlit_device):  # type: ignore[misc]
    """240×240, with blue and red swapped and the colours inverted, as its modules need."""

    def __init__(
        self,
        serial_interface: Any = None,
        width: int = 240,
        height: int = 240,
        rotate: int = 0,
        **options: Any,
    ) -> None:
        super().__init__(None, serial_interface, **options)
        self.capabilities(width, height, rotate, mode="RGB")
        self.send_registers()
        self.command(0x36, 0x08)  # Upright, with blue first.
        self.command(0x3A, 0x06)  # 18 bits a pixel.
        self.command(0x21)  # Inverted.
        self.command(0x11)  # Awake.
        time.sleep(_SETTLE_SECONDS)
        self.clear()
        self.show()

    def send_registers(self) -> None:
        """Sets the voltages, timing and gamma. Without them the glass shows no picture."""
        for register in _REGISTERS.split():
            self.command(*bytes.fromhex(register))

    def command(self, code: int, *arguments: int) -> None:
        super().command(code)
        if arguments:
            self.data(arguments)

    def set_window(self, left: int, top: int, right: int, bottom: int) -> None:
        self.command(0x2A, *struct.pack(">HH", left, right - 1))
        self.command(0x2B, *struct.pack(">HH", top, bottom - 1))
        self.command(0x2C)

    def display(self, image: Image.Image) -> None:
        self.set_window(0, 0, self._w, self._h)
        self.data(self.preprocess(image).convert("RGB").tobytes())

    def show(self) -> None:
        self.command(0x29)

    def hide(self) -> None:
        self.command(0x28)
