"""The panels that can be asked for by name, and the modules in which each is commonly sold."""

from collections.abc import Mapping
from dataclasses import dataclass

from mochiface.core.model.errors import MochifaceError

Size = tuple[int, int]


@dataclass(frozen=True, kw_only=True)
class Model:
    """A panel controller, and the sizes of glass that are sold with it.

    `offsets` gives each size, the usual one first, and where its glass lies in the memory.
    A controller with a `memory` size takes any panel that fits in it.
    """

    name: str
    offsets: Mapping[Size, tuple[int, int]]
    spi_mhz: int = 8
    memory: Size | None = None
    inverted: tuple[Size, ...] = ()
    is_round: bool = False

    def size(self, wanted: Size | None, section: str) -> Size:
        if wanted is None:
            return next(iter(self.offsets))
        width, height = wanted
        if wanted in self.offsets or (
            self.memory and width <= self.memory[0] and 16 <= height <= self.memory[1]
        ):
            return wanted
        sizes = ", ".join(f'"{width}x{height}"' for width, height in self.offsets)
        raise MochifaceError(
            f"No {self.name} panel is {width}x{height}. Set size in [{section}] to one of {sizes}."
        )


_SSD_SIZES = dict.fromkeys([(128, 64), (128, 32), (96, 16), (64, 48), (64, 32)], (0, 0))

OLEDS = {
    model.name: model
    for model in (
        Model(name="ssd1306", offsets=_SSD_SIZES),
        Model(name="ssd1309", offsets=_SSD_SIZES),
        Model(name="sh1106", offsets=dict.fromkeys([(128, 64), (128, 32)], (0, 0)), spi_mhz=4),
    )
}
LCDS = {
    model.name: model
    for model in (
        Model(
            name="st7789",
            offsets={
                (240, 240): (0, 0),
                (320, 240): (0, 0),
                (280, 240): (20, 0),
                (240, 135): (40, 53),
                (320, 170): (0, 35),
                (320, 172): (0, 34),
            },
            spi_mhz=40,
            memory=(320, 240),
        ),
        Model(
            name="st7735",
            offsets={(160, 128): (0, 0), (128, 128): (1, 2), (160, 80): (1, 26)},
            spi_mhz=16,
            inverted=((160, 80),),
        ),
        Model(name="ili9341", offsets={(320, 240): (0, 0), (240, 240): (0, 0)}, spi_mhz=32),
        Model(
            name="gc9a01",
            offsets={(240, 240): (0, 0)},
            spi_mhz=40,
            inverted=((240, 240),),
            is_round=True,
        ),
    )
}
