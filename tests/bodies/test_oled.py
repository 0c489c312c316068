import gc
import tracemalloc

import pytest
from hypothesis import given
from hypothesis import strategies as st
from luma.core.device import dummy
from luma.core.interface.serial import i2c
from luma.oled import device as luma

from mochiface import MochifaceError
from mochiface.bodies import Lcd, Oled
from mochiface.bodies.oled import named_oled
from mochiface.bodies.panels.settings import OledSettings
from mochiface.core.model.frames import Frame, Glyph, Palette, Part
from mochiface.core.model.numbers import ONE
from mochiface.paint.images import Painter
from tests.bodies.boards import fit_i2c, fit_spi
from tests.bodies.controllers import Controller, Sh1106, Ssd1306, same
from tests.bodies.tour import opened, tour

pytestmark = pytest.mark.filterwarnings("ignore:Image.Image.getdata:DeprecationWarning")

BOTH = pytest.mark.parametrize(("kind", "model"), [(luma.ssd1306, Ssd1306), (luma.sh1106, Sh1106)])
DOT = Glyph(parts=[Part(points=[0, 0], pen=ONE)])


def dots(*points):
    stamps = [(x * ONE, y * ONE, DOT, ONE, ONE, 0) for x, y in points]
    return Frame((), stamps, Palette())


def shows(panel, frame):
    return panel.is_lit and same(panel.glass(), Painter().image(frame))


@pytest.mark.parametrize(
    ("kind", "model", "size", "rotate", "first_column"),
    [
        *((luma.ssd1306, Ssd1306, (128, 64), rotate, 0) for rotate in range(4)),
        *((luma.sh1106, Sh1106, (128, 64), rotate, 2) for rotate in range(4)),
        *((luma.ssd1306, Ssd1306, (128, 32), rotate, 0) for rotate in range(3)),
        (luma.ssd1309, Ssd1306, (128, 64), 0, 0),
        (luma.sh1106, Sh1106, (128, 32), 0, 2),
        (luma.ssd1306, Ssd1306, (64, 48), 0, 32),
        (luma.ssd1306, Ssd1306, (64, 32), 2, 32),
        (luma.ssd1306, Ssd1306, (96, 16), 0, 0),
    ],
)
def test_the_memory_equals_the_frame_after_every_update(kind, model, size, rotate, first_column):
    panel = model()
    device = kind(panel, *size, rotate)
    body, painter = opened(Oled(device)), Painter(device.size)
    for frame in tour():
        body.show(frame)
        assert same(panel.glass(size, first_column), device.preprocess(painter.image(frame)))
    assert panel.is_lit
    assert panel.glass(size, first_column).getbbox()


@BOTH
@given(st.lists(st.lists(st.tuples(st.integers(0, 128), st.integers(0, 20)), max_size=30)))
def test_any_pattern_of_runs_and_gaps_arrives(kind, model, pictures):
    panel = model()
    body = opened(Oled(kind(panel)))
    for points in pictures:
        body.show(dots(*points))
        assert shows(panel, dots(*points))


@BOTH
def test_only_the_changed_runs_are_sent(kind, model):
    panel = model()
    body = opened(Oled(kind(panel)))
    body.show(dots((10, 3), (60, 20)))
    panel.transfers.clear()
    body.show(dots((10, 3), (60, 20)))
    assert panel.transfers == []
    body.show(dots((10, 3), (60, 20), (20, 43), (23, 43), (100, 43)))
    assert [len(values) for kind, values in panel.transfers if kind == "_data"] == [4, 1]


@BOTH
def test_a_bus_error_is_followed_by_a_whole_refresh(kind, model):
    panel = model()
    body = opened(Oled(kind(panel)))
    panel.transfers_left = 3
    with pytest.raises(OSError, match="Remote I/O"):
        body.show(tour()[0])
    panel.replug()
    body.show(tour()[0])
    assert shows(panel, tour()[0])


@BOTH
def test_a_users_device_is_set_up_again_on_reopening(kind, model):
    panel = model()
    body = opened(Oled(kind(panel), contrast=90))
    panel.unplug()
    for call in (body.check, body.close):
        with pytest.raises(OSError, match="Remote I/O"):
            call()
    panel.replug()
    opened(body).show(tour()[0])
    assert shows(panel, tour()[0])
    assert panel.contrast == 90


@BOTH
@pytest.mark.parametrize(("tells_status", "checks"), [(True, 1), (False, 4)])
def test_a_panel_replugged_under_a_still_face_lights_again(
    kind, model, tells_status, checks, monkeypatch
):
    fit_i2c(monkeypatch, panel := model(), tells_status=tells_status)
    body = opened(Oled(kind(i2c())))
    body.show(tour()[-1])
    dim = panel.contrast
    body.check()
    panel.replug()
    for _ in range(checks):
        body.check()
        assert panel.is_lit
    assert shows(panel, tour()[-1])
    assert panel.contrast == dim


def test_a_panel_that_says_it_is_on_is_left_alone(monkeypatch):
    fit_i2c(monkeypatch, panel := Ssd1306())
    body = opened(Oled(luma.ssd1306(i2c())))
    panel.transfers.clear()
    body.check()
    assert panel.transfers == []


@BOTH
def test_tending_never_disturbs_a_working_panel(kind, model):
    class Watched(model):
        expected = None

        def _transfer(self, handle, values):
            super()._transfer(handle, values)
            assert self.expected is None or shows(self, self.expected)

    body = opened(Oled(kind(panel := Watched())))
    for frame in tour()[::20]:
        body.show(frame)
        panel.expected = frame
        body.check()
        panel.expected = None


def test_sleep_dims_the_panel_and_waking_restores_it():
    panel = Ssd1306()
    body = opened(Oled(luma.ssd1306(panel), contrast=200))
    assert panel.contrast == 200
    body.show(tour()[-1])
    assert 0 < panel.contrast < 100
    body.show(tour()[0])
    assert panel.contrast == 200


@BOTH
def test_closing_blanks_the_panel_and_leaves_the_device_usable(kind, model):
    device = kind(panel := model())
    body = opened(Oled(device))
    body.show(tour()[0])
    body.close()
    body.close()
    assert not panel.on
    assert panel.glass().getbbox() is None
    device.show()
    device.display(Painter().image(tour()[9]))
    assert shows(panel, tour()[9])


def test_a_subclass_keeps_its_own_way_of_sending():
    class Multiplexed(luma.ssd1306):
        sent = 0

        def data(self, values):
            self.sent += len(values)
            super().data(values)

    body = opened(Oled(device := Multiplexed(panel := Ssd1306())))
    body.show(tour()[0])
    assert device.sent == panel.pixel_bytes()


@pytest.mark.parametrize("body", [Oled, Lcd])
@pytest.mark.parametrize(
    ("mode", "size", "rotate"), [("1", (128, 128), 0), ("RGB", (96, 64), 1), ("RGBA", (64, 64), 2)]
)
def test_any_other_device_is_drawn_through_its_own_display(body, mode, size, rotate):
    device = dummy(*size, rotate, mode)
    body, painter = opened(body(device)), Painter(device.size, color=mode != "1")
    for frame in tour()[::10]:
        body.show(frame)
        assert same(device.image, device.preprocess(painter.image(frame).convert(mode)))
    device.image = None
    body.show(frame)
    assert device.image is None
    body.close()
    assert device.image.getbbox() is None


def test_a_tiny_led_matrix_shows_something():
    opened(Oled(device := dummy(32, 8, mode="1"))).show(tour()[0])
    assert device.image.getbbox()


@pytest.mark.parametrize("kind", [luma.sh1107, luma.ssd1327, luma.ssd1351])
def test_another_controller_gets_lumas_start_up_again_after_an_error(kind):
    class Recording(Controller):
        def power_on(self):
            self.transfers.clear()

        def _command(self, values):
            pass

        def _data(self, values):
            pass

    body = Oled(kind(panel := Recording()))
    startup = panel.transfers[:2]
    opened(body)
    panel.unplug()
    with pytest.raises(OSError, match="Remote I/O"):
        body.check()
    panel.replug()
    body.show(tour()[0])
    assert panel.transfers[:2] == startup


@pytest.mark.parametrize(
    "make",
    [
        lambda: Oled("ssd1306"),
        lambda: Oled(luma.ssd1306),
        lambda: Oled(dummy(), contrast=300),
        lambda: Oled(dummy(), column_offset=-1),
        lambda: Oled(dummy()).show(tour()[0]),
    ],
)
def test_a_mistake_is_explained(make):
    with pytest.raises(MochifaceError, match=r"luma device|must be|not open"):
        make()


def test_a_named_panel_follows_its_settings_and_frees_its_bus(monkeypatch):
    buses = fit_i2c(monkeypatch, panel := Sh1106(), address=0x3D)
    settings = OledSettings(address=0x3D, rotation=180, contrast=10, column_offset=0)
    body = named_oled("sh1106", settings)
    assert buses == []
    opened(body).show(tour()[0])
    assert same(panel.glass(first_column=0), Painter().image(tour()[0]).rotate(180))
    assert panel.contrast == 10
    body.close()
    assert (buses, panel.on) == ([], False)


def test_a_named_panel_on_spi_is_whole_one_check_after_losing_power(monkeypatch):
    _, buses = fit_spi(monkeypatch, panel := Ssd1306(), dc_pin=23)
    body = opened(named_oled("ssd1309", OledSettings(bus="spi", dc_pin=23)))
    body.show(tour()[0])
    panel.replug()
    body.check()
    assert shows(panel, tour()[0])
    body.close()
    assert buses == []


@pytest.mark.parametrize("is_plugged", [False, True])
def test_retrying_a_named_panel_leaks_neither_buses_nor_devices(monkeypatch, is_plugged):
    buses = fit_i2c(monkeypatch, panel := Ssd1306())
    panel.plugged = is_plugged
    body = named_oled("ssd1306", OledSettings())

    def attempt():
        if is_plugged:
            opened(body)
        else:
            with pytest.raises(MochifaceError, match=r"0x3C.*mochiface doctor"):
                opened(body)
        body.close()
        panel.transfers.clear()

    attempt()
    tracemalloc.start()
    try:
        for _ in range(5):
            attempt()
        gc.collect()
        assert tracemalloc.get_traced_memory()[0] < 50_000
    finally:
        tracemalloc.stop()
    assert buses == []
