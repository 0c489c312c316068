"""The `camera` body."""

from collections.abc import Callable
from contextlib import suppress

from PIL import Image, ImageOps

from mochiface.bodies.body import Post

from .settings import CameraSettings
from .sources import PI, Pictures, chosen_device, pi_pictures, usb_pictures


class SystemCamera:
    """A camera of this machine. It is open for as long as the body is."""

    def __init__(self, settings: CameraSettings) -> None:
        self._settings = settings
        self._pictures: Pictures | None = None

    def open(self, post: Post) -> None:
        device = chosen_device(self._settings.device)
        self._pictures = pi_pictures() if device == PI else usb_pictures(device)
        next(self._pictures)

    def close(self) -> None:
        # One that is stuck in a read closes itself when that read returns and it is let go.
        with suppress(ValueError):
            if self._pictures:
                self._pictures.close()
        self._pictures = None

    def watch(self, see: Callable[[Image.Image], bool]) -> None:
        for picture in self._pictures or ():
            upright = picture.rotate(-self._settings.rotation, expand=True)
            if not see(ImageOps.mirror(upright) if self._settings.mirror else upright):
                return
