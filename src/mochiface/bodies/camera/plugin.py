"""The `camera` body as a plug-in, with the doctor's checks. They never open the camera."""

import sys
from collections.abc import Iterator

from mochiface.bodies import pi
from mochiface.bodies.libraries import require_libraries
from mochiface.bodies.plugin import BodyConfig, BodyPlugin
from mochiface.core.model.errors import MochifaceError
from mochiface.findings import Finding, fault, ok
from mochiface.packs.extras import install_command

from .body import SystemCamera
from .settings import CameraSettings
from .sources import PI, PI_PROGRAM, chosen_device, pi_cameras


def _make(config: BodyConfig[CameraSettings]) -> SystemCamera:
    require_libraries(config.name, {"cv2": "opencv-python-headless"}, "camera")
    import cv2

    if not cv2.__version__.startswith("4."):
        problem = f"OpenCV {cv2.__version__} comes with no face detector."
        raise MochifaceError(f"{problem} Run: {install_command('camera')}")
    return SystemCamera(config.settings)


def _check(config: BodyConfig[CameraSettings]) -> Iterator[Finding]:
    device = chosen_device(config.settings.device, config.root)
    if device == PI:
        if sensors := pi_cameras():
            yield ok("camera", f"The Pi has a camera: {sensors[0]}.")
        else:
            fix = "Check its ribbon with the power off, and run: sudo apt install rpicam-apps-lite"
            yield fault("camera", f"{PI_PROGRAM} is missing, or finds no camera.", fix)
    elif sys.platform == "linux":
        path = device if isinstance(device, str) else f"/dev/video{device}"
        if (device_file := config.root / path.lstrip("/")).exists():
            yield pi.check_access("camera", device_file, group="video")
        else:
            fix = "Plug in a camera, or set device in [camera]."
            yield fault("camera", f"There is no {path}.", fix)


PLUGIN = BodyPlugin(make=_make, settings=CameraSettings, checks=[_check])
