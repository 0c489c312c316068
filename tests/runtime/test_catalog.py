import subprocess
import sys

import pytest

from mochiface import MochifaceError, Robot
from mochiface.bodies import Body
from mochiface.runtime.catalog import BROWSER, body_names, make_body
from mochiface.runtime.settings import Settings, load_settings
from tests.bodies.boards import fit_i2c, fit_spi
from tests.bodies.controllers import Ssd1306, Tft


@pytest.mark.parametrize("name", [name for name in body_names() if name != BROWSER])
def test_each_name_gives_a_body_and_opens_nothing(name, home, monkeypatch):
    i2c, (pins, spi) = fit_i2c(monkeypatch, Ssd1306()), fit_spi(monkeypatch, Tft())
    assert isinstance(make_body(name, Settings(), home), Body)
    assert (i2c, spi, pins) == ([], [], {})


def test_a_misspelt_name_gets_a_suggestion(home):
    with pytest.raises(MochifaceError, match="Did you mean 'ssd1306'"):
        make_body("ssd-1306", Settings(), home)


@pytest.mark.parametrize(
    ("name", "module"),
    [("sh1106", "luma.oled"), ("st7735", "luma.lcd"), ("st7789", "spidev"), ("gpio", "gpiozero")],
)
def test_a_missing_library_is_named_with_its_install_command(name, module, monkeypatch):
    fit_spi(monkeypatch, Tft())
    monkeypatch.setitem(sys.modules, module, None)
    with pytest.raises(MochifaceError, match=rf'needs {module}\. .*pip install "mochiface\[pi\]"'):
        Robot(body=name)


@pytest.mark.parametrize(
    ("name", "text", "advice"),
    [
        ("ssd1306", '[oled]\nsize = "240x240"', 'one of "128x64", "128x32"'),
        ("ssd1306", '[oled]\nsize = "big"', 'oled.size: .*"128x64"'),
        ("ssd1306", "[oled]\naddress = 0x78", "Use 0x3c"),
        ("ssd1306", "[oled]\nrotation = 45", "0, 90, 180 or 270"),
        ("ssd1306", "[oled]\ncolumn_offset = 2", "usually an sh1106"),
        ("ssd1306", "[oled]\nadress = 0x3d", "Did you mean 'address'"),
        ("st7789", '[lcd]\nsize = "480x320"', "No st7789 panel is 480x320"),
        ("st7789", "[lcd]\nspi_mhz = 33", "Choose from: 1, 2, 4"),
        ("gpio", "[gpio]\ntouch_pin = 27", "both 27"),
        ("gpio", "[gpio]\ntouch_pin = 40", "gpio.touch_pin: .* 27"),
        ("gpio", "[gpio]\ntouch_pin = true", "gpio.touch_pin: .*integer"),
        ("gpio", "[gpio]\ntouch_pin = false\ntalk_pin = false", "has no pins"),
    ],
)
def test_bad_wiring_is_refused_with_advice(home, name, text, advice):
    (home / "settings.toml").write_text(text)
    with pytest.raises(MochifaceError, match=advice):
        make_body(name, load_settings(home), home)


def test_nothing_is_imported_for_a_body_that_is_not_there():
    code = (
        "import sys, mochiface.bodies, mochiface.runtime.catalog as catalog\n"
        "def loaded(): print({'luma', 'gpiozero', 'numpy'} & set(sys.modules))\n"
        "loaded()\n"
        "catalog.make_body('ssd1306', catalog.Settings(), catalog.Path())\n"
        "loaded()"
    )
    run = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    assert run.stdout == "set()\n{'luma'}\n"
