"""Stands in for a board's `machine` module, and writes what it is sent into files."""

import io
import os
import struct

bus_log = open("bus.log", "wb")
pins = {}


class I2C:
    plugged = True

    def __init__(self, number, scl, sda, freq):
        pass

    def writeto(self, address, data):
        if not I2C.plugged or address != 0x3C:
            raise OSError(19)
        bus_log.write(bytes((len(data),)))
        bus_log.write(data)


class Pin:
    IN, PULL_UP, PULL_DOWN, IRQ_RISING, IRQ_FALLING = 1, 2, 1, 1, 2

    def __init__(self, number, mode=None, pull=None):
        if number > 39:
            raise ValueError("invalid pin")
        self._level, self._handler = int(pull == Pin.PULL_UP), None
        pins[number] = self

    def irq(self, handler, trigger):
        self._handler = handler
        if os.getenv("FINGER"):
            import asyncio

            self._task = asyncio.create_task(self._follow(os.getenv("FINGER"), asyncio.sleep_ms))

    def value(self):
        return self._level

    def drive(self, level):
        self._level = level
        self._handler(self)

    async def _follow(self, path, sleep_ms):
        """The pin is high while that file exists."""
        while True:
            if (path in os.listdir()) != self._level:
                self.drive(1 - self._level)
            await sleep_ms(2)


class TouchPad:
    reading = 600

    def __init__(self, pin):
        pass

    def read(self):
        if not TouchPad.reading:
            raise ValueError("Touch pad error")
        return TouchPad.reading


class I2S(io.IOBase):
    """A classic ESP32's, with an amplifier that plays the mean of the two channels.

    It takes what fits once it has been polled. `drain` lets time pass.
    """

    TX, MONO, STEREO = 0, 1, 2
    works, current = True, None

    def __init__(self, number, sck, ws, sd, mode, bits, format, rate, ibuf):
        if not I2S.works:
            raise OSError(12)
        assert (bits, rate) == (16, 16000)
        self._size, self._held, self._polled = ibuf, 0, False
        self._channels = 2 if format == I2S.STEREO else 1
        self._log = open("sound.log", "ab")
        I2S.current = self

    def ioctl(self, request, flags):
        if request != 3:
            return -1
        self._polled = True
        return flags & 4 if self._held < self._size else 0

    def write(self, data):
        assert self._polled, "this write would block"
        count = min(len(data), self._size - self._held)
        # The chip sends the two halves of each 32-bit word the other way round.
        for at in range(0, count - 3, 4):
            second, first = struct.unpack_from("<hh", data, at)
            if self._channels == 1:
                self._log.write(struct.pack("<hh", first, second))
            else:
                self._log.write(struct.pack("<h", (first + second) // 2))
        self._held += count
        return count

    def drain(self, ms):
        self._held = max(self._held - 32 * self._channels * ms, 0)

    def deinit(self):
        self._log.close()
        I2S.current = None
        held = self._held // self._channels
        print('{"kind": "test", "name": "deinit", "held": ' + str(held) + "}")
