"""Drives the ST7789, ST7735, ILI9341 and GC9A01, which take a window and then its pixels."""

import struct
import time

from PIL import Image

from mochiface.core.model.frames import Frame
from mochiface.paint.cels import Box
from mochiface.paint.color import ColorPainter, rgb565

from .panel import Device, controller_of
from .startup import replay, startup_of

# Each controller's values for 16 and for 18 bits a pixel.
CONTROLLERS = {
    "st7789": (0x55, 0x06),
    "st7735": (0x05, 0x06),
    "ili9341": (0x55, 0x46),
    "gc9a01": (0x05, 0x06),
}

_RESET, _WAKE, _PLAIN, _INVERTED, _ON = 0x01, 0x11, 0x20, 0x21, 0x29
_COLUMNS, _ROWS, _WRITE, _ORIENTATION, _FORMAT = 0x2A, 0x2B, 0x2C, 0x36, 0x3A
_BGR = 0x08
_SETTLE_SECONDS = 0.12
_WAKE_SECONDS = 0.005
_BANDS = 4
_CACHE_BYTES = 9_000_000  # Holds a whole conversation's sprites at 240×240.
_TURNS = (None, Image.Transpose.ROTATE_270, Image.Transpose.ROTATE_180, Image.Transpose.ROTATE_90)


class WindowDriver:
    """Sends the windows that changed. A `bgr` or `invert` of None is left as it was set."""

    def __init__(
        self,
        device: Device,
        *,
        round_screen: bool,
        offset: tuple[int, int],
        color_bits: int,
        bgr: bool | None,
        invert: bool | None,
    ) -> None:
        self._device = device
        self._round_screen, self._offset, self._color_bits = round_screen, offset, color_bits
        self._painter = self._new_painter()
        controller = controller_of(device)
        self._formats = CONTROLLERS[controller]
        # luma offers these as options, and keeps no note of what it was told.
        if controller in ("st7789", "gc9a01"):
            bgr, invert = bool(bgr), invert is not False
        elif controller == "ili9341":
            invert = bool(invert)
        self._bgr, self._invert = bgr, invert
        self._next_band = 0

    def start(self, after_failure: bool) -> None:
        if after_failure:
            for message in startup_of(self._device):
                replay(self._device, [message])
                if message[0] and message[1][0] in (_RESET, _WAKE):
                    time.sleep(_SETTLE_SECONDS)
        self._set_up()
        self._blank()
        self._device.backlight(True)

    def draw(self, frame: Frame) -> None:
        for box in self._painter.update(frame):
            self._send(box)

    def recover(self) -> None:
        """Sets the panel up and redraws one band, since SPI cannot tell if it lost power."""
        if hasattr(self._device, "send_registers"):
            self._device.send_registers()
        self._set_up()
        (width, height), band = self._device.size, self._next_band
        self._send((0, height * band // _BANDS, width, height * (band + 1) // _BANDS))
        self._next_band = (band + 1) % _BANDS

    def stop(self) -> None:
        # The panel stays on, since many turn white when off, and not every backlight is wired.
        self._device.backlight(False)
        self._blank()
        self._device.command(_FORMAT, self._formats[1])
        if hasattr(self._device, "framebuffer"):
            self._device.framebuffer.prev_image = None

    def _new_painter(self) -> ColorPainter:
        size = self._device.size
        return ColorPainter(size, round_screen=self._round_screen, cache_bytes=_CACHE_BYTES)

    def _blank(self) -> None:
        self._painter = self._new_painter()
        self._send((0, 0, *self._painter.size))

    def _set_up(self) -> None:
        """Sends the few commands that a picture needs. None shows on a working panel."""
        command = self._device.command
        command(_WAKE)
        time.sleep(_WAKE_SECONDS)
        if self._bgr is not None and (startup := startup_of(self._device)):
            usual = startup[startup.index((True, bytes([_ORIENTATION]))) + 1][1][0]
            command(_ORIENTATION, usual ^ _BGR if self._bgr else usual)
        if self._invert is not None:
            command(_INVERTED if self._invert else _PLAIN)
        command(_FORMAT, self._formats[self._color_bits == 18])
        command(_ON)

    def _send(self, box: Box) -> None:
        device = self._device
        tile, box = turned_tile(self._painter.canvas, box, device.rotate)
        x, y = self._offset
        box = box[0] + x, box[1] + y, box[2] + x, box[3] + y
        if hasattr(device, "set_window"):
            device.set_window(*box)
        else:
            left, top, right, bottom = device.apply_offsets(box)
            device.command(_COLUMNS, *struct.pack(">HH", left, right - 1))
            device.command(_ROWS, *struct.pack(">HH", top, bottom - 1))
            device.command(_WRITE)
        device.data(rgb565(tile) if self._color_bits == 16 else tile.tobytes())


def turned_tile(canvas: Image.Image, box: Box, quarter_turns: int) -> tuple[Image.Image, Box]:
    """A box of the canvas, and where it lands, when the canvas is turned clockwise."""
    tile, (width, height) = canvas.crop(box), canvas.size
    if turn := _TURNS[quarter_turns]:
        tile = tile.transpose(turn)
    for _ in range(quarter_turns):
        box = height - box[3], box[0], height - box[1], box[2]
        width, height = height, width
    return tile, box
