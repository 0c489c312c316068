"""Cameras on a running robot: a video file for a USB one, and a script for rpicam-vid."""

import json
import os
import subprocess
import sys
import time

import cv2
import numpy as np
import pytest
from PIL import ImageOps

from mochiface import Robot
from mochiface.bodies.camera.body import SystemCamera
from mochiface.bodies.camera.plugin import PLUGIN
from mochiface.bodies.camera.settings import CameraSettings
from mochiface.bodies.plugin import BodyConfig
from mochiface.core.model.effects import Play
from tests.driving import until
from tests.sight.room import SIZE, Lens, room

RPICAM = """#!{python}
import os, sys, time
if "--list-cameras" in sys.argv:
    print("Available cameras\\n---\\n0 : imx708 [4608x2592 10-bit] (/base/soc/i2c0mux/imx708@1a)")
    sys.exit()
open({planes!r} + ".pid", "w").write(str(os.getpid()))
while True:
    sys.stdout.buffer.write(open({planes!r}, "rb").read())
    time.sleep(0.06)
"""


class PacedLens(Lens):
    def wait(self):
        time.sleep(0.03)


@pytest.fixture
def pi_camera(tmp_path, monkeypatch):
    planes, program = tmp_path / "planes", tmp_path / "rpicam-vid"
    planes.write_bytes(room((0.5, 0)).convert("L").tobytes() + bytes(SIZE[0] * SIZE[1] // 2))
    program.write_text(RPICAM.format(python=sys.executable, planes=str(planes)))
    program.chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}{os.pathsep}{os.environ['PATH']}")
    return tmp_path / "planes.pid"


def short_video(picture, folder):
    path = str(folder / "video.avi")
    video = cv2.VideoWriter(path, cv2.VideoWriter.fourcc(*"MJPG"), 15, picture.size)
    for _ in range(5):
        video.write(np.asarray(picture))
    video.release()
    return path


def first_place(body):
    places = []
    with Robot(body=body) as robot:
        robot.on("face_at", lambda event: places.append((event.x, event.y)))
        until(lambda: places)
    return places[0]


def test_a_pi_camera_is_found_by_itself_and_stopped_at_the_end(silent_home, pi_camera):
    assert first_place(SystemCamera(CameraSettings())) == pytest.approx((0.5, 0), abs=0.06)
    with pytest.raises(ProcessLookupError):
        os.kill(int(pi_camera.read_text()), 0)


def test_a_usb_camera_may_be_on_its_side_and_mirrored(silent_home, tmp_path):
    picture = ImageOps.mirror(room((0.5, -0.3))).rotate(90, expand=True)
    path = short_video(picture, tmp_path)
    camera = SystemCamera(CameraSettings(device=path, rotation=90, mirror=True))
    assert first_place(camera) == pytest.approx((0.5, -0.3), abs=0.06)


def test_a_camera_that_is_absent_is_a_warning(silent_home, tmp_path):
    with Robot(body=SystemCamera(CameraSettings(device=str(tmp_path / "none")))) as robot:
        until(lambda: "absent, in use" in "".join(robot._runtime.warnings.current()))
        assert not robot._runtime.bodies.is_camera_open


def test_a_camera_that_fails_is_opened_again(silent_home):
    lens = PacedLens(lambda: 1 / 0)
    with Robot(body=lens) as robot:
        until(lambda: robot._runtime.warnings.current())
        lens.picture = room((0, 0))
        until(lambda: robot._runtime.snapshot().sees_someone)
        robot.detach(lens)
        assert not lens.is_watching
        until(lambda: not robot._runtime.snapshot().sees_someone)


def test_without_opencv_no_body_is_watched_and_the_fix_is_given(silent_home, monkeypatch):
    monkeypatch.setitem(sys.modules, "cv2.data", None)
    with Robot(body=(lens := PacedLens(room()))) as robot:
        until(lambda: "mochiface[camera]" in "".join(robot._runtime.warnings.current()))
        assert not lens.is_watching


def test_a_recording_keeps_few_places(silent_home, tmp_path):
    places = []
    with Robot(body=PacedLens(room((0, 0))), record=tmp_path / "day.jsonl") as robot:
        robot.on("face_at", places.append)
        until(lambda: len(places) > 25)
    lines = map(json.loads, (tmp_path / "day.jsonl").read_text().splitlines())
    times = [line["at_ms"] for line in lines if line["event"] == "face_at"]
    assert times
    assert all(gap >= 1500 for gap in np.diff(times))


def test_nothing_loads_until_a_camera_is_on(silent_home):
    program = (
        "import sys, mochiface; mochiface.Robot(port=0, open_page=False).close();"
        "print([name for name in sys.modules if 'cv2' in name or '.sight' in name])"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True).endswith("[]\n")


def findings(root, **settings):
    settings = CameraSettings(**settings)
    config = BodyConfig(
        name="camera", argument="", settings=settings, character={}, home=root, root=root
    )
    return [(each.verdict, each.text) for check in PLUGIN.checks for each in check(config)]


def test_the_doctor_finds_the_usb_camera_or_says_what_is_missing(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", "")
    assert findings(tmp_path) == [("fault", "There is no /dev/video0.")]
    assert findings(tmp_path, device="pi")[0][0] == "fault"
    (links := tmp_path / "dev/v4l/by-id").mkdir(parents=True)
    (tmp_path / "dev/video8").touch()
    (links / "usb-Webcam-video-index0").symlink_to("../../video8")
    assert findings(tmp_path) == [("ok", "/dev/video8 can be used.")]
    assert findings(tmp_path, device="8") == findings(tmp_path)


def test_the_doctor_names_the_pi_camera_without_opening_it(tmp_path, pi_camera):
    assert findings(tmp_path) == [("ok", "The Pi has a camera: imx708.")]
    assert not pi_camera.exists()


@pytest.mark.parametrize("device", ["front", -1, True, 1.5])
def test_a_device_that_means_nothing_is_refused(device):
    with pytest.raises(ValueError, match="a number, or a path"):
        CameraSettings(device=device)


def test_the_body_is_known_by_name_and_reads_its_section(home, command):
    (home / "settings.toml").write_text('[camera]\ndevice = "/dev/video77"\n')
    result = command("doctor", "--body", "camera")
    assert result.code == 1
    assert "There is no /dev/video77" in result.out


def test_a_program_can_end_while_its_camera_keeps_failing(silent_home, tmp_path):
    path = short_video(room((0, 0)), tmp_path)
    sounds = []
    with Robot(body=SystemCamera(CameraSettings(device=path))) as robot:
        until(lambda: robot.state == "error" and robot._loop.snapshot().has_more_to_say)
        robot._loop.subscribe(lambda effect: isinstance(effect, Play) and sounds.append(effect))
    assert len(sounds) <= 2
