"""The routes that fetch, add and delete recordings."""

from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Annotated, Any

from fastapi import APIRouter, Response
from pydantic import Field

from mochiface.audio.wav import wav_bytes
from mochiface.core.model.errors import MochifaceError
from mochiface.core.model.sounds import Take
from mochiface.packs import trash
from mochiface.packs.documents import Spec, validated
from mochiface.packs.names import unknown
from mochiface.packs.sounds import load_samples
from mochiface.server.requests import JsonBody, takes
from mochiface.server.studio import sound_jobs
from mochiface.server.studio.editor_state import EditorState, TheEditor
from mochiface.worker import run_in_worker

router = APIRouter()

_LONGEST_CACHED_MS = 5000


class _CutsRequest(Spec):
    upload: str
    pause_ms: Annotated[int, Field(ge=20, le=60_000)] = 300


class _AuditionRequest(Spec):
    upload: str
    cut: sound_jobs.Span | None = None


class _SaveRequest(Spec):
    upload: str
    name: str
    cuts: list[sound_jobs.Span] | None = None


@router.post("/sounds/cuts", openapi_extra=takes({"upload": "ID", "pause_ms": 300}))
def find_cuts(editor: TheEditor, body: JsonBody) -> dict[str, Any]:
    """Where an uploaded recording would be cut, with its `peaks` for a waveform."""
    asked = validated(_CutsRequest, body)
    transfer = editor.transfers.get(asked.upload)
    with transfer.short_paths_in_errors():
        return run_in_worker(sound_jobs.find_sounds, transfer.only_file(), asked.pause_ms)


@router.post(
    "/sounds/audition",
    response_class=Response,
    openapi_extra=takes({"upload": "ID", "cut": [120, 900]}),
)
def audition(editor: TheEditor, body: JsonBody) -> Response:
    """A WAV file of one `cut` of an upload, or of all of it, as it would be saved."""
    asked = validated(_AuditionRequest, body)
    transfer = editor.transfers.get(asked.upload)
    with transfer.short_paths_in_errors():
        data = run_in_worker(sound_jobs.audition, transfer.only_file(), asked.cut)
    return Response(data, media_type="audio/wav")


@router.post(
    "/sounds", openapi_extra=takes({"upload": "ID", "name": "cat/purr", "cuts": [[120, 900]]})
)
def add_sound(editor: TheEditor, body: JsonBody) -> dict[str, Any]:
    """Saves each of `cuts`, or else the whole upload, as a take. No take is overwritten."""
    asked = validated(_SaveRequest, body)
    transfer = editor.transfers.get(asked.upload)
    with transfer.short_paths_in_errors():
        count = run_in_worker(
            sound_jobs.save_takes, editor.home, transfer.only_file(), asked.name, asked.cuts
        )
    editor.runtime.watcher.check()
    editor.transfers.delete(transfer)
    return {"name": asked.name, "takes": count}


@router.get("/sounds/{group}/{sound}/{take}", response_class=Response)
async def get_take(editor: TheEditor, group: str, sound: str, take: str) -> Response:
    """One take as a WAV file."""
    revision, found = editor.revision, _take(editor, f"{group}/{sound}", take)
    key = (revision, group, sound, take) if found.duration_ms <= _LONGEST_CACHED_MS else None
    # A page asks for a whole set at once, and synthesising that here would cost megabytes for good.
    samples = await editor.previews.draw(key, partial(load_samples, found))
    return Response(wav_bytes(samples), media_type="audio/wav")


@router.delete("/sounds/{group}/{sound}/{take}")
def delete_take(editor: TheEditor, group: str, sound: str, take: str) -> dict[str, Any]:
    """Moves a recording to the trash."""
    with editor.changing():
        path = _take(editor, f"{group}/{sound}", take).path
        if path is None:
            raise MochifaceError(
                "A starter cannot be deleted. A recording of its name replaces it."
            )
        item = trash.throw_away(editor.home, trash.RECORDING, f"{group}/{sound}/{take}", Path(path))
    return asdict(item)


def _take(editor: EditorState, sound: str, name: str) -> Take:
    sounds = editor.runtime.packs.library.sounds
    if sound not in sounds:
        raise unknown("sound", sound, sounds)
    known = {take.name: take for take in sounds[sound]}
    if name not in known:
        raise unknown("take", name, known)
    return known[name]
