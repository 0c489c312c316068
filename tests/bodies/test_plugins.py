"""Bodies from other packages: the LED ring in examples/, and plug-ins that go wrong."""

import json
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import httpx
import pytest

from mochiface import MochifaceError, Robot
from mochiface.doctor import examine
from mochiface.runtime import catalog
from mochiface.runtime.settings import load_settings
from tests.driving import until

EXAMPLE = Path(__file__).parents[2] / "examples" / "led_ring"
SILENT = '[speaker]\ndevice = "none"\n'
# Stands in for the kernel's SPI, and logs each transfer as a line.
SPIDEV = """
import json, os

class SpiDev:
    def open(self, port, device):
        self.log = open(f"{os.environ['MOCHIFACE_HOME']}/spi{port}.{device}", "a", buffering=1)

    def writebytes(self, values):
        self.log.write(json.dumps(values) + "\\n")

    def close(self):
        self.log.close()
"""
HEAD = """
from pydantic import SecretStr
from mochiface.bodies.plugin import BodyPlugin, BodySettings

class Lamp:
    def open(self, post): pass
    def close(self): pass

class LampSettings(BodySettings):
    watts: int = 40
    key: SecretStr = SecretStr("")

make = lambda config: Lamp()
"""


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    """A folder into which pip has installed the example."""
    folder = tmp_path_factory.mktemp("led_ring")
    source, site = shutil.copytree(EXAMPLE, folder / "source"), folder / "site"
    offline = ["--no-index", "--no-deps", "--no-build-isolation", "--no-cache-dir"]
    pip = [sys.executable, "-m", "pip", "--isolated", "--disable-pip-version-check", "install"]
    subprocess.run([*pip, *offline, "--target", site, source], check=True, capture_output=True)
    (site / "spidev.py").write_text(SPIDEV)
    return site


@pytest.fixture
def add_site(monkeypatch):
    """Makes a folder's packages installed for one test."""

    def forget():
        catalog._installed.cache_clear()
        catalog._load_once.cache_clear()
        for name in ("mochiface_led_ring", "spidev", "lamp"):
            sys.modules.pop(name, None)

    def add(folder):
        monkeypatch.syspath_prepend(folder)
        forget()

    yield add
    forget()


@pytest.fixture
def ring(installed, add_site):
    add_site(installed)


@pytest.fixture
def lamp(tmp_path, add_site):
    """Installs a package `lamp` with the given source."""

    def install(source, entry="lamp = lamp:PLUGIN"):
        info = tmp_path / "site" / "lamp-1.0.dist-info"
        info.mkdir(parents=True)
        (info / "METADATA").write_text("Metadata-Version: 2.1\nName: lamp\nVersion: 1.0\n")
        (info / "entry_points.txt").write_text(f"[mochiface.bodies]\n{entry}\n")
        (info.parent / "lamp.py").write_text(HEAD + source)
        add_site(info.parent)

    return install


def colors(log):
    """What each LED shows, as red, green and blue, by the APA102's protocol."""
    if not (log.exists() and (lines := log.read_text().split("\n")[:-1])):
        return None
    data = json.loads(lines[-1])
    assert data[:4] == [0] * 4
    leds = [data[at : at + 4] for at in range(4, len(data) - 3, 4)]
    assert all(led[0] >= 0xE0 for led in leds)
    return [(red, green, blue) for _, blue, green, red in leds]


def trouble(home, *bodies):
    root = home.parent / "root"
    (root / "dev").mkdir(parents=True, exist_ok=True)
    for name in ("spidev0.0", "gpiochip0"):
        (root / "dev" / name).touch()
    findings = examine(home, bodies, root, with_brain=False)
    return [each for each in findings if each.verdict != "ok" and each.subject != "clock"]


def test_the_ring_follows_the_state_and_is_dark_afterwards(ring, home, write):
    own = "[led_ring]\nleds = 4\nbrightness = 0.5\nspi_device = 1"
    write("settings.toml", f'eye_color = "#c86400"\n{SILENT}{own}')
    log = home / "spi0.1"
    with Robot(body="led_ring") as robot:
        until(lambda: colors(log) == [(15, 8, 0)] * 4)
        robot.send("wake_word")
        until(lambda: colors(log) == [(100, 50, 0)] * 4)
        robot.send("speech_end")
        until(lambda: colors(log) == [(60, 30, 0), (0, 0, 0)] * 2)
        robot.send("cancel")
        robot.send("sleep")
        until(lambda: all(0 < red < 10 for red, _, _ in colors(log)))
        robot.send("wake_word")
        until(lambda: colors(log) == [(100, 50, 0)] * 4)
    assert colors(log) == [(0, 0, 0)] * 4


def test_the_command_runs_the_ring_that_the_settings_name(installed, home, write):
    write("settings.toml", f'bodies = "led_ring"\n{SILENT}[led_ring]\nleds = 24')
    path = os.pathsep.join(filter(None, [str(installed), os.environ.get("PYTHONPATH")]))
    run = [sys.executable, "-m", "mochiface", "run", "--port", "0", "--no-open", "--no-brain"]
    with subprocess.Popen(run, env=os.environ | {"PYTHONPATH": path}, stderr=-1) as process:
        try:
            until(lambda: any(map(any, colors(home / "spi0.0") or ())), 60)
        finally:
            process.send_signal(signal.SIGTERM)
        errors = process.communicate()[1].decode()
    assert (process.returncode, colors(home / "spi0.0")) == (0, [(0, 0, 0)] * 24)
    assert "led_ring" not in errors


def test_the_doctor_runs_the_rings_checks_only_for_the_ring(ring, silent_home, write):
    assert trouble(silent_home, "led_ring") == []
    write("settings.toml", f"{SILENT}[led_ring]\nleds = 24\nspi_port = 1")
    assert [each.text for each in trouble(silent_home, "led_ring")] == [
        "There is no /dev/spidev1.0.",
        "The ring can draw 720 mA.",
    ]
    assert trouble(silent_home, "terminal") == []


def test_the_doctor_finds_the_ring_on_a_panels_pins(ring, silent_home):
    texts = [each.text for each in trouble(silent_home, "st7789", "led_ring")]
    assert "GPIO 10 is wanted by both the SPI bus and the LED ring's data." in texts


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("leds = 0", "led_ring.leds: Input should be greater than or equal to 1"),
        ("led = 12", "led_ring: Unknown field 'led'. Did you mean 'leds'?"),
        ("mute = true", "mute is inside [led_ring]. Move it above the first section."),
    ],
)
def test_a_wrong_section_is_named_everywhere_and_stops_only_its_body(
    ring, home, write, command, caplog, line, words
):
    write("settings.toml", f"{SILENT}[led_ring]\n{line}")
    with pytest.raises(MochifaceError) as refusal:
        Robot(body="led_ring")
    assert words in str(refusal.value)
    assert "settings.toml" in str(refusal.value)
    (finding,) = trouble(home, "led_ring")
    assert (finding.verdict, words in finding.text) == ("fault", True)
    check = command("check")
    assert (check.code, words in check.out + check.err) == (1, True)
    with Robot(body=[]):
        until(lambda: words in caplog.text)


@pytest.mark.parametrize(("typed", "meant"), [("led_rnig", "led_ring"), ("speeker", "speaker")])
def test_a_section_that_nothing_reads_is_a_warning(ring, home, write, typed, meant):
    write("settings.toml", f"{SILENT}[{typed}]\nleds = 12")
    (finding,) = trouble(home)
    assert (finding.verdict, f"Did you mean '{meant}'?" in finding.text) == ("warning", True)


def test_the_api_reads_and_changes_a_section_but_gives_no_secret(lamp, home, write):
    lamp("PLUGIN = BodyPlugin(make=make, settings=LampSettings)")
    write("settings.toml", f'{SILENT}[lamp]\nkey = "hunter2"\n[gone]\nkey = "hunter2"')
    with (
        Robot(body=[], serve=True, port=0) as robot,
        httpx.Client(base_url=f"{robot.url}/api", trust_env=False) as client,
    ):

        def change(changes):
            version = client.get("/settings").json()["version"]
            return client.patch("/settings", json={"changes": changes, "version": version})

        assert "lamp.watts: " in change({"lamp.watts": "many"}).text
        assert "Did you mean 'lamp'" in change({"lmap.watts": 5}).text
        assert "Did you mean 'lamp'" in change({"bodies": ["lmap"]}).text
        reply = change({"lamp.watts": 5, "bodies": ["lamp", "serial:COM3"]})
    assert reply.json()["values"]["lamp.watts"] == 5
    assert "hunter2" not in reply.text
    sections = load_settings(home).sections
    assert sections == {"lamp": {"key": "hunter2", "watts": 5}, "gone": {"key": "hunter2"}}


def test_a_plain_class_is_a_plug_in_too(lamp, home):
    lamp("", "lamp = lamp:Lamp")
    assert type(catalog.make_body("lamp", load_settings(home), home)).__name__ == "Lamp"


def test_a_plug_in_is_given_its_argument_and_the_robots_home(lamp, home):
    source = "PLUGIN = BodyPlugin(make=lambda config: type('L', (Lamp,), {'config': config})())"
    lamp(source, "lamp:ROOM = lamp:PLUGIN")
    config = catalog.make_body("lamp:hall:2", load_settings(home), home / "other").config
    assert (config.name, config.argument, config.home) == ("lamp", "hall:2", home / "other")
    assert not any(name.startswith("lamp") for name in catalog.body_names())
    with pytest.raises(MochifaceError, match="Did you mean 'terminal'"):
        catalog.make_body("terminal:2", load_settings(home), home)


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("import lamp_driver", r"No module named 'lamp_driver', at line 14 of .*lamp\.py"),
        ("def (", r"SyntaxError.*lamp\.py, line 14"),
        ("raise SystemExit('not a Pi')", "not a Pi"),
        ("", "has no attribute 'PLUGIN'"),
        ("PLUGIN = 3", "neither a BodyPlugin nor a body's class"),
        ("PLUGIN = BodyPlugin(make=lambda config: 1 / 0)", "ZeroDivisionError.*line 14"),
        ("PLUGIN = BodyPlugin(make=lambda config: None)", r"has no open\(post\)"),
        ("PLUGIN = BodyPlugin(make=make, settings=dict)", "not a subclass of BodySettings"),
        ("PLUGIN = BodyPlugin(make=make, settings=LampSettings, section='llm')", "llm, is taken"),
    ],
)
def test_a_broken_plug_in_troubles_only_whoever_asks_for_it(lamp, home, write, source, cause):
    lamp(source)
    write("settings.toml", f"{SILENT}[oled]\nrotation = 180")
    with pytest.raises(MochifaceError, match=f"The lamp body is broken .*{cause}.* reinstall lamp"):
        Robot(body="lamp")
    (finding,) = trouble(home, "lamp", "terminal")
    assert (finding.verdict, finding.subject) == ("fault", "lamp")
    assert trouble(home, "terminal") == []
    assert "oled" in catalog.section_names()
    Robot(body="terminal").close()


@pytest.mark.parametrize(
    "part", ["checks=[lambda c: 1 / 0]", "checks=[lambda c: ['fine']]", "pins=lambda c: [4]"]
)
def test_a_broken_check_is_one_fault_and_the_doctor_goes_on(lamp, silent_home, part):
    lamp(f"PLUGIN = BodyPlugin(make=make, {part})")
    faults = trouble(silent_home, "lamp", "serial:/dev/ttyUSB0")
    assert [(each.verdict, each.subject) for each in faults] == [
        ("fault", "lamp"),
        ("fault", "serial"),
    ]


def test_no_package_takes_over_anothers_name(lamp):
    lamp("", "terminal = lamp:Lamp")
    with pytest.raises(MochifaceError, match="lamp and mochiface both offer a body called term"):
        Robot(body="terminal")


def test_a_plug_in_is_imported_only_for_its_body_or_its_section(lamp, home, write):
    lamp("PLUGIN = BodyPlugin(make=make, settings=LampSettings)")
    write("settings.toml", f"{SILENT}[oled]\nrotation = 180")
    assert "lamp" in catalog.body_names()
    assert trouble(home, "terminal") == []
    assert "lamp" not in sys.modules


def test_a_robot_with_only_the_page_starts_without_reading_entry_points(silent_home, monkeypatch):
    catalog._installed.cache_clear()
    monkeypatch.setattr(catalog, "entry_points", lambda group: pytest.fail("they were read"))
    with Robot(port=0) as robot:
        assert httpx.get(f"{robot.url}/api/state", trust_env=False).json()["warnings"] == []


def test_the_manuals_plug_in_works(lamp, silent_home, write, capsys):
    page = (EXAMPLE.parents[1] / "docs" / "plugins.md").read_text("utf-8")
    lamp(page.split("```python\n")[1].split("```")[0])
    write("settings.toml", f"{SILENT}[lamp]\nwatts = 60")
    assert [each.fix for each in trouble(silent_home, "lamp")] == ["Give it its own supply."]
    opened = []
    with Robot(body="lamp"):
        until(lambda: opened.append(capsys.readouterr().out) or "60 W" in "".join(opened))
