"""Real luma devices on a bus that only counts, and a player that drives a `Simulation`."""

from luma.lcd.device import st7789
from luma.oled.device import ssd1306
from workloads import SECONDS, SEED

from mochiface.bodies import Lcd, Oled
from mochiface.runtime.manual_loop import FRAMES_PER_SECOND
from mochiface.testing import Simulation

TICKS = SECONDS * FRAMES_PER_SECOND


class Bus:
    """A serial interface. On I²C, each transfer also carries an address and a control byte."""

    def __init__(self):
        self.payload = self.transfers = 0

    def command(self, *values):
        self.payload += len(values)
        self.transfers += 1

    def data(self, values):
        self.payload += len(values)
        self.transfers += 1

    def cleanup(self):
        pass

    def reset(self):
        self.payload = self.transfers = 0

    @property
    def i2c_bytes(self):
        return self.payload + 2 * self.transfers

    @property
    def i2c_clocks(self):
        """Nine for a byte and its acknowledgement, and one each for a start and a stop."""
        return 9 * self.i2c_bytes + 2 * self.transfers


def oled_device(bus):
    return ssd1306(bus)


def lcd_device(bus):
    return st7789(bus, backlight=lambda _: None)


def simulation(color):
    """A new character with empty caches, on a panel that is open, and that panel's bus."""
    bus = Bus()
    body = Lcd(lcd_device(bus)) if color else Oled(oled_device(bus))
    robot = Simulation(body=body, seed=SEED)
    bus.reset()
    return robot, bus


def play(robot, events, seconds=SECONDS):
    """Sends each event at its time, counted from now, and runs on to `seconds`."""
    now_ms = 0
    for at_ms, event, fields in events:
        if at_ms > now_ms:
            robot.advance((at_ms - now_ms) / 1000)
            now_ms = at_ms
        robot.send(event, **fields)
    robot.advance(seconds - now_ms / 1000)


def each_tick(robot, events):
    """Like `play`, but gives control back after every tick."""
    waiting, now_ms = events[::-1], 0
    for tick in range(1, TICKS + 1):
        tick_ms = tick * 1000 // FRAMES_PER_SECOND
        while waiting and waiting[-1][0] < tick_ms:
            at_ms, event, fields = waiting.pop()
            robot.advance((at_ms - now_ms) / 1000)
            now_ms = at_ms
            robot.send(event, **fields)
        robot.advance((tick_ms - now_ms) / 1000)
        now_ms = tick_ms
        yield tick
