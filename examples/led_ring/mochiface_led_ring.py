"""A ring of APA102 (DotStar) LEDs that glows in the colour of the eyes.

Wire data to GPIO 10 and clock to GPIO 11. It has not been tried on real LEDs.
"""

from pydantic import Field

from mochiface.bodies import pi
from mochiface.bodies.plugin import BodyPlugin, BodySettings
from mochiface.findings import ok, warning

# How brightly the ring glows in each state. Any other state gets a dim glow.
LEVELS = {"listening": 1.0, "thinking": 0.6, "talking": 0.6}
DIM = 0.15
MILLIAMPS_PER_LED = 60
SPARE_MILLIAMPS = 500


class RingSettings(BodySettings):
    """The section [led_ring] of settings.toml."""

    leds: int = Field(12, ge=1, le=256)
    brightness: float = Field(0.5, ge=0, le=1)
    spi_port: pi.BusNumber = 0
    spi_device: pi.BusNumber = 0


class Ring:
    """The body. While the robot thinks, only every other LED is lit."""

    def __init__(self, settings):
        self.settings = settings
        self.device = None

    def open(self, post):
        # Imported here, so that reading the settings does not load the device's libraries.
        from luma.core.interface.serial import noop, spi
        from luma.led_matrix.device import apa102

        bus = spi(
            port=self.settings.spi_port,
            device=self.settings.spi_device,
            gpio=noop(),
            gpio_DC=None,
            gpio_RST=None,
        )
        self.device = apa102(bus, cascaded=self.settings.leds)
        self.device.contrast(255)
        self.shown = None

    def show(self, frame):
        from PIL import Image

        level = LEVELS.get(frame.state, DIM) * self.settings.brightness
        level *= frame.brightness / 256  # A sleeping face is dimmer.
        color = tuple(round(part * level) for part in frame.palette.eye.to_bytes(3))
        image = Image.new("RGBA", self.device.size, "black")
        for led in range(0, self.settings.leds, 2 if frame.state == "thinking" else 1):
            image.putpixel((led, 0), color)
        if image != self.shown:
            self.device.display(image)
            self.shown = image

    def close(self):
        device, self.device = self.device, None
        if device:
            device.cleanup()  # Turns the LEDs off and closes the bus.


def check_bus(config):
    yield pi.check_spi(
        config.root, config.settings.spi_port, config.settings.spi_device, "led_ring"
    )


def check_power(config):
    milliamps = round(config.settings.leds * MILLIAMPS_PER_LED * config.settings.brightness)
    text = f"The ring can draw {milliamps} mA."
    if milliamps <= SPARE_MILLIAMPS:
        yield ok("led_ring", text)
    else:
        yield warning("led_ring", text, "Lower brightness in [led_ring], or give it a 5 V supply.")


def pins(config):
    # These LEDs have no chip select, so they cannot share their bus with a panel.
    if config.settings.spi_port == 0:
        yield "the LED ring's data", 10
        yield "the LED ring's clock", 11


PLUGIN = BodyPlugin(
    make=lambda config: Ring(config.settings),
    settings=RingSettings,
    checks=[check_bus, check_power],
    pins=pins,
)
