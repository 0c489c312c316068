"""Reads the sound of any audio or video file as 16 kHz mono, a second at a time."""

import io
from collections.abc import Callable, Generator, Iterator
from contextlib import closing
from itertools import chain, groupby
from pathlib import Path
from typing import BinaryIO

import av
import numpy as np
from av.container import InputContainer

from mochiface.audio.levels import Floats
from mochiface.audio.wav import MAX_CLIP_MS, SAMPLE_RATE, SAMPLES_PER_MS, too_long
from mochiface.core.model.errors import MochifaceError

Progress = Callable[[float], None]

# FFmpeg is handed an open file and allowed no protocol, so a playlist or a reference inside the
# file cannot make it open another file or a URL. An empty list would not be applied.
_OPTIONS = {"protocol_whitelist": "none"}
# Float files may pass full scale, but a damaged one must not overflow when it is squared.
_LARGEST = 1e4
# Any other rate comes from a damaged header, and would keep the resampler busy for many seconds.
_RATES = range(1000, 768_001)


def decode_blocks(path: Path, progress: Progress | None = None) -> Generator[Floats, None, None]:
    """The file's sound in blocks of up to a second. `progress` gets the share read, from 0 to 1.

    Damaged stretches are passed over. Raises MochifaceError if there is no sound to be had.
    """
    try:
        size = _size(path)
        with path.open("rb") as file:
            yield from decode_stream(file, size, str(path), progress)
    except OSError as error:
        raise MochifaceError(f"Cannot read {path}: {error.strerror}.") from error


def decode_stream(
    file: BinaryIO, size: int, name: str, progress: Progress | None = None
) -> Generator[Floats, None, None]:
    """As `decode_blocks`, for what is open or in memory. Messages call it `name`."""
    heard = False
    try:
        with av.open(file, "r", container_options=_OPTIONS, metadata_errors="ignore") as container:
            if not container.streams.audio:
                raise MochifaceError(f"{name} has no audio track. Choose a file with sound.")
            for block in _mono(_frames(container)):
                heard = True
                if progress:
                    progress(min(1.0, file.tell() / size))
                yield block
    except av.FFmpegError as error:
        raise _not_audio(name) from error
    except (OSError, ValueError) as error:
        if heard or isinstance(error, MochifaceError):
            raise
        raise _not_audio(name) from error  # a seek to where a false header points
    if not heard:
        raise MochifaceError(f"{name} holds no audio: it is empty or damaged.")
    if progress:
        progress(1.0)


def decode_clip(path: Path) -> Floats:
    """The whole sound of a file. One that is too long is refused without reading the rest."""
    return _joined(decode_blocks(path), MAX_CLIP_MS, too_long(path))


def decode_bytes(file: bytes, name: str, most_seconds: int) -> Floats:
    """As `decode_clip`, for a file in memory. Messages call it `name`."""
    refusal = MochifaceError(f"{name} may last up to {most_seconds} seconds.")
    return _joined(decode_stream(io.BytesIO(file), len(file), name), 1000 * most_seconds, refusal)


def _joined(blocks: Generator[Floats, None, None], most_ms: int, refusal: Exception) -> Floats:
    kept, count = [], 0
    with closing(blocks):
        for block in blocks:
            count += len(block)
            if count > most_ms * SAMPLES_PER_MS:
                raise refusal
            kept.append(block)
    return np.concatenate(kept)


def _size(path: Path) -> int:
    size = path.stat().st_size
    if not path.is_file():
        kind = "a folder" if path.is_dir() else "a pipe or a device"
        raise MochifaceError(f"{path} is {kind}. Choose an audio or video file.")
    if not size:
        raise MochifaceError(f"{path} is empty. Record or copy it again.")
    return size


def _not_audio(name: str) -> MochifaceError:
    return MochifaceError(
        f"{name} is not an audio or video file, or it is damaged. "
        "WAV, MP3, FLAC, Ogg, M4A, MP4 and WebM all work."
    )


def _frames(container: InputContainer) -> Iterator[av.AudioFrame]:
    # A phone's video can carry a spatial track that has no decoder beside the ordinary one.
    tracks = [track for track in container.streams.audio if track.codec_context is not None]
    if not tracks:
        return
    for packet in container.demux(tracks[0]):
        try:
            frames = packet.decode()
        except av.FFmpegError:
            continue
        yield from (frame for frame in frames if frame.sample_rate in _RATES)


def _mono(frames: Iterator[av.AudioFrame]) -> Iterator[Floats]:
    # Joined files change format midway, and a resampler serves only one.
    for _, alike in groupby(frames, lambda f: (f.format.name, f.layout.name, f.sample_rate)):
        # The channels are averaged here because FFmpeg's mix to float mono gains 3 dB.
        resampler = av.AudioResampler("flt", rate=SAMPLE_RATE, frame_size=SAMPLE_RATE)
        for frame in chain(alike, [None]):
            for done in resampler.resample(frame):
                samples = np.nan_to_num(done.to_ndarray(), posinf=0, neginf=0)
                yield samples.clip(-_LARGEST, _LARGEST).reshape(done.samples, -1).mean(axis=1)
