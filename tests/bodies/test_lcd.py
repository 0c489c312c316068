import pytest
from luma.lcd import device as luma

from mochiface import MochifaceError
from mochiface.bodies import Lcd
from mochiface.bodies.lcd import named_lcd
from mochiface.bodies.panels import gc9a01, windows
from mochiface.bodies.panels.settings import LcdSettings
from mochiface.paint.images import Painter
from tests.bodies.boards import fit_spi
from tests.bodies.controllers import Gc9a01, Tft, at_depth, same
from tests.bodies.tour import opened, tour

ALL = pytest.mark.parametrize("kind", [luma.st7789, luma.st7735, luma.ili9341])


@pytest.fixture(autouse=True)
def _no_waiting(monkeypatch):
    monkeypatch.setattr(windows, "_SETTLE_SECONDS", 0)
    monkeypatch.setattr(gc9a01, "_SETTLE_SECONDS", 0)
    monkeypatch.setattr(luma, "sleep", lambda _: None)


def fitted(kind, *arguments, **options):
    panel = Tft()
    panel.light = []
    return panel, kind(panel, *arguments, backlight=panel.light.append, **options)


def shows(panel, size, frame):
    picture = at_depth(Painter(size, color=True).image(frame))
    return panel.is_lit and same(panel.glass(size), picture)


@pytest.mark.parametrize(
    ("kind", "size", "rotate", "options"),
    [
        (luma.st7789, (240, 240), 0, {}),
        (luma.st7789, (240, 240), 0, {"round_screen": True, "color_bits": 18}),
        *((luma.st7789, (240, 135), rotate, {"offset": (40, 53)}) for rotate in range(4)),
        (luma.st7735, (160, 128), 1, {}),
        (luma.ili9341, (320, 240), 2, {}),
    ],
)
def test_the_memory_equals_the_frame_after_every_update(kind, size, rotate, options):
    panel, device = fitted(kind, *size, rotate)
    body = opened(Lcd(device, **options))
    painter = Painter(device.size, color=True, round_screen="round_screen" in options)
    for frame in tour(smooth=True)[::3]:
        body.show(frame)
        picture = at_depth(device.preprocess(painter.image(frame)), options.get("color_bits", 16))
        assert same(panel.glass(size, options.get("offset", (0, 0))), picture)
    assert panel.is_lit


def test_a_devices_own_offsets_colour_order_and_inversion_are_kept():
    panel, device = fitted(luma.st7735, 160, 80, h_offset=1, v_offset=26, bgr=True, inverse=True)
    orientation = panel.registers[0x36]
    body = opened(Lcd(device))
    body.show(tour()[0])
    body.check()
    picture = at_depth(Painter((160, 80), color=True).image(tour()[0]))
    assert same(panel.glass((160, 80), (1, 26)), picture)
    assert (panel.registers[0x36], panel.inverted) == (orientation, True)


def test_only_changed_windows_are_sent():
    panel, device = fitted(luma.st7789)
    body, frames = opened(Lcd(device)), tour(smooth=True)
    panel.transfers.clear()
    for frame in frames:
        body.show(frame)
    assert panel.pixel_bytes() < len(frames) * 240 * 240 * 2 / 2
    panel.transfers.clear()
    body.show(frames[-1])
    assert panel.transfers == []


@ALL
def test_a_bus_error_is_followed_by_a_new_start_and_a_whole_refresh(kind):
    panel, device = fitted(kind)
    gamma = panel.registers[0xE0]
    body = opened(Lcd(device))
    panel.transfers_left = 4
    with pytest.raises(OSError, match="Remote I/O"):
        body.show(tour()[0])
    panel.replug()
    body.show(tour()[0])
    assert shows(panel, device.size, tour()[0])
    assert panel.registers[0xE0] == gamma


@pytest.mark.parametrize(
    ("kind", "made_with", "told"),
    [
        (luma.st7789, {}, {}),
        (luma.st7735, {"bgr": True, "inverse": True}, {"bgr": True, "invert": True}),
        (luma.ili9341, {"bgr": True}, {"bgr": True}),
        (luma.ili9341, {}, {"bgr": False}),
    ],
)
def test_a_silent_loss_of_power_heals_under_a_still_face(kind, made_with, told):
    panel, device = fitted(kind, **made_with)
    before = panel.registers[0x36], panel.inverted
    body = opened(Lcd(device, **told))
    body.show(tour()[0])
    panel.replug()
    for _ in range(4):
        body.check()
    assert shows(panel, device.size, tour()[0])
    assert (panel.registers[0x36], panel.inverted) == before


@ALL
def test_closing_blanks_the_panel_and_leaves_the_device_usable(kind):
    panel, device = fitted(kind)
    picture = Painter(device.size, color=True).image(tour()[0])
    device.display(picture)
    body = opened(Lcd(device))
    body.show(tour()[20])
    body.close()
    assert panel.glass(device.size).getbbox() is None
    assert panel.light[-1] is False
    device.display(picture)
    assert same(panel.glass(device.size), at_depth(picture, 18))


@pytest.mark.parametrize(
    ("name", "settings", "size", "offset", "inverted", "mhz"),
    [
        ("st7789", {}, (240, 240), (0, 0), True, 40),
        ("st7789", {"size": "135x240", "invert": False}, (240, 135), (40, 53), False, 40),
        ("st7735", {"size": "160x80"}, (160, 80), (1, 26), True, 16),
        ("st7735", {"size": "128x128", "offset": [3, 2]}, (128, 128), (3, 2), False, 16),
        ("ili9341", {"spi_mhz": 48}, (320, 240), (0, 0), False, 48),
    ],
)
def test_a_named_panel_follows_its_settings(
    monkeypatch, name, settings, size, offset, inverted, mhz
):
    levels, buses = fit_spi(monkeypatch, panel := Tft())
    body = opened(named_lcd(name, LcdSettings(**settings)))
    body.show(tour()[0])
    assert same(panel.glass(size, offset), at_depth(Painter(size, color=True).image(tour()[0])))
    assert (panel.is_lit, panel.inverted, buses[0].max_speed_hz) == (True, inverted, mhz * 10**6)
    assert levels[18] == 1
    body.close()
    assert (levels[18], buses) == (0, [])


def shows_round(panel, frame, turn=0, bits=16):
    picture = Painter((240, 240), color=True, round_screen=True).image(frame).rotate(-turn)
    return panel.is_lit and same(panel.glass(), at_depth(picture, bits))


@pytest.mark.parametrize(("turn", "bits"), [(0, 16), (90, 18)])
def test_a_gc9a01_shows_a_round_face_and_is_sent_only_what_changed(monkeypatch, turn, bits):
    fit_spi(monkeypatch, panel := Gc9a01())
    body = opened(named_lcd("gc9a01", LcdSettings(rotation=turn, color_bits=bits)))
    frames = tour(smooth=True)[:30]
    panel.transfers.clear()
    for frame in frames:
        body.show(frame)
    assert shows_round(panel, frames[-1], turn, bits)
    assert panel.pixel_bytes() < len(frames) * 240 * 240 * 2 * 0.75
    panel.transfers.clear()
    body.show(frames[-1])
    assert panel.transfers == []
    body.close()
    assert panel.glass().getbbox() is None


def test_a_gc9a01_gets_its_registers_again_after_losing_power_or_the_bus(monkeypatch):
    fit_spi(monkeypatch, panel := Gc9a01())
    body = opened(named_lcd("gc9a01", LcdSettings()))
    body.show(tour()[0])
    panel.replug()
    for _ in range(4):
        body.check()
    assert shows_round(panel, tour()[0])
    panel.unplug()
    with pytest.raises(OSError, match="Remote I/O"):
        body.show(tour()[20])
    panel.replug()
    body.show(tour()[20])
    assert shows_round(panel, tour()[20])
    body.close()


def test_a_module_without_chip_select_or_backlight_pin_works(monkeypatch):
    levels, buses = fit_spi(monkeypatch, panel := Tft())
    body = opened(named_lcd("st7789", LcdSettings(spi_mode=3, backlight_pin=False)))
    body.show(tour()[0])
    assert shows(panel, (240, 240), tour()[0])
    assert (buses[0].mode, sorted(levels)) == (3, [24, 25])
    body.close()


@pytest.mark.parametrize("options", [{"color_bits": 24}, {"offset": 40}, {"offset": (-1, 0)}])
def test_a_bad_option_is_explained(options):
    with pytest.raises(MochifaceError, match=f"{next(iter(options))} must be"):
        Lcd(fitted(luma.st7789)[1], **options)
