"""Drives the SSD1306 family and the SH1106, whose memory is pages of 8 rows, a byte a column."""

from collections.abc import Callable

from PIL import Image

from mochiface.core.model.frames import WIDTH, Frame
from mochiface.core.model.numbers import ONE
from mochiface.paint.images import BitPainter, Painter

from .panel import Device, controller_of, dimmed
from .startup import startup_of

# Each controller's contrast as luma sets it.
CONTROLLERS = {"ssd1306": 0xCF, "sh1106": 0x7F}

_COLUMNS, _PAGES, _CONTRAST, _OFF, _ON = 0x21, 0x22, 0x81, 0xAE, 0xAF
_PAGE, _LOW_COLUMN, _HIGH_COLUMN = 0xB0, 0x00, 0x10
_STATUS_OFF = 0x40
# Starting another run in a page costs 7 bytes of I²C, so only a longer gap ends a run.
_GAP = b" " * 8
# Python skips spaces faster than it searches for any other byte.
_CHANGED = b"x"
_SPACE_IF_SAME = b" " + _CHANGED * 255
_REVERSED_BITS = bytes(int(f"{byte:08b}"[::-1], 2) for byte in range(256))


class PageDriver:
    """Sends the changed runs of each page. A screen is an integer, as `BitPainter` gives it."""

    def __init__(self, device: Device, contrast: int | None, column_offset: int | None) -> None:
        self._device = device
        # luma's own two methods only pass their bytes on, and they are called for every run.
        passes_on = {device.command.__module__, device.data.__module__} == {"luma.core.device"}
        self._bus = device._serial_interface if passes_on else device
        controller = controller_of(device)
        self._has_windows = controller == "ssd1306"
        own_offset = device._colstart if self._has_windows else device._page_address_offset
        self._first_column: int = own_offset if column_offset is None else column_offset
        self._width: int = device._w
        self._pages: int = device._h // 8
        self._paint = _painter(device)
        self._full_contrast = CONTROLLERS[controller] if contrast is None else contrast
        # Until there is a reason to set it, the contrast stays as the device's owner left it.
        self._contrast = contrast
        self._brightness = ONE
        self._shown = 0
        self._reports_status = False
        self._next_page = 0
        self._startup = startup_of(device)[:1]  # The first message is the whole set-up.

    def start(self, after_failure: bool) -> None:
        self._device.command(_OFF)
        off_status = self._status()
        self._shown = 0
        self._set_up()
        self._refresh(range(self._pages))
        self._device.command(_ON)
        # Some modules cannot be read, and some always give the same byte.
        self._reports_status = (off_status, self._status()) == (_STATUS_OFF, 0)

    def draw(self, frame: Frame) -> None:
        if frame.brightness != self._brightness:
            self._brightness = frame.brightness
            contrast = dimmed(self._full_contrast, frame.brightness)
            if contrast != self._contrast:
                self._contrast = contrast
                self._device.command(_CONTRAST, contrast)
        bits = self._paint(frame)
        if bits != self._shown:
            self._send(bits, bits ^ self._shown)
            self._shown = bits

    def recover(self) -> None:
        if self._reports_status and self._status() == 0:
            return
        pages = range(self._pages)
        if not self._reports_status and not hasattr(self._device._serial_interface, "_spi"):
            # On a slow bus, a whole refresh every few seconds would show as a stutter.
            pages = pages[self._next_page : self._next_page + 2]
            self._next_page = pages.stop % self._pages
        self._set_up()
        self._refresh(pages)
        self._device.command(_ON)

    def stop(self) -> None:
        self._device.command(_OFF)
        self._shown = 0
        self._refresh(range(self._pages))
        if self._brightness != ONE:
            self._device.command(_CONTRAST, self._full_contrast)

    def _set_up(self) -> None:
        # It begins by switching off, which would flicker.
        for _, values in self._startup:
            self._device.command(*values[1:])
        if self._contrast is not None:
            self._device.command(_CONTRAST, self._contrast)

    def _status(self) -> int | None:
        """The controller's "off" bit, which a loss of power sets. None if it cannot be read."""
        serial = self._device._serial_interface
        try:
            return int(serial._bus.read_byte_data(serial._addr, 0) & _STATUS_OFF)
        except (AttributeError, OSError):
            return None

    def _refresh(self, pages: range) -> None:
        column = bytes(page in pages for page in range(self._pages))
        self._send(self._shown, int.from_bytes(column * self._width, "little"))

    def _send(self, bits: int, changed_bits: int) -> None:
        """Sends each byte of the screen that has a changed bit."""
        command, data = self._bus.command, self._bus.data
        pages, has_windows = self._pages, self._has_windows
        if hidden := 8 * pages * self._first_column:
            bits, changed_bits = bits << hidden, changed_bits << hidden
        screen = bits.to_bytes((self._first_column + self._width) * pages, "little")
        changes = changed_bits.to_bytes(changed_bits.bit_length() + 7 >> 3, "little")
        changes = changes.translate(_SPACE_IF_SAME)
        left = changes.find(_CHANGED) // pages
        changes = changes[left * pages :]
        for page in range(pages):
            if not (rest := changes[page::pages].rstrip()):
                continue
            width, is_on_page = left + len(rest), False
            while rest:
                rest = rest.lstrip()
                start = width - len(rest)
                run, _, rest = rest.partition(_GAP)
                end = start + len(run)
                if is_on_page:
                    command(_COLUMNS, start, end - 1)
                elif has_windows:
                    command(_COLUMNS, start, end - 1, _PAGES, page, page)
                    is_on_page = True
                else:
                    command(_PAGE | page, _LOW_COLUMN | start & 15, _HIGH_COLUMN | start >> 4)
                data(screen[start * pages + page : end * pages : pages])


def _painter(device: Device) -> Callable[[Frame], int]:
    """Paints in the panel's own orientation."""
    if device.size not in ((WIDTH, 64), (WIDTH, 32)):
        painter = Painter(device.size, live=True)

        def paint_any(frame: Frame) -> int:
            columns = device.preprocess(painter.image(frame)).transpose(Image.Transpose.TRANSPOSE)
            return int.from_bytes(columns.tobytes("raw", "1;R"), "little")

        return paint_any

    paint, length = BitPainter(device.height).paint, WIDTH * device.height // 8

    def paint_upside_down(frame: Frame) -> int:
        return int.from_bytes(paint(frame).to_bytes(length, "little").translate(_REVERSED_BITS))

    return paint_upside_down if device.rotate else paint
