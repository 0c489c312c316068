"""Models of display controllers, which serve as luma's serial interface and keep a memory.

They start as after power-on: switched off, with noise in their memory.
"""

import random
import threading

import numpy as np
from PIL import Image

WAIT_SECONDS = 30


class Controller:
    def __init__(self):
        self.changed = threading.Condition()
        self.transfers = []
        self.plugged = True
        self.transfers_left = None
        self.power_on()

    def command(self, *values):
        self._transfer(self._command, values)

    def data(self, values):
        self._transfer(self._data, values)

    def cleanup(self):
        pass

    def unplug(self):
        self.plugged = False

    def replug(self):
        with self.changed:
            self.power_on()
            self.plugged = True

    def wait_until(self, ready):
        with self.changed:
            assert self.changed.wait_for(ready, WAIT_SECONDS)

    def pixel_bytes(self):
        return sum(len(values) for kind, values in self.transfers if kind == "_data")

    def _transfer(self, handle, values):
        with self.changed:
            if self.transfers_left == 0 or not self.plugged:
                self.transfers_left = None
                raise OSError(121, "Remote I/O error")
            if self.transfers_left:
                self.transfers_left -= 1
            self.transfers.append((handle.__name__, bytes(values)))
            handle(bytes(values))
            self.changed.notify_all()


class Ssd1306(Controller):
    columns = 128
    # How many arguments each command takes, if any.
    arguments = {0x21: 2, 0x22: 2} | dict.fromkeys(b"\x20\x81\x8d\xa8\xd3\xd5\xd9\xda\xdb", 1)

    def power_on(self):
        self.memory = bytearray(random.Random(0).randbytes(8 * self.columns))
        self.on = False
        self.registers = {0x20: 2, 0x81: 0x7F, 0x8D: 0x10}
        self.column = self.page = 0
        self.column_span, self.page_span = (0, 127), (0, 7)

    @property
    def contrast(self):
        return self.registers[0x81]

    @property
    def is_lit(self):
        return self.on and self.registers[0x8D] == 0x14

    def glass(self, size=(128, 64), first_column=0):
        pages = np.frombuffer(bytes(self.memory), np.uint8).reshape(8, self.columns)
        bits = np.unpackbits(pages, axis=0, bitorder="little")
        return Image.fromarray(bits[: size[1], first_column : first_column + size[0]].astype(bool))

    def _command(self, values):
        assert len(values) <= 32, "luma's I²C refuses a longer command"
        values = iter(values)
        for code in values:
            given = tuple(next(values) for _ in range(self.arguments.get(code, 0)))
            if code in (0xAE, 0xAF):
                self.on = code == 0xAF
            elif len(given) == 1:
                self.registers[code] = given[0]
            else:
                self._address(code, given)

    def _address(self, code, given):
        if code == 0x21:
            self.column_span, self.column = given, given[0]
        elif code == 0x22:
            self.page_span, self.page = given, given[0]
        assert self.column_span[0] <= self.column_span[1] < self.columns

    def _data(self, values):
        for value in values:
            self.memory[self.page * self.columns + self.column] = value
            if self.registers[0x20] != 0:
                self.column = (self.column + 1) % self.columns
            elif self.column < self.column_span[1]:
                self.column += 1
            else:
                self.column = self.column_span[0]
                self.page = self.page + 1 if self.page < self.page_span[1] else self.page_span[0]


class Sh1106(Ssd1306):
    """It has 132 columns, no windows, and a charge pump that is on from the start."""

    columns = 132
    arguments = dict.fromkeys(b"\x81\xa8\xad\xd3\xd5\xd9\xda\xdb", 1)

    @property
    def is_lit(self):
        return self.on

    def glass(self, size=(128, 64), first_column=2):
        return super().glass(size, first_column)

    def _address(self, code, given):
        if code < 0x10:
            self.column = self.column & 0xF0 | code
        elif code < 0x20:
            self.column = self.column & 0x0F | (code & 15) << 4
        elif 0xB0 <= code <= 0xB7:
            self.page = code & 7


class Tft(Controller):
    """The commands that the ST7789, ST7735 and ILI9341 share, on a memory of 320×240."""

    def power_on(self):
        self.memory = np.random.default_rng(0).integers(0, 256, (240, 320, 3), np.uint8)
        self.on = self.awake = self.inverted = False
        self.registers = {0x36: b"\0", 0x3A: b"\x66"}
        self.code, self.written = None, 0

    @property
    def is_lit(self):
        return self.on and self.awake

    def glass(self, size=(240, 240), offset=(0, 0)):
        assert self.registers[0x36][0] & 0x20, "the memory is not turned on its side"
        (width, height), (x, y) = size, offset
        return Image.fromarray(self.memory[y : y + height, x : x + width].copy())

    def _command(self, values):
        [self.code], self.written = values, 0
        if self.code == 0x01:
            self.power_on()
        self.awake = self.awake or self.code == 0x11
        self.on = {0x28: False, 0x29: True}.get(self.code, self.on)
        self.inverted = {0x20: False, 0x21: True}.get(self.code, self.inverted)

    def _data(self, values):
        if self.code != 0x2C:
            self.registers[self.code] = values
            return
        if self.registers[0x3A][0] & 7 == 5:
            words = np.frombuffer(values, ">u2")
            pixels = np.stack([words >> 11 << 3, (words >> 5 & 63) << 2, (words & 31) << 3], 1)
        else:
            pixels = np.frombuffer(values, np.uint8).reshape(-1, 3) & 0xFC
        left, right = map(int, np.frombuffer(self.registers[0x2A], ">u2"))
        top, bottom = map(int, np.frombuffer(self.registers[0x2B], ">u2"))
        rows, columns = np.divmod(self.written + np.arange(len(pixels)), right + 1 - left)
        assert top + rows[-1] <= bottom, "more pixels than the window holds"
        self.memory[top + rows, left + columns] = pixels
        self.written += len(pixels)


class Gc9a01(Tft):
    """Its maker's registers take a value only once FE and EF have unlocked them.

    The glass needs its voltages set, and is wired with blue first and the levels inverted.
    """

    def power_on(self):
        super().power_on()
        self.unlocking = b""

    @property
    def is_lit(self):
        return super().is_lit and {0xC3, 0xC4, 0xC9, 0xF0, 0x66} <= self.registers.keys()

    def glass(self, size=(240, 240), offset=(0, 0)):
        order = self.registers[0x36][0]
        assert (order & 0xE0, self.registers[0xB6][1]) == (0, 0x20), "turned or mirrored"
        pixels = self.memory[:, :240, :: 1 if order & 0x08 else -1]
        return Image.fromarray(np.ascontiguousarray(pixels if self.inverted else ~pixels))

    def _command(self, values):
        super()._command(values)
        self.unlocking += values if values in (b"\xfe", b"\xef") else b""

    def _data(self, values):
        if self.code < 0x60 or b"\xfe\xef" in self.unlocking:
            super()._data(values)


def at_depth(image, bits=16):
    """What is left of an image on a panel with so many bits a pixel."""
    mask = np.array([0xF8, 0xFC, 0xF8] if bits == 16 else [0xFC] * 3, np.uint8)
    return Image.fromarray(np.asarray(image) & mask)


def same(image, other):
    return (image.size, image.tobytes()) == (other.size, other.tobytes())
