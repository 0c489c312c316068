"""A colour LCD, through luma.lcd."""

from functools import partial

from mochiface.core.model.errors import MochifaceError

from .libraries import SPI_LIBRARIES, require_libraries
from .panels.buses import connect_lcd
from .panels.checks import check_lcd, lcd_pins
from .panels.models import LCDS
from .panels.panel import Connector, Device, Driver, Panel, controller_of
from .panels.settings import LcdSettings
from .panels.whole import WholeDriver
from .panels.windows import CONTROLLERS, WindowDriver
from .plugin import BodyConfig, BodyPlugin


class Lcd(Panel):
    """Shows the face on a luma device of any size and rotation.

    The ST7789, ST7735 and ILI9341 are sent only the windows that changed, at `color_bits` (16 or
    18) a pixel, moved by `offset` from where luma would draw. Any other device gets each changed
    picture through its own `display`. `round_screen` keeps the face inside a circle.

    luma keeps no note of a device's `bgr` and `inverse`. Give them here too, as `bgr` and
    `invert`, and an ST7735 or ILI9341 comes back from a loss of power just as it was.
    """

    def __init__(
        self,
        device: Device | Connector,
        *,
        round_screen: bool = False,
        offset: tuple[int, int] = (0, 0),
        color_bits: int = 16,
        bgr: bool | None = None,
        invert: bool | None = None,
    ) -> None:
        super().__init__(device)
        if color_bits not in (16, 18):
            raise MochifaceError("color_bits must be 16 or 18.")
        is_pair = isinstance(offset, tuple | list) and len(offset) == 2
        if not (is_pair and all(type(px) is int and 0 <= px < 320 for px in offset)):
            raise MochifaceError("offset must be two whole numbers of pixels, as in (40, 53).")
        self.smooth = getattr(device, "mode", "RGB") != "1"
        self._round_screen = round_screen
        self._window_driver = partial(
            WindowDriver, offset=offset, color_bits=color_bits, bgr=bgr, invert=invert
        )

    def _driver_for(self, device: Device) -> Driver:
        if controller_of(device) in CONTROLLERS:
            return self._window_driver(device, round_screen=self._round_screen)
        return WholeDriver(device, round_screen=self._round_screen)


def named_lcd(name: str, settings: LcdSettings) -> Lcd:
    """A panel that is connected, and set up afresh, on each `open`."""
    model = LCDS[name]
    size = model.size(settings.size, "lcd")
    usually_inverted = name == "st7789" or size in model.inverted
    return Lcd(
        partial(connect_lcd, model, settings),
        round_screen=model.is_round if settings.round is None else settings.round,
        offset=settings.offset or model.offsets.get(size, (0, 0)),
        color_bits=settings.color_bits,
        bgr=settings.bgr,
        invert=usually_inverted if settings.invert is None else settings.invert,
    )


def _make(config: BodyConfig[LcdSettings]) -> Lcd:
    body = named_lcd(config.name, config.settings)
    require_libraries(config.name, {"luma.lcd": "luma.lcd"} | SPI_LIBRARIES, "pi")
    return body


PLUGIN = BodyPlugin(
    make=_make, settings=LcdSettings, section="lcd", checks=[check_lcd], pins=lcd_pins
)
