"""The `head` body as a plug-in, with the doctor's checks."""

from collections.abc import Iterator

from mochiface.bodies import pi
from mochiface.bodies.libraries import require_libraries
from mochiface.bodies.plugin import BodyConfig, BodyPlugin, PinUse
from mochiface.findings import Finding, fault, ok

from .body import ServoHead
from .settings import HeadSettings


def _make(config: BodyConfig[HeadSettings]) -> ServoHead:
    library = "gpiozero" if config.settings.driver == "gpio" else "smbus2"
    require_libraries(config.name, {library: library}, "pi")
    return ServoHead(config.settings)


def _check(config: BodyConfig[HeadSettings]) -> Iterator[Finding]:
    if config.settings.driver == "gpio":
        yield from pi.check_gpiozero(config.root)
        return
    yield (bus := pi.check_i2c(config.root, config.settings.i2c_port, "head"))
    if bus.verdict == "ok":
        yield _check_address(config)


def _check_address(config: BodyConfig[HeadSettings]) -> Finding:
    from smbus2 import SMBus

    address = config.settings.address
    try:
        with SMBus(str(config.root / f"dev/i2c-{config.settings.i2c_port}")) as bus:
            bus.write_quick(address)
    except OSError:
        fix = "Check the wires: VCC to pin 1, SDA to pin 3, SCL to pin 5 and GND to pin 6."
        return fault("head", f"No PCA9685 answers at {address:#04x}.", fix)
    return ok("head", f"A device answers at {address:#04x}.")


def _pins(config: BodyConfig[HeadSettings]) -> Iterator[PinUse]:
    if config.settings.driver == "gpio":
        yield "pan_pin in [head]", config.settings.pan_pin
        yield "tilt_pin in [head]", config.settings.tilt_pin
    else:
        yield from pi.i2c_pins(config.settings.i2c_port)


PLUGIN = BodyPlugin(make=_make, settings=HeadSettings, checks=[_check], pins=_pins)
