"""The models on disk: what is there, whether it fits in memory, and getting one ready to load."""

import json
import shutil
from collections.abc import Callable
from contextlib import closing, suppress
from pathlib import Path
from threading import Event

from mochiface.core.model.errors import MochifaceError
from mochiface.models import engines
from mochiface.models.catalog import HEARING, KINDS, MB, WEIGHTS, Model, find_model, size_text
from mochiface.problems import Problem

# What is happening, and the bytes done out of how many.
Progress = Callable[[str, int, int], object]

_SYSTEM_BYTES = 250 * MB


class InterruptedDownloadError(MochifaceError):
    """The network failed. Trying again carries on from where it stopped."""


def ready_file(model: Model) -> Path | None:
    """The file to load, or None if the model must first be fetched or converted."""
    kind = KINDS[model.kind]
    if model.path and model.path.is_file():
        return model.path
    if model.path and (own := min(model.path.glob(kind.file), default=None)):
        return own
    if model.path and not (kind.converter and (model.path / WEIGHTS).is_file()):
        raise MochifaceError(f"{model.path} holds no model: there is no {kind.file}.")
    return min(model.folder.glob(kind.file), default=None)


def needs_consent(model: Model) -> bool:
    """A download that was begun had its yes, so it carries on."""
    has_begun = _draft(model).exists() and not _stop_mark(model).exists()
    return not (model.path or ready_file(model) or has_begun)


def take_back_consent(model: Model) -> None:
    with suppress(OSError):
        _stop_mark(model).touch()


def total_memory_bytes() -> int:
    import psutil

    total: int = psutil.virtual_memory().total
    # A container sees all of the machine's memory, and may use less.
    with suppress(OSError, ValueError):
        total = min(total, int(Path("/sys/fs/cgroup/memory.max").read_text()))
    return total


def spare_memory_bytes(taken_bytes: int) -> int:
    return max(0, total_memory_bytes() - _SYSTEM_BYTES - taken_bytes)


def memory_needed_bytes(model: Model, download_bytes: int | None = None) -> int:
    if file := ready_file(model):
        weights = float(file.stat().st_size)
    elif model.path:
        weights = (model.path / WEIGHTS).stat().st_size * KINDS[model.kind].shrink
    else:
        shrink = KINDS[model.kind].shrink if model.layouts[0][0] == WEIGHTS else 1
        weights = (download_bytes or model.download_bytes or 0) * shrink
    return int(weights) + KINDS[model.kind].working_mb * MB


def check_memory(model: Model, taken_bytes: int, download_bytes: int | None = None) -> int:
    """The memory that it needs. Raises if that is not there beside what other models take."""
    needed = memory_needed_bytes(model, download_bytes)
    if needed > (spare := spare_memory_bytes(taken_bytes)):
        server = KINDS[model.kind].server
        way_out = f"name a smaller one, or set url to {server}" if server else 'set model = "none"'
        reason = (
            f"This machine is too small for that model. {model.name} needs {size_text(needed)} "
            f"of memory, and {size_text(spare)} can be spared."
        )
        text = f"{reason} Under [{model.kind}] in settings.toml, {way_out}."
        raise MochifaceError(Problem(text, "too_little_memory", f"{model.kind}.model", reason))
    return needed


def download_size(model: Model) -> int | None:
    """The bytes to download, from the files' headers alone. None if the hub does not say."""
    from mochiface.models.download import SHORT_PATIENCE, hub_client, list_files

    with suppress(InterruptedDownloadError), hub_client(SHORT_PATIENCE) as client:
        files = list_files(client, model)
        return sum(file.size for file in files) if files[0].size else None
    return None


def default_file(kind: str) -> Path:
    """Fetches the default model of a kind without asking, for a benchmark or a test."""
    return prepare(find_model(kind, KINDS[kind].default, Path()), 0, lambda *_: None, Event())


def prepare(model: Model, taken_bytes: int, progress: Progress, stop: Event) -> Path:
    """Fetches and converts whatever is missing, and returns the file to load."""
    if file := ready_file(model):
        return file
    import filelock

    check_memory(model, taken_bytes)
    draft = _draft(model)
    try:
        draft.parent.mkdir(parents=True, exist_ok=True)
        _stop_mark(model).unlink(missing_ok=True)
        # Two robots on one machine share the folder.
        with filelock.FileLock(f"{model.folder}.lock"):
            if not ready_file(model):
                _build(model, draft, taken_bytes, progress, stop)
    except OSError as error:
        raise MochifaceError(f"{draft.parent} cannot be written: {error.strerror}.") from None
    file = ready_file(model)
    assert file
    return file


def _build(model: Model, draft: Path, taken_bytes: int, progress: Progress, stop: Event) -> None:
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
        with closing(engines.start_worker(nice=10)) as worker:
            try:
                worker.run(engines.load, KINDS[model.kind].converter, source, result)
            except MochifaceError as error:
                raise MochifaceError(f"{model.name} could not be converted. {error}") from None
    shutil.rmtree(model.folder, ignore_errors=True)
    result.replace(model.folder)
    shutil.rmtree(draft, ignore_errors=True)


def _download(model: Model, draft: Path, taken_bytes: int, progress: Progress, stop: Event) -> None:
    from mochiface.models.download import fetch, hub_client, list_files

    with hub_client() as client:
        files = list_files(client, model)
        total, done = sum(file.size for file in files), 0
        check_memory(model, taken_bytes, total)
        kind = KINDS[model.kind]
        room = int(total * (1 + kind.shrink)) if kind.converter else total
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


def _stop_mark(model: Model) -> Path:
    return Path(f"{model.folder}.stopped")


def _draft(model: Model) -> Path:
    return Path(f"{model.folder}.draft")
