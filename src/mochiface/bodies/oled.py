"""An OLED panel, through luma.oled."""

from functools import partial

from mochiface.core.model.errors import MochifaceError
from mochiface.core.model.rules import whole

from .libraries import SPI_LIBRARIES, require_libraries
from .panels.buses import connect_oled
from .panels.checks import check_oled, oled_pins
from .panels.models import OLEDS
from .panels.pages import CONTROLLERS, PageDriver
from .panels.panel import Connector, Device, Driver, Panel, controller_of
from .panels.settings import OledSettings
from .panels.whole import WholeDriver
from .plugin import BodyConfig, BodyPlugin


class Oled(Panel):
    """Shows the face on a luma device of any size and rotation.

    The SSD1306 family and the SH1106 are sent only what changed. Any other device gets each
    changed picture through its own `display`. `contrast`, from 0 to 255, is that of the waking
    face. `column_offset` replaces luma's idea of where the glass starts in the memory.
    """

    def __init__(
        self,
        device: Device | Connector,
        *,
        contrast: int | None = None,
        column_offset: int | None = None,
    ) -> None:
        super().__init__(device)
        if contrast is not None:
            whole(0, 255).check("contrast", contrast)
        if column_offset is not None:
            whole(0, 64).check("column_offset", column_offset)
        self._contrast, self._column_offset = contrast, column_offset

    def _driver_for(self, device: Device) -> Driver:
        if controller_of(device) in CONTROLLERS:
            return PageDriver(device, self._contrast, self._column_offset)
        return WholeDriver(device, contrast=self._contrast)


def named_oled(name: str, settings: OledSettings) -> Oled:
    """A panel that is connected, and set up afresh, on each `open`."""
    model = OLEDS[name]
    spare = (128 if name == "ssd1306" else 132) - model.size(settings.size, "oled")[0]
    if (settings.column_offset or 0) > spare:
        raise MochifaceError(
            f"column_offset in [oled] can be at most {spare} for this {name}. "
            "A 128x64 panel whose picture is two columns out is usually an sh1106."
        )
    return Oled(
        partial(connect_oled, model, settings),
        contrast=settings.contrast,
        column_offset=settings.column_offset,
    )


def _make(config: BodyConfig[OledSettings]) -> Oled:
    body = named_oled(config.name, config.settings)
    bus = SPI_LIBRARIES if config.settings.bus == "spi" else {"smbus2": "smbus2"}
    require_libraries(config.name, {"luma.oled": "luma.oled"} | bus, "pi")
    return body


PLUGIN = BodyPlugin(
    make=_make, settings=OledSettings, section="oled", checks=[check_oled], pins=oled_pins
)
