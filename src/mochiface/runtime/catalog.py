"""The bodies that can be asked for by name. Each is imported only when it is."""

from collections.abc import Callable
from importlib import import_module

from mochiface.bodies.body import Body
from mochiface.bodies.panels.models import LCDS, OLEDS
from mochiface.core.model.errors import MochifaceError
from mochiface.packs.extras import install_command
from mochiface.packs.home import home_folder
from mochiface.packs.names import unknown
from mochiface.runtime.settings import Settings

BROWSER = "browser"

# Modules, and the packages that hold them.
_SPI_LIBRARIES = {"spidev": "spidev", "RPi.GPIO": "rpi-lgpio"}


def _terminal(name: str, settings: Settings) -> Body:
    from mochiface.bodies.terminal import Terminal

    return Terminal()


def _oled(name: str, settings: Settings) -> Body:
    from mochiface.bodies.oled import named_oled

    body = named_oled(name, settings.oled)
    bus = _SPI_LIBRARIES if settings.oled.bus == "spi" else {"smbus2": "smbus2"}
    _require(name, {"luma.oled": "luma.oled"} | bus)
    return body


def _lcd(name: str, settings: Settings) -> Body:
    from mochiface.bodies.lcd import named_lcd

    body = named_lcd(name, settings.lcd)
    _require(name, {"luma.lcd": "luma.lcd"} | _SPI_LIBRARIES)
    return body


def _gpio(name: str, settings: Settings) -> Body:
    from mochiface.bodies.gpio import Gpio

    _require(name, {"gpiozero": "gpiozero"})
    return Gpio(settings.gpio)


def _vector(name: str, settings: Settings) -> Body:
    _require(name, {"anki_vector": "wirepod-vector-sdk", "grpc": "grpcio"}, extra="vector")
    from mochiface.bodies.vector.body import Vector, VectorWithFace

    kind = VectorWithFace if settings.vector.stream_face else Vector
    return kind(settings.vector, home_folder(), settings.character["eye_color"])


def _serial(name: str) -> Body:
    from mochiface.bodies.serial import Serial

    _require("serial", {"serial": "pyserial"}, extra="board")
    return Serial(name.partition(":")[2])


_MAKERS: dict[str, Callable[[str, Settings], Body]] = {
    "terminal": _terminal,
    **dict.fromkeys(OLEDS, _oled),
    **dict.fromkeys(LCDS, _lcd),
    "gpio": _gpio,
    "vector": _vector,
}
BODY_NAMES = [BROWSER, *_MAKERS]


def make_body(name: str, settings: Settings) -> Body:
    """A body that is not yet open. `BROWSER` is not one: it stands for serving the page."""
    if name.partition(":")[0] == "serial":
        return _serial(name)
    if name not in _MAKERS:
        raise unknown("body", name, [*BODY_NAMES, "serial:PORT"])
    return _MAKERS[name](name, settings)


def _require(body: str, libraries: dict[str, str], extra: str = "pi") -> None:
    if missing := [package for module, package in libraries.items() if _is_missing(module)]:
        # The extra leaves these out on a PC, which has no SPI pins.
        where = " on the Raspberry Pi" if set(missing) & set(_SPI_LIBRARIES.values()) else ""
        raise MochifaceError(
            f"The {body} body needs {' and '.join(missing)}. Run{where}: {install_command(extra)}"
        )


def _is_missing(module: str) -> bool:
    try:
        import_module(module)
    except ImportError:
        return True
    except (RuntimeError, OSError):
        pass  # It is installed, and dislikes this machine. Opening the body says why.
    return False
