"""Real bodies on a real robot, with its threads."""

import signal
import subprocess
import sys
import threading
from pathlib import Path

import pytest
from luma.lcd.device import st7789
from luma.oled.device import sh1106, ssd1306

from mochiface import Robot
from mochiface.bodies import Lcd, Oled
from mochiface.runtime import body_runner
from tests.bodies.boards import fit_i2c
from tests.bodies.controllers import WAIT_SECONDS, Sh1106, Ssd1306, Tft
from tests.driving import until

pytestmark = pytest.mark.filterwarnings("ignore:Image.Image.getdata:DeprecationWarning")

RUN_ON_A_MODEL = """
import atexit, os, threading, pytest
from mochiface.cli import main
from tests.bodies.boards import fit_i2c
from tests.bodies.controllers import Ssd1306

buses = fit_i2c(pytest.MonkeyPatch(), panel := Ssd1306())
atexit.register(lambda: print("left:", panel.on, any(panel.memory), len(buses)))

def announce():
    panel.wait_until(lambda: panel.is_lit and any(panel.memory))
    os.write(1, b"\\nlit\\n")

threading.Thread(target=announce, daemon=True).start()
main(["run", "--body", "ssd1306", "--no-open", "--port", "0"])
"""

WITH_A_SPEAKER = """
import threading
from mochiface import Robot

class Speaker:
    heard = threading.Event()
    def open(self, post): pass
    def close(self): print("closed")
    def show(self, frame): shown.set()
    def play(self, samples, volume, progress):
        self.heard.set()
        {then}

def play():
    shown.wait()
    robot.send("play", name="mew")
    print("heard", Speaker.heard.wait(20))
    robot.close()

shown = threading.Event()
robot = Robot("cat", Speaker())
"""


@pytest.fixture(autouse=True)
def _quick_and_silent(monkeypatch, home):
    monkeypatch.setattr(body_runner, "FIRST_RETRY_SECONDS", 0.01)
    monkeypatch.setattr(body_runner, "LAST_RETRY_SECONDS", 0.05)
    (home / "settings.toml").write_text('[speaker]\ndevice = "none"\n')


def wait_for_a_face(panel):
    panel.wait_until(lambda: panel.is_lit and panel.glass().getbbox())


def wait_for_movement(panel, pictures=10):
    seen = set()
    panel.wait_until(lambda: seen.add(panel.glass().tobytes()) or len(seen) > pictures)


def test_a_stuck_and_an_unplugged_body_hold_up_no_other_and_both_come_back(monkeypatch, caplog):
    class Stuck(Sh1106):
        free, waiting = threading.Event(), threading.Event()

        def data(self, values):
            if any(values):
                self.waiting.set()
                assert self.free.wait(WAIT_SECONDS)
            super().data(values)

    oled, lcd, stuck, missing = Ssd1306(), Tft(), Stuck(), Ssd1306()
    fit_i2c(monkeypatch, missing)
    missing.unplug()
    lit = Lcd(st7789(lcd, backlight=lambda _: None))
    with Robot(body=[Oled(sh1106(stuck)), "ssd1306", Oled(ssd1306(oled)), lit]) as robot:
        robot.send("scene", name="bounce", seconds=600)
        assert stuck.waiting.wait(WAIT_SECONDS)
        wait_for_movement(oled)
        wait_for_movement(lcd)
        assert robot.state == "idle"
        assert not missing.is_lit

        stuck.free.set()
        missing.replug()
        for panel in (stuck, missing):
            wait_for_a_face(panel)
            wait_for_movement(panel)
    assert all(panel.glass().getbbox() is None for panel in (oled, lcd, stuck, missing))
    assert "The ssd1306 body is not working: I2C device not found on address: 0x3C" in caplog.text


def test_a_users_own_panel_comes_back_after_being_unplugged():
    panel, faulted, recovered = Ssd1306(), threading.Event(), threading.Event()
    with Robot(body=Oled(ssd1306(panel))) as robot:
        robot.on("fault", faulted.set)
        robot.on("recovered", recovered.set)
        wait_for_a_face(panel)
        panel.unplug()
        assert faulted.wait(WAIT_SECONDS)
        panel.replug()
        assert recovered.wait(WAIT_SECONDS)
        wait_for_a_face(panel)


class LooseWire:
    """It passes one check after each opening, and fails the next."""

    def __init__(self):
        self.openings, self.is_loose = 0, True

    def open(self, post):
        self.openings, self.checks = self.openings + 1, 0

    def close(self):
        pass

    def check(self):
        self.checks += 1
        if self.is_loose and self.checks > 1:
            raise OSError("No answer")


def test_a_body_that_keeps_coming_and_going_is_lost_until_it_is_steady(monkeypatch, caplog):
    monkeypatch.setattr(body_runner, "CHECK_SECONDS", 0.01)
    monkeypatch.setattr(body_runner, "STEADY_SECONDS", 600)
    body = LooseWire()
    with Robot(body=body) as robot:
        until(lambda: body.openings > 8)
        assert robot.state == "error"
        assert caplog.text.count("No answer") == 2

        monkeypatch.setattr(body_runner, "STEADY_SECONDS", 0.05)
        openings = body.openings
        until(lambda: body.openings > openings)
        body.is_loose = False
        until(lambda: robot.state == "idle")


def test_a_slip_in_a_users_body_is_reported_with_its_place(caplog):
    class Mine:
        tries = threading.Semaphore(0)

        def open(self, post):
            self.tries.release()
            return {}["pin"]

        def close(self):
            pass

    with Robot(body=Mine()):
        assert all(Mine.tries.acquire(timeout=WAIT_SECONDS) for _ in range(2))
    line = Mine.open.__code__.co_firstlineno + 2
    assert f"KeyError('pin') at line {line} of {__file__}. Trying again." in caplog.text


@pytest.mark.parametrize(
    ("then", "ending"),
    [
        ("threading.Event().wait()", "play()"),
        (
            "pass",
            "threading.Thread(target=lambda: threading.main_thread().join() or play()).start()",
        ),
    ],
    ids=["a speaker that hangs", "a main thread that has ended"],
)
def test_a_sound_is_played_and_the_program_ends(then, ending):
    command = [sys.executable, "-c", WITH_A_SPEAKER.format(then=then) + ending]
    done = subprocess.run(command, capture_output=True, text=True, timeout=2 * WAIT_SECONDS)
    assert (done.stdout, done.stderr) == ("heard True\nclosed\n", "")


def test_sigterm_blanks_the_panel():
    with subprocess.Popen(
        [sys.executable, "-c", RUN_ON_A_MODEL],
        cwd=Path(__file__).parents[2],
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    ) as process:
        try:
            assert any(line == "lit\n" for line in process.stdout)
            process.send_signal(signal.SIGTERM)
            rest = process.stdout.read()
            assert process.wait(WAIT_SECONDS) == 0
        finally:
            process.kill()
    assert rest.endswith("left: False False 0\n")
    assert "Traceback" not in rest
    assert "not working" not in rest
