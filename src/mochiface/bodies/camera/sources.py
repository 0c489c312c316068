"""Where the `camera` body gets its pictures: OpenCV for USB, and rpicam-vid for a Pi's own."""

import os
import re
import select
import shutil
import subprocess
from collections.abc import Generator
from contextlib import suppress
from pathlib import Path

from PIL import Image

from mochiface.core.model.errors import MochifaceError

Pictures = Generator[Image.Image, None, None]

PI = "pi"
PI_PROGRAM = "rpicam-vid"
_PER_SECOND = 15
_USB_SIZE = (320, 240)
_PI_SIZE = (640, 480)  # Rows of this width have no padding on any Pi.
_STALL_SECONDS = 8


def pi_cameras() -> list[str]:
    """The sensors on the Pi's camera connectors. It opens none of them."""
    if not shutil.which(PI_PROGRAM):
        return []
    with suppress(subprocess.TimeoutExpired):
        command = [PI_PROGRAM, "--list-cameras"]
        listing = subprocess.run(command, capture_output=True, text=True, timeout=_STALL_SECONDS)
        found = re.findall(r"^\d+ : (\S+) .*\((.*)\)", listing.stdout + listing.stderr, re.M)
        return [name for name, place in found if "usb" not in place]
    return []


def chosen_device(device: int | str, root: Path = Path("/")) -> int | str:
    """What the setting means on this machine: `PI`, a number or a path."""
    if device == "auto" and pi_cameras():
        return PI
    if device not in ("auto", "usb"):
        return device
    # On a Pi, /dev/video0 need not be a camera.
    links = sorted((root / "dev/v4l/by-id").glob("*-video-index0"))
    return f"/dev/{links[0].resolve().name}" if links else 0


def usb_pictures(device: int | str) -> Pictures:
    import cv2

    # Or OpenCV prints several lines at each attempt to open a camera that is unplugged.
    cv2.utils.logging.setLogLevel(cv2.utils.logging.LOG_LEVEL_SILENT)
    capture = cv2.VideoCapture(device)
    try:
        if not capture.isOpened():
            raise MochifaceError(f"The camera {device} is absent, in use or not allowed")
        capture.set(cv2.CAP_PROP_FRAME_WIDTH, _USB_SIZE[0])
        capture.set(cv2.CAP_PROP_FRAME_HEIGHT, _USB_SIZE[1])
        capture.set(cv2.CAP_PROP_FPS, _PER_SECOND)
        capture.set(cv2.CAP_PROP_BUFFERSIZE, 2)
        while (result := capture.read())[0]:
            yield Image.fromarray(cv2.cvtColor(result[1], cv2.COLOR_BGR2GRAY))
        raise MochifaceError(f"The camera {device} gives no pictures")
    finally:
        capture.release()


def pi_pictures() -> Pictures:
    """Reads raw YUV 4:2:0, whose first plane is the grey picture."""
    if not shutil.which(PI_PROGRAM):
        raise MochifaceError(f"A Pi camera needs {PI_PROGRAM}: sudo apt install rpicam-apps-lite")
    width, height = _PI_SIZE
    options = f"--width {width} --height {height} --framerate {_PER_SECOND} --codec yuv420"
    command = [PI_PROGRAM, *f"{options} --timeout 0 --nopreview --flush --output -".split()]
    quiet = subprocess.DEVNULL
    with subprocess.Popen(command, stdin=quiet, stdout=subprocess.PIPE, stderr=quiet) as process:
        assert process.stdout
        try:
            while True:
                planes = _read(process.stdout.fileno(), width * height * 3 // 2)
                yield Image.frombytes("L", _PI_SIZE, planes)
        finally:
            process.kill()


def _read(pipe: int, count: int) -> bytes:
    parts = []
    while count:
        is_ready = select.select([pipe], [], [], _STALL_SECONDS)[0]
        if not (part := os.read(pipe, count) if is_ready else b""):
            raise MochifaceError("The Pi camera gives no pictures. To see why, run rpicam-hello")
        parts.append(part)
        count -= len(part)
    return b"".join(parts)
