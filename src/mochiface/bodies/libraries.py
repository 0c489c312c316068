"""Says which optional libraries a built-in body lacks, and how to install them."""

from collections.abc import Mapping
from importlib import import_module

from mochiface.core.model.errors import MochifaceError
from mochiface.packs.extras import install_command

SPI_LIBRARIES = {"spidev": "spidev", "RPi.GPIO": "rpi-lgpio"}


def require_libraries(body: str, libraries: Mapping[str, str], extra: str) -> None:
    """Raises unless each module can be imported. `libraries` maps modules to their packages."""
    if missing := [package for module, package in libraries.items() if _is_missing(module)]:
        # The extra leaves these out on a PC, which has no SPI pins.
        where = " on the Raspberry Pi" if set(missing) & set(SPI_LIBRARIES.values()) else ""
        raise MochifaceError(
            f"The {body} body needs {' and '.join(missing)}. Run{where}: {install_command(extra)}"
        )


def _is_missing(module: str) -> bool:
    try:
        import_module(module)
    except ImportError:
        return True
    except (RuntimeError, OSError):
        pass  # It is installed, but does not work on this machine. Opening the body says why.
    return False
