"""The models on disk: what is there, whether it fits in memory, and getting one ready to load."""

import json
import shutil
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from mochiface.brain.feeds import Stop
from mochiface.brain.models.catalog import HEARING, LLM, MB, VOICE, WEIGHTS, Model, size_text
from mochiface.brain.models.worker import Worker
from mochiface.core.model.errors import MochifaceError

# What is happening, and the bytes done out of how many.
Progress = Callable[[str, int, int], None]

_LOADED = {LLM: "*.gguf", VOICE: "*.onnx", HEARING: "model.bin"}
_CONVERTERS = {LLM: "llama_convert.convert", HEARING: "whisper_convert.convert"}
# How much converting shrinks the weights, and what running them takes on top.
_SHRINK = {LLM: 0.54, HEARING: 0.28}
_WORKING_BYTES = {LLM: 200 * MB, VOICE: 170 * MB, HEARING: 200 * MB}
_SYSTEM_BYTES = 250 * MB
_WAYS_OUT = {LLM: "an OpenAI-compatible", VOICE: "a Wyoming", HEARING: "a Wyoming"}


def ready_file(model: Model) -> Path | None:
    """The file to load, or None if the model must first be fetched or converted."""
    if model.path and model.path.is_file():
        return model.path
    if model.path and (own := min(model.path.glob(_LOADED[model.kind]), default=None)):
        return own
    if model.path and not (model.kind in _CONVERTERS and (model.path / WEIGHTS).is_file()):
        raise MochifaceError(f"{model.path} holds no model: there is no {_LOADED[model.kind]}.")
    return min(model.folder.glob(_LOADED[model.kind]), default=None)


def needs_consent(model: Model) -> bool:
    """A download that was begun had its yes, so it carries on."""
    return not (model.path or ready_file(model) or _draft(model).exists())


def total_memory_bytes() -> int:
    import psutil

    total: int = psutil.virtual_memory().total
    # A container sees all of the machine's memory, and may use less.
    with suppress(OSError, ValueError):
        total = min(total, int(Path("/sys/fs/cgroup/memory.max").read_text()))
    return total


def memory_needed_bytes(model: Model, download_bytes: int | None = None) -> int:
    if file := ready_file(model):
        weights = float(file.stat().st_size)
    elif model.path:
        weights = (model.path / WEIGHTS).stat().st_size * _SHRINK[model.kind]
    else:
        shrink = _SHRINK[model.kind] if model.layouts[0][0] == WEIGHTS else 1
        weights = (download_bytes or model.download_bytes or 0) * shrink
    return int(weights) + _WORKING_BYTES[model.kind]


def check_memory(model: Model, taken_bytes: int, download_bytes: int | None = None) -> int:
    """The memory that it needs. Raises if that is not there beside what other models take."""
    needed = memory_needed_bytes(model, download_bytes)
    spare = max(0, total_memory_bytes() - _SYSTEM_BYTES - taken_bytes)
    if needed > spare:
        raise MochifaceError(
            f"This machine is too small for that model. {model.name} needs {size_text(needed)} "
            f"of memory, and {size_text(spare)} can be spared. Under [{model.kind}] in "
            f"settings.toml, name a smaller one, or set url to {_WAYS_OUT[model.kind]} server."
        )
    return needed


def prepare(model: Model, taken_bytes: int, progress: Progress, stop: Stop) -> Path:
    """Fetches and converts whatever is missing, and returns the file to load."""
    if file := ready_file(model):
        return file
    import filelock

    draft = _draft(model)
    try:
        draft.parent.mkdir(parents=True, exist_ok=True)
        # Two robots on one machine share the folder.
        with filelock.FileLock(f"{model.folder}.lock"):
            if not ready_file(model):
                _build(model, draft, taken_bytes, progress, stop)
    except OSError as error:
        raise MochifaceError(f"{draft.parent} cannot be written: {error.strerror}.") from None
    file = ready_file(model)
    assert file
    return file


def _build(model: Model, draft: Path, taken_bytes: int, progress: Progress, stop: Stop) -> None:
    draft.mkdir(exist_ok=True)
    if not model.path:
        _download(model, draft, taken_bytes, progress, stop)
    source, result = model.path or draft, draft
    if (source / WEIGHTS).exists():
        _check_convertible(model, source)
        progress("converting", 0, 0)
        result = draft / "converted"
        shutil.rmtree(result, ignore_errors=True)
        result.mkdir()
        Worker(model.name, _CONVERTERS[model.kind], source, result, stop=stop, nice=10).close()
    shutil.rmtree(model.folder, ignore_errors=True)
    result.replace(model.folder)
    shutil.rmtree(draft, ignore_errors=True)


def _download(model: Model, draft: Path, taken_bytes: int, progress: Progress, stop: Stop) -> None:
    from mochiface.brain.models.download import fetch, hub_client, survey

    with hub_client() as client:
        files = survey(client, model)
        total, done = sum(file.size for file in files), 0
        check_memory(model, taken_bytes, total)
        room = int(total * (1 + _SHRINK.get(model.kind, 0)))
        room -= sum(path.stat().st_size for path in draft.iterdir())
        if room > shutil.disk_usage(draft).free:
            raise MochifaceError(
                f"The disk is too full. {model.name} needs {size_text(room)} in {draft.parent}."
            )

        def report(size: int) -> None:
            progress("downloading", done + size, total)

        # The weights come last, once the small files have shown that they will be of use.
        for file in reversed(files):
            if file.name == WEIGHTS:
                _check_convertible(model, draft)
            fetch(client, file, draft, report, stop)
            done += file.size


def _check_convertible(model: Model, folder: Path) -> None:
    try:
        config, tokenizer = (
            json.loads((folder / f"{name}.json").read_bytes()) for name in ("config", "tokenizer")
        )
        if model.kind == HEARING:
            fits = config["model_type"] == "whisper"
        else:
            steps = [step["type"] for step in tokenizer["pre_tokenizer"]["pretokenizers"]]
            is_plain_llama = config["model_type"] == "llama" and not config.get("rope_scaling")
            fits = is_plain_llama and steps == ["Digits", "ByteLevel"]
    except (OSError, ValueError, LookupError, TypeError):
        fits = False
    if not fits:
        advice = "a whole Whisper model" if model.kind == HEARING else "SmolLM2, or a .gguf file"
        raise MochifaceError(f"{model.name} cannot be converted. Name {advice}.")


def _draft(model: Model) -> Path:
    return Path(f"{model.folder}.draft")
