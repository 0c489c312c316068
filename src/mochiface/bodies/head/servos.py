"""The two ways of sending a servo its pulses, 50 times a second."""

import struct
import time
import warnings
from typing import Any, Protocol

from mochiface.core.model.errors import MochifaceError

from .settings import HeadSettings

_MIDDLE_US, _REACH_US = 1500, 1000  # 90 degrees to either side.

_MODE, _FIRST_CHANNEL, _PRESCALE = 0x00, 0x06, 0xFE
_AUTO_INCREMENT, _ASLEEP, _RESTART = 0x20, 0x10, 0x80
_FULLY_OFF = 0x1000
_DIVISOR = 122  # 25 MHz / 4096 ticks / 50 Hz
_TICK_US = _DIVISOR / 25


class Servos(Protocol):
    """Made with every servo slack. An `output` is a pin or a channel."""

    def turn(self, output: int, degrees: float | None) -> None:
        """Holds that angle, or with None stops the pulses, so that the servo goes slack."""

    def check(self) -> None:
        """Raises if the pulses can no longer be sent."""

    def close(self) -> None: ...


def connect(settings: HeadSettings) -> Servos:
    try:
        return _Pins(settings) if settings.driver == "gpio" else _Pca9685(settings)
    except OSError as error:
        raise _refusal(error) from error


def _refusal(error: Exception) -> MochifaceError:
    cause = str(error).rstrip(".!")
    return MochifaceError(
        f"The servos cannot be used: {cause}. `mochiface doctor` says what to do."
    )


def _pulse_us(degrees: float) -> float:
    return _MIDDLE_US + degrees * _REACH_US / 90


class _Pins:
    def __init__(self, settings: HeadSettings) -> None:
        from gpiozero import GPIOZeroError, GPIOZeroWarning, Servo

        self._servos: dict[int, Any] = {}
        try:
            with warnings.catch_warnings(action="ignore", category=GPIOZeroWarning):
                for pin in filter(None, settings.outputs):
                    self._servos[pin] = Servo(
                        pin,
                        initial_value=None,
                        min_pulse_width=_pulse_us(-90) / 1e6,
                        max_pulse_width=_pulse_us(90) / 1e6,
                    )
        except GPIOZeroError as error:
            self.close()
            raise _refusal(error) from error

    def turn(self, output: int, degrees: float | None) -> None:
        servo = self._servos[output]
        if type(servo.pin_factory).__name__ == "LGPIOFactory":
            # Through lgpio, gpiozero sends only whole percents of the period: steps of 18 degrees.
            import lgpio

            width_us = 0 if degrees is None else round(_pulse_us(degrees))
            lgpio.tx_servo(servo.pin_factory._handle, output, width_us)
        else:
            servo.value = None if degrees is None else degrees / 90

    def check(self) -> None:
        pass  # A pin cannot tell whether a servo is on it.

    def close(self) -> None:
        for servo in self._servos.values():
            servo.close()


class _Pca9685:
    """It leaves the other channels alone, though all of them share the 50 Hz."""

    def __init__(self, settings: HeadSettings) -> None:
        from smbus2 import SMBus

        self._bus, self._address = SMBus(settings.i2c_port), settings.address
        try:
            self._set(_MODE, _AUTO_INCREMENT | _ASLEEP)  # It takes a new frequency only asleep.
            self._set(_PRESCALE, _DIVISOR - 1)
            for channel in settings.outputs:
                if channel is not None:
                    self.turn(channel, None)
            self._set(_MODE, _AUTO_INCREMENT)
            time.sleep(0.001)  # Its clock takes 0.5 ms to start.
            self._set(_MODE, _AUTO_INCREMENT | _RESTART)
        except OSError:
            self.close()
            raise

    def turn(self, output: int, degrees: float | None) -> None:
        off_tick = _FULLY_OFF if degrees is None else round(_pulse_us(degrees) / _TICK_US)
        ticks = list(struct.pack("<HH", 0, off_tick))
        self._bus.write_i2c_block_data(self._address, _FIRST_CHANNEL + 4 * output, ticks)

    def check(self) -> None:
        if self._bus.read_byte_data(self._address, _MODE) & _ASLEEP:
            raise MochifaceError("The PCA9685 lost its power.")

    def close(self) -> None:
        self._bus.close()

    def _set(self, register: int, value: int) -> None:
        self._bus.write_byte_data(self._address, register, value)
