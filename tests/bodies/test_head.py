import struct
import sys
import time
from itertools import pairwise
from types import SimpleNamespace

import pytest
import smbus2
from gpiozero import Device
from gpiozero.pins.mock import MockFactory, MockPWMPin

from mochiface import MochifaceError
from mochiface.bodies.head import body as head_body
from mochiface.bodies.head.body import ServoHead
from mochiface.bodies.head.settings import HeadSettings
from mochiface.packs.documents import validated
from tests.driving import until


@pytest.fixture
def pins(monkeypatch):
    monkeypatch.setattr(Device, "pin_factory", factory := MockFactory(pin_class=MockPWMPin))
    yield factory
    factory.reset()


@pytest.fixture
def head():
    heads = []

    def open_head(**settings):
        heads.append(ServoHead(HeadSettings(**settings)))
        heads[-1].open(None)
        return heads[-1]

    yield open_head
    for each in heads:
        each.close()


def degrees(pin):
    """The angle that a pin's pulses ask for, or None if it sends none."""
    if not (pin.frequency and pin.state):
        return None
    return round((pin.state / pin.frequency * 1e6 - 1500) * 0.09, 3)


class Pca9685:
    """The chip's registers, as smbus2's bus."""

    def __init__(self, port):
        self.power_on()

    def power_on(self):
        self.registers = bytearray(256)
        self.registers[0], self.registers[0xFE] = 0x11, 0x1E

    def write_byte_data(self, address, register, value):
        self.write_i2c_block_data(address, register, [value])

    def write_i2c_block_data(self, address, register, values):
        if address != 0x40:
            raise OSError(121, "Remote I/O error")
        for index, value in enumerate(values):
            if register != 0xFE or self.registers[0] & 0x10:
                self.registers[register + index * bool(self.registers[0] & 0x20)] = value

    def read_byte_data(self, address, register):
        return self.registers[register]

    def close(self):
        pass

    def pulse_us(self, channel):
        on, off = struct.unpack_from("<HH", self.registers, 6 + 4 * channel)
        is_off = off & 0x1000 or self.registers[0] & 0x10
        return None if is_off else (off - on) * (self.registers[0xFE] + 1) / 25


@pytest.fixture
def chip(monkeypatch):
    monkeypatch.setattr(smbus2, "SMBus", lambda port: board)
    return (board := Pca9685(1))


def test_pan_and_tilt_span_the_limits_about_the_centre(pins, head):
    limits = {"pan_min": -30, "pan_centre": 10, "pan_max": 70, "tilt_reversed": True}
    body, seen = head(slack=False, **limits), []
    assert degrees(pins.pin(12)) is None
    for place in (-1, -0.5, 0, 0.5, 1, 3):
        body.move(place, place)
        seen.append((degrees(pins.pin(12)), degrees(pins.pin(13))))
    assert seen == [(-30, 20), (-10, 10), (10, 0), (40, -10), (70, -20), (70, -20)]


def test_the_servos_go_slack_at_rest_and_hold_again_when_moved(pins, head, monkeypatch):
    monkeypatch.setattr(head_body, "SLACK_SECONDS", 0.01)
    body = head(tilt_pin=False)
    body.move(0.5, 0)
    until(lambda: degrees(pins.pin(12)) is None)
    monkeypatch.setattr(head_body, "SLACK_SECONDS", 60)
    body.move(0.5, 0)
    assert degrees(pins.pin(12)) == 20
    body.close()
    assert degrees(pins.pin(12)) is None


def test_new_limits_are_eased_to(pins, head, monkeypatch):
    body, angles = head(slack=False), []
    body.move(1, 0)
    clock = SimpleNamespace(
        monotonic=time.monotonic, sleep=lambda _: angles.append(degrees(pins.pin(12)))
    )
    monkeypatch.setattr(head_body, "time", clock)
    body.adjust(HeadSettings(pan_reversed=True))
    assert angles[-1] == -40
    assert max(abs(after - before) for before, after in pairwise([40, *angles])) < 2


def test_lgpio_is_given_microseconds_since_gpiozero_would_round_them(head, monkeypatch):
    sent = []
    factory = type("LGPIOFactory", (MockFactory,), {"_handle": 7})(pin_class=MockPWMPin)
    monkeypatch.setattr(Device, "pin_factory", factory)
    monkeypatch.setitem(sys.modules, "lgpio", SimpleNamespace(tx_servo=lambda *a: sent.append(a)))
    body = head(slack=False, tilt_pin=False)
    body.move(0.05, 0)
    body.close()
    assert sent == [(7, 12, 1522), (7, 12, 0)]


def test_a_pca9685_sends_the_pulses_and_its_loss_of_power_is_noticed(chip, head):
    body = head(driver="pca9685", pan_channel=4, tilt_channel=15, slack=False)
    assert (chip.pulse_us(4), chip.pulse_us(15)) == (None, None)
    assert 25e6 / 4096 / (chip.registers[0xFE] + 1) == pytest.approx(50, abs=0.2)
    body.move(1, -1)
    assert (chip.pulse_us(4), chip.pulse_us(15)) == pytest.approx((1944, 1278), abs=3)
    body.check()
    body.close()
    assert (chip.pulse_us(4), chip.pulse_us(15)) == (None, None)
    body.open(None)
    chip.power_on()
    with pytest.raises(MochifaceError, match="lost its power"):
        body.check()


def test_a_pca9685_that_does_not_answer_is_explained(chip, head):
    with pytest.raises(MochifaceError, match=r"Remote I/O error.*doctor"):
        head(driver="pca9685", address="0x41")


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"pan_centre": 50}, r"pan_centre \(50\) must lie between"),
        ({"tilt_min": 30}, "tilt_centre"),
        ({"pan_max": 180}, "pan_max"),
        ({"pan_pin": 13}, "both 13"),
        ({"driver": "pca9685", "pan_channel": False, "tilt_channel": False}, "both false"),
    ],
)
def test_a_wrong_setting_is_named(settings, words):
    with pytest.raises(MochifaceError, match=words):
        validated(HeadSettings, settings)
