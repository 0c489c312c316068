"""Makes luma devices from the settings, and lets go of them so that they can be made again."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from mochiface.core.model.errors import MochifaceError

from .models import Model
from .panel import Device
from .settings import LcdSettings, OledSettings, PanelSettings

_NO_OPERATION = 0xE3


@contextmanager
def connect_oled(model: Model, settings: OledSettings) -> Iterator[Device]:
    from luma.oled import device as controllers

    width, height = model.size(settings.size, "oled")
    with _explained(), _bus(model, settings) as serial:
        # Asking first spares a device that luma's exit hook would keep, on every retry.
        serial.command(_NO_OPERATION)
        kind = getattr(controllers, model.name)
        with _owned(kind(serial, width, height, settings.rotation // 90)) as device:
            yield device


@contextmanager
def connect_lcd(model: Model, settings: LcdSettings) -> Iterator[Device]:
    from luma.lcd import device as controllers

    from .gc9a01 import Gc9a01

    width, height = model.size(settings.size, "lcd")
    light: dict[str, Any] = {"backlight": lambda _: None}
    if settings.backlight_pin is not None:
        light = {"gpio_LIGHT": settings.backlight_pin, "active_low": settings.backlight_active_low}
    with _explained(), _bus(model, settings) as serial:
        kind = Gc9a01 if model.name == "gc9a01" else getattr(controllers, model.name)
        with _owned(kind(serial, width, height, settings.rotation // 90, **light)) as device:
            yield device


@contextmanager
def _bus(model: Model, settings: PanelSettings) -> Iterator[Any]:
    from luma.core.interface.serial import i2c, spi

    if isinstance(settings, OledSettings) and settings.bus == "i2c":
        serial = i2c(port=settings.i2c_port, address=settings.address)
    else:
        serial = spi(
            port=settings.spi_port,
            device=settings.spi_device,
            bus_speed_hz=(settings.spi_mhz or model.spi_mhz) * 1_000_000,
            spi_mode=settings.spi_mode,
            gpio_DC=settings.dc_pin,
            gpio_RST=settings.reset_pin,
            reset_hold_time=0.01,
            reset_release_time=0.15,
        )
    try:
        yield serial
    finally:
        serial.cleanup()


@contextmanager
def _owned(device: Device) -> Iterator[Device]:
    # luma's exit hook cannot be removed. It would close the bus under the robot's last frames,
    # and it keeps the device alive, so the device is disarmed now and emptied afterwards.
    device.cleanup = lambda: None
    try:
        yield device
    finally:
        device.__dict__.clear()


@contextmanager
def _explained() -> Iterator[None]:
    from luma.core.error import Error

    try:
        yield
    except (Error, OSError) as error:
        raise MochifaceError(f"{error}. `mochiface doctor` says what to do.") from error
