"""Turns a model's name into where it comes from and what it costs, with no network request."""

import hashlib
import os
import re
from dataclasses import dataclass
from pathlib import Path

from platformdirs import user_cache_path

from mochiface.core.model.errors import MochifaceError
from mochiface.packs.languages import ENGLISH, language_for
from mochiface.packs.wordings import phrase
from mochiface.problems import Problem

LLM, VOICE, HEARING, UNDERSTANDING = "llm", "voice", "hearing", "understanding"
WEIGHTS = "model.safetensors"
MB = 1_000_000


@dataclass(kw_only=True, frozen=True)
class Kind:
    """What differs between the kinds of model.

    `engine` and `converter` are names in `engines`, and `file` matches what the engine loads.
    Converting multiplies the size by `shrink`, and running takes `working_mb` beside the weights.
    `server` is what can take its place.
    """

    default: str
    names: str
    libraries: tuple[str, ...]
    engine: str
    file: str
    working_mb: int
    layouts: tuple[tuple[str, ...], ...] = ()
    converter: str = ""
    shrink: float = 1
    nice: int = 0
    spare_cores: int = 0
    server: str = ""


# When memory is short, the first have it.
KINDS = {
    VOICE: Kind(
        default=language_for(ENGLISH).voice,
        names="a Piper voice such as en_US-ljspeech-medium, or an .onnx file",
        libraries=("piper",),
        engine="piper.Piper",
        file="*.onnx",
        working_mb=170,
        server="a Wyoming or OpenAI-compatible server",
    ),
    UNDERSTANDING: Kind(
        default="Xenova/all-MiniLM-L6-v2",
        names="Xenova/all-MiniLM-L6-v2, or a folder with its files",
        libraries=("onnxruntime", "tokenizers"),
        engine="minilm.MiniLM",
        file="*.onnx",
        working_mb=70,
        layouts=(("onnx/model_quantized.onnx", "tokenizer.json"),),
    ),
    HEARING: Kind(
        default="openai/whisper-base",
        names="a Whisper repository such as openai/whisper-base, or a folder",
        libraries=("faster_whisper",),
        engine="whisper.Whisper",
        file="model.bin",
        working_mb=200,
        layouts=(
            (WEIGHTS, "config.json", "tokenizer.json", "generation_config.json"),
            ("model.bin", "config.json", "tokenizer.json", "vocabulary.txt"),
            ("model.bin", "config.json", "tokenizer.json", "vocabulary.json"),
        ),
        converter="whisper_convert.convert",
        shrink=0.28,
        server="a Wyoming or OpenAI-compatible server",
    ),
    LLM: Kind(
        default="HuggingFaceTB/SmolLM2-360M-Instruct",
        names=(
            "a repository on huggingface.co, OWNER/REPOSITORY/FILE.gguf, or a .gguf file or folder"
        ),
        libraries=("xllamacpp",),
        engine="llama.Llama",
        file="*.gguf",
        working_mb=200,
        layouts=((WEIGHTS, "config.json", "tokenizer.json", "tokenizer_config.json"),),
        converter="llama_convert.convert",
        shrink=0.54,
        # The sound that someone is waiting for comes before the words that follow it.
        nice=4,
        # llama.cpp's threads wait for each other at every step. On two cores one thread is as
        # quick as two, and several times quicker as soon as anything else wants a core.
        spare_cores=1,
        server="an OpenAI-compatible server",
    ),
}

# The commit that was tested, and the megabytes to download.
_KNOWN = {
    "HuggingFaceTB/SmolLM2-135M-Instruct": ("12fd25f77366fa6b3b4b768ec3050bf629380bac", 271),
    "HuggingFaceTB/SmolLM2-360M-Instruct": ("a10cc1512eabd3dde888204e902eca88bddb4951", 726),
    "HuggingFaceTB/SmolLM2-1.7B-Instruct": ("31b70e2e869a7173562077fd711b654946d38674", 3425),
    "Xenova/all-MiniLM-L6-v2": ("751bff37182d3f1213fa05d7196b954e230abad9", 24),
    "openai/whisper-tiny": ("169d4a4341b33bc18d8881c4b69c2e104e1cc0af", 154),
    "openai/whisper-base": ("e37978b90ca9030d5170a5c07aadb050351a65bb", 293),
}
_VOICE_MB = {"x_low": 28, "low": 64, "medium": 64, "high": 114}
_VOICE = re.compile(r"(([a-z]{2,3})_[A-Z]{2})-(\w+)-(x_low|low|medium|high)")
_PART = r"\w[\w.-]*"
_HUB = re.compile(rf"({_PART}/{_PART})(?:/((?:{_PART}/)*{_PART}\.gguf))?", re.ASCII)


@dataclass(kw_only=True, frozen=True)
class Model:
    """One is either a `path` of the user's, or one of the `layouts` of files in a `repository`.

    The first file of a layout holds the weights. `download_bytes` is None where it is not known.
    """

    kind: str
    name: str
    path: Path | None = None
    repository: str = ""
    revision: str = "main"
    layouts: tuple[tuple[str, ...], ...] = ()
    download_bytes: int | None = None

    @property
    def folder(self) -> Path:
        """Where it is kept once fetched or converted. It exists only when it is complete."""
        name = self.name.replace("/", "--")
        if self.path:
            version = f"{self.path}{(self.path / WEIGHTS).stat().st_mtime_ns}"
            name = "own--" + hashlib.sha256(os.fsencode(version)).hexdigest()[:16]
        return models_folder() / self.kind / name


def models_folder() -> Path:
    """`$MOCHIFACE_MODELS`, else inside `$MOCHIFACE_HOME`, else the platform's cache."""
    if chosen := os.environ.get("MOCHIFACE_MODELS"):
        return Path(chosen).expanduser()
    if home := os.environ.get("MOCHIFACE_HOME"):
        return Path(home).expanduser() / "models"
    return user_cache_path("mochiface", appauthor=False) / "models"


def find_model(kind: str, name: str, home: Path) -> Model:
    """A path may be relative to the home folder. Raises if the name can mean nothing."""
    try:
        path = home / Path(name).expanduser()
        # A mode names its voice, and must not be able to have just any file opened.
        if path.is_dir() or (path.exists() and (kind != VOICE or path.suffix == ".onnx")):
            return Model(kind=kind, name=name, path=path)
    except (OSError, RuntimeError):
        pass
    if kind == VOICE and (voice := _VOICE.fullmatch(name)):
        file = f"{voice[2]}/{voice[1]}/{voice[3]}/{voice[4]}/{name}.onnx"
        return Model(
            kind=kind,
            name=name,
            repository="rhasspy/piper-voices",
            layouts=((file, file + ".json"),),
            download_bytes=_VOICE_MB[voice[4]] * MB,
        )
    hub = _HUB.fullmatch(name)
    if kind == VOICE or not hub or hub[1].endswith(".gguf") or (hub[2] and kind != LLM):
        opening, names = f"There is no model {name[:200]!r}.", KINDS[kind].names
        text, reason = f"{opening} Under [{kind}], name {names}.", f"{opening} Name {names}."
        raise MochifaceError(Problem(text, "unknown", f"{kind}.model", reason))
    revision, size_mb = _KNOWN.get(name, ("main", None))
    return Model(
        kind=kind,
        name=name,
        repository=hub[1],
        revision=revision,
        layouts=((hub[2],),) if hub[2] else KINDS[kind].layouts,
        download_bytes=size_mb and size_mb * MB,
    )


def size_text(size_bytes: int) -> str:
    return f"{size_bytes / 1e9:.1f} GB" if size_bytes >= 1e9 else f"{size_bytes / MB:.0f} MB"


def title_of(kind: str) -> str:
    return phrase(f"model_name.{kind}")


def trouble_with(kind: str, key: str) -> str:
    """The sentence that opens a problem with a kind of model. It is the part that is spoken."""
    return phrase(key, model=title_of(kind))
