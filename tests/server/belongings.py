"""Small files of a user's, and ways to look at a home folder."""

import io
import json
import zipfile

import numpy as np
from PIL import Image

from mochiface.audio.wav import wav_bytes
from tests.audio import media


def wav(*pitches_hz):
    """A tone for each pitch, with pauses between."""
    return wav_bytes((media.session(pitches_hz) * 32767).astype(np.int16).tobytes())


def gif(color):
    frames, file = [Image.new("RGB", (32, 32), each) for each in (color, "white")], io.BytesIO()
    frames[0].save(file, "GIF", save_all=True, append_images=frames[1:], duration=5000, loop=0)
    return file.getvalue()


def zipped(files):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, json.dumps(data) if isinstance(data, dict) else data)
    return file.getvalue()


def contents(folder):
    """Every file's bytes by its path."""
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def saved(home, name):
    return json.loads((home / name).read_bytes())
