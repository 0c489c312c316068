"""Drives any luma device, by handing whole pictures to its own `display`."""

from PIL import Image

from mochiface.core.model.frames import Frame
from mochiface.core.model.numbers import ONE
from mochiface.paint.images import MIN_SIDE_PX, Painter

from .panel import Device, dimmed
from .startup import replay, startup_of

_USUAL_CONTRAST = 0x7F


class WholeDriver:
    """Paints in 1-bit or in colour, as the device's mode asks."""

    def __init__(
        self, device: Device, *, contrast: int | None = None, round_screen: bool = False
    ) -> None:
        self._device, self._contrast = device, contrast
        width, height = device.size
        # An LED matrix can be smaller than anything that is painted.
        self._fineness = fineness = -(-MIN_SIDE_PX // min(width, height))
        self._painter = Painter(
            (width * fineness, height * fineness),
            color=device.mode != "1",
            round_screen=round_screen,
            live=True,
        )
        # Colour is dimmed by the painter. A 1-bit LCD's contrast is not its brightness.
        self._dims = device.mode == "1" and not hasattr(device, "backlight")
        self._brightness = ONE
        self._shown = Image.new(device.mode, device.size)

    def start(self, after_failure: bool) -> None:
        if after_failure:
            replay(self._device, startup_of(self._device))
        self._blank()
        if self._contrast is not None or self._brightness != ONE:
            self._dim(ONE)
        self._call("show")
        self._call("backlight", True)

    def draw(self, frame: Frame) -> None:
        if self._dims and frame.brightness != self._brightness:
            self._dim(frame.brightness)
        image = self._painter.image(frame)
        if self._fineness > 1:
            image = image.convert("RGB").reduce(self._fineness)
        image = image.convert(self._device.mode, dither=Image.Dither.NONE)
        if image != self._shown:
            self._device.display(image)
            self._shown = image

    def recover(self) -> None:
        """Switches the panel on. On I²C this fails if it has gone, and it is then reopened."""
        self._call("show")

    def stop(self) -> None:
        self._call("backlight", False)
        self._blank()
        if self._brightness != ONE:
            self._dim(ONE)
        self._call("hide")

    def _blank(self) -> None:
        if hasattr(self._device, "framebuffer"):
            self._device.framebuffer.prev_image = None
        self._shown = Image.new(self._device.mode, self._device.size)
        self._device.display(self._shown)

    def _dim(self, brightness: int) -> None:
        self._brightness = brightness
        full = _USUAL_CONTRAST if self._contrast is None else self._contrast
        self._call("contrast", dimmed(full, brightness))

    def _call(self, method: str, *arguments: object) -> None:
        """Calls a method if the device has it. Some have only `display`."""
        if call := getattr(self._device, method, None):
            call(*arguments)
