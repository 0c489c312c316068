"""Stand-ins for the kernel's I²C, SPI and pins, so that luma's own interfaces can be used."""

import sys
from types import ModuleType

import smbus2


def fit_i2c(patch, controller, *, address=0x3C, tells_status=True):
    """Puts the controller on every I²C bus. Returns the buses that are open."""
    buses = []

    class Bus:
        def __init__(self, port):
            buses.append(self)

        def close(self):
            buses.remove(self)

        def write_i2c_block_data(self, to, control, values):
            self._write(to, [control, *values])

        def i2c_rdwr(self, message):
            self._write(message.addr, list(message))

        def read_byte_data(self, to, control):
            if not (controller.plugged and tells_status):
                raise OSError(121, "Remote I/O error")
            return 0x06 if controller.on else 0x46

        def _write(self, to, values):
            assert self in buses
            if to != address:
                raise OSError(121, "Remote I/O error")
            if values[0] == 0x40:
                controller.data(values[1:])
            else:
                controller.command(*values[1:])

    patch.setattr(smbus2, "SMBus", Bus)
    return buses


def fit_spi(patch, controller, *, dc_pin=24):
    """Puts the controller on SPI. Returns the level of each pin, and the buses that are open."""
    levels, buses = {}, []

    class SpiDev:
        def __init__(self):
            self.mode, self._pending = 0, b""

        def open(self, port, device):
            buses.append(self)

        def close(self):
            buses.remove(self)

        def writebytes(self, values):
            assert len(values) <= 4096
            if not levels[dc_pin]:
                controller.command(*values)
                return
            # A full transfer may end in the middle of a pixel.
            values = self._pending + bytes(values)
            whole = len(values) - (len(values) % 6 if len(values) >= 4096 else 0)
            whole = len(values) if _is_16_bit(controller) else whole
            self._pending = values[whole:]
            controller.data(values[:whole])

    spidev, package, gpio = ModuleType("spidev"), ModuleType("RPi"), ModuleType("RPi.GPIO")
    spidev.SpiDev, package.GPIO = SpiDev, gpio
    gpio.LOW, gpio.HIGH, gpio.OUT, gpio.BCM = 0, 1, "out", "bcm"
    gpio.setmode = gpio.setup = gpio.cleanup = lambda *_: None
    gpio.output = levels.__setitem__
    for module in (spidev, package, gpio):
        patch.setitem(sys.modules, module.__name__, module)
    return levels, buses


def _is_16_bit(controller):
    return controller.registers.get(0x3A, b"\0")[0] & 7 == 5
