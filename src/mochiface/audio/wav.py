"""The robot's own format, 16 kHz mono 16-bit, and the WAV files that hold it."""

import io
import wave
from pathlib import Path

from mochiface.core.model.errors import MochifaceError

SAMPLE_RATE = 16_000
SAMPLES_PER_MS = SAMPLE_RATE // 1000
MAX_CLIP_MS = 5 * 60_000
_FORMAT = (1, 2, SAMPLE_RATE)


def too_long(path: Path) -> MochifaceError:
    return MochifaceError(
        f"{path} is over {MAX_CLIP_MS // 60_000} minutes long, the limit for one clip. "
        "Shorten it, or cut it into takes with `mochiface sound split`."
    )


def wav_bytes(pcm: bytes) -> bytes:
    """A whole WAV file around samples in the robot's format."""
    file = io.BytesIO()
    with wave.open(file, "wb") as wav:
        wav.setparams((*_FORMAT, len(pcm) // 2, "NONE", ""))
        wav.writeframes(pcm)
    return file.getvalue()


def native_pcm(path: Path) -> bytes | None:
    """The samples of a clip that needs no conversion. None for anything that a decoder must judge.

    The samples are counted, since the header of a file that was cut short still promises them all.
    """
    limit = MAX_CLIP_MS * SAMPLES_PER_MS
    try:
        if not path.is_file():
            return None
        with wave.open(str(path), "rb") as wav:
            if wav.getparams()[:3] != _FORMAT:
                return None
            pcm = wav.readframes(min(wav.getnframes(), limit + 1))
    except (OSError, EOFError, RuntimeError, wave.Error):  # RuntimeError: a chunk's size is wrong
        return None
    count = len(pcm) // 2
    if count > limit:
        raise too_long(path)
    return pcm[: 2 * count] or None
