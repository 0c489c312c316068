"""`/face`: the face alone, as a page that a phone can install."""

from pathlib import Path
from urllib.parse import urlencode

from fastapi import APIRouter, Request
from fastapi.responses import FileResponse, JSONResponse

from mochiface.server.guard import COOKIE
from mochiface.server.requests import TheRuntime

router = APIRouter(include_in_schema=False)


@router.get("/face")
async def get_face_page() -> FileResponse:
    return FileResponse(Path(__file__).parent / "page/screen/index.html")


@router.get("/face.webmanifest")
async def get_manifest(request: Request, runtime: TheRuntime) -> JSONResponse:
    # An iPhone keeps an installed page's cookies apart from the browser's. So the link that it
    # starts from hands back whatever token this browser already has.
    token = request.cookies.get(COOKIE)
    manifest = {
        "id": "/face",
        "name": runtime.snapshot().settings["name"],
        "start_url": f"/face?{urlencode({'token': token})}" if token else "/face",
        "scope": "/",
        "display": "fullscreen",
        "background_color": "#000000",
        "theme_color": "#000000",
        "icons": [
            {"src": f"/screen/icon-{px}.png", "sizes": f"{px}x{px}", "purpose": "any maskable"}
            for px in (192, 512)
        ],
    }
    return JSONResponse(manifest, media_type="application/manifest+json")
