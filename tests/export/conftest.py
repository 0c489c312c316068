import os
import pickle
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import pytest
from PIL import Image

from mochiface.export.portraits import Studio
from mochiface.packs.library import load_packs
from mochiface.packs.theme_import import import_theme

HERE = Path(__file__).parent


@pytest.fixture(scope="session")
def studio(packs):
    return Studio(packs, "mochi")


@pytest.fixture
def film_studio(home, tmp_path):
    """Makes a studio whose theme is one film: a bar that moves after each of the given holds."""

    def make(holds_ms):
        pictures = [Image.new("RGB", (128, 64)) for _ in holds_ms]
        for place, picture in enumerate(pictures):
            picture.paste("white", (place % 120, 4 + place // 120 * 20, place % 120 + 8, 60))
        (tmp_path / "pack").mkdir()
        pictures[0].save(
            tmp_path / "pack/neutral.png",
            save_all=True,
            append_images=pictures[1:],
            duration=holds_ms,
        )
        import_theme(tmp_path / "pack", "bar")
        return Studio(load_packs(home), "mochi", {"theme": "bar"})

    return make


@pytest.fixture
def build(program, tmp_path):
    """Writes files and compiles them, with every warning an error. Gives the product's path."""

    def run(files, compiler, *arguments):
        for name, data in files.items():
            (tmp_path / name).parent.mkdir(exist_ok=True)
            (tmp_path / name).write_bytes(data if isinstance(data, bytes) else data.encode())
        strict = ["-Wall", "-Wextra", "-Werror", "-I.", f"-I{HERE / 'stand_ins'}"]
        done = subprocess.run(
            [program(compiler), *strict, *arguments, "-o", "built"],
            cwd=tmp_path,
            capture_output=True,
            text=True,
        )
        assert done.returncode == 0, done.stderr
        return tmp_path / "built"

    return run


@pytest.fixture
def lvgl_shows(tmp_path):
    """For each (GIF or name, times) played in real LVGL, the screen at each of those times."""
    if find_spec("lvgl") is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("pydevices-lvgl is not installed")

    def play(size, plays, widget="gif", library=None):
        job = pickle.dumps((size, widget, library and str(library), plays))
        path = tmp_path / "screens"
        subprocess.run([sys.executable, HERE / "lvgl_player.py", path], input=job, check=True)
        return [
            [Image.frombytes("RGB", size, screen, "raw", "BGRX") for screen in screens]
            for screens in pickle.loads(path.read_bytes())
        ]

    return play
