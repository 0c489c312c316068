"""The routes by which a page, or any program, lends the robot a camera."""

import asyncio
import io
from typing import TYPE_CHECKING, Annotated, Any

from fastapi import APIRouter, Query, Request
from PIL import Image, ImageOps

from mochiface.core.model.errors import MochifaceError
from mochiface.runtime.runtime import Runtime

if TYPE_CHECKING:
    from mochiface.runtime.sight.sight import View

router = APIRouter(prefix="/api")

MOST_SIDE = 4096
MOST_CAMERAS = 4
SILENCE_SECONDS = 6.0  # A camera that sends nothing for this long counts as closed.
_MOST_SCANS = 100  # Each scan of a progressive JPEG is a pass over the whole picture.
_JPEG = {"content": {"image/jpeg": {"schema": {"type": "string", "format": "binary"}}}}

CameraId = Annotated[str, Query(alias="id", max_length=64)]


class LentCameras:
    """The cameras whose pictures come as requests. It examines one picture at a time."""

    def __init__(self, runtime: Runtime) -> None:
        self._runtime = runtime
        self._views: dict[str, View] = {}
        self._timers: dict[str, asyncio.TimerHandle] = {}
        self._lock = asyncio.Lock()

    async def see(self, name: str, jpeg: bytes) -> dict[str, Any]:
        async with self._lock:
            try:
                return await asyncio.to_thread(self._examine, name, jpeg)
            finally:
                if timer := self._timers.pop(name, None):
                    timer.cancel()
                if name in self._views:
                    later = asyncio.get_running_loop().call_later
                    self._timers[name] = later(SILENCE_SECONDS, self.close, name)

    def close(self, name: str) -> None:
        if timer := self._timers.pop(name, None):
            timer.cancel()
        if view := self._views.pop(name, None):
            view.close()

    def _examine(self, name: str, jpeg: bytes) -> dict[str, Any]:
        picture = _decode(jpeg)
        if not (view := self._views.get(name)):
            if len(self._views) >= MOST_CAMERAS:
                raise MochifaceError(f"{MOST_CAMERAS} cameras are lent already. Turn one off.")
            view = self._views[name] = self._runtime.bodies.sight().open()
        faces = [{"x": x, "y": y} for x, y in view.examine(picture)]
        return {"faces": faces, "wait_ms": view.wait_ms()}


def _decode(jpeg: bytes) -> Image.Image:
    if jpeg.count(b"\xff\xda") > _MOST_SCANS:
        raise MochifaceError(f"The picture is over the limit of {_MOST_SCANS} JPEG scans.")
    # Unlike Image.open, the plug-in neither warns nor raises about a size, which is checked here.
    from PIL.JpegImagePlugin import JpegImageFile

    try:
        picture = JpegImageFile(io.BytesIO(jpeg))
        if max(picture.size) <= MOST_SIDE:
            picture.draft("L", (320, 240))
            return ImageOps.exif_transpose(picture).convert("L")
    except (OSError, SyntaxError, ValueError):
        raise MochifaceError("The body must be one whole JPEG picture.") from None
    raise MochifaceError(f"The picture is over the limit of {MOST_SIDE} pixels a side.")


@router.post("/camera", openapi_extra={"requestBody": _JPEG})
async def post_picture(request: Request, name: CameraId = "") -> dict[str, Any]:
    """Finds the faces in one picture, and follows them. The picture is not kept."""
    cameras: LentCameras = request.app.state.cameras
    return await cameras.see(name, await request.body())


@router.delete("/camera")
async def close_camera(request: Request, name: CameraId = "") -> dict[str, Any]:
    """Says that no more pictures will come."""
    request.app.state.cameras.close(name)
    return {}
