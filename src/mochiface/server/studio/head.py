"""The routes with which a page sets the head's limits while the head shows them."""

import threading
from typing import Annotated, Any

from fastapi import APIRouter
from pydantic import Field

from mochiface.bodies.head.body import ServoHead
from mochiface.bodies.head.settings import HeadSettings
from mochiface.core.model.errors import MochifaceError
from mochiface.packs.documents import Spec, validated
from mochiface.runtime.runtime import Runtime
from mochiface.server.requests import JsonBody, TheRuntime, takes

router = APIRouter()

TRIAL_SECONDS = 6.0
_ADJUSTABLE = [
    name
    for name in HeadSettings.model_fields
    if name.endswith(("_min", "_centre", "_max", "_reversed"))
]
_Share = Annotated[float, Field(ge=-1, le=1)]
# What puts the saved limits back on each head that is trying others.
_endings: dict[ServoHead, threading.Timer] = {}
_lock = threading.Lock()


class _Trial(Spec):
    limits: dict[str, bool | float] = Field(default_factory=dict)
    pan: _Share = 0
    tilt: _Share = 0


@router.get("/head")
def get_head(runtime: TheRuntime) -> dict[str, Any]:
    """Whether the `head` body `is_attached`, and the `usual` limits, centres and directions."""
    usual = HeadSettings().model_dump(include=set(_ADJUSTABLE))
    return {"is_attached": _head(runtime) is not None, "usual": usual}


@router.post("/head", openapi_extra=takes({"limits": {"pan_max": 55}, "pan": 1}))
def try_limits(runtime: TheRuntime, body: JsonBody) -> dict[str, Any]:
    """Holds the head at `pan` and `tilt` for 6 s, with these `limits` in place of the saved ones.

    Then it eases to whatever is saved by that time.
    """
    trial, head = validated(_Trial, body), _head(runtime)
    if head is None:
        raise MochifaceError("The head body is not running. Turn it on under Bodies, and restart.")
    if other := next((name for name in trial.limits if name not in _ADJUSTABLE), None):
        raise MochifaceError(f"{other[:40]} cannot be tried. Use {', '.join(_ADJUSTABLE)}.")
    settings = _settings(runtime, trial.limits)
    with _lock:
        if ending := _endings.pop(head, None):
            ending.cancel()
        # Taking up the limits first keeps the head from setting off for the old ones.
        head.adjust(settings)
        runtime.bodies.head_aim().hold((trial.pan, trial.tilt), TRIAL_SECONDS)
        ending = _endings[head] = threading.Timer(TRIAL_SECONDS, _end_trial, [runtime, head])
        ending.daemon = True
        ending.start()
    return {"seconds": TRIAL_SECONDS}


def _end_trial(runtime: Runtime, head: ServoHead) -> None:
    with _lock:
        if _endings.get(head) is threading.current_thread():
            del _endings[head]
            try:
                head.adjust(_settings(runtime, {}))
            except (MochifaceError, OSError):
                runtime.bodies.restart(head)


def _settings(runtime: Runtime, limits: dict[str, Any]) -> HeadSettings:
    return validated(HeadSettings, {**runtime.settings.sections.get("head", {}), **limits})


def _head(runtime: Runtime) -> ServoHead | None:
    bodies = (runner.body for runner in runtime.bodies.runners)
    return next((body for body in bodies if isinstance(body, ServoHead)), None)
