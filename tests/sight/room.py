"""Pictures of a room with people in it, made from public-domain pictures in scikit-image."""

import io
from functools import cache
from importlib.util import find_spec
from pathlib import Path

import numpy as np
from PIL import Image

SIZE = (640, 480)
_DATA = Path(find_spec("skimage").origin).parent / "data"


@cache
def sample(name, size=SIZE):
    return Image.open(_DATA / name).convert("RGB").resize(size)


@cache
def portrait(width, lean):
    """NASA's picture of Eileen Collins, with her face in the middle and `width` pixels wide."""
    head = sample("astronaut.png", (512, 512)).crop((125, 14, 325, 214))
    return head.rotate(lean, Image.Resampling.BILINEAR).resize((2 * width, 2 * width))


def room(*places, width=100, lean=0, noise=0, wall="brick.png"):
    """A camera's view of people at places in the directions of `face_at`."""
    picture = sample(wall).copy()
    for x, y in places:
        left, top = (1 - x) * SIZE[0] / 2 - width, (1 + y) * SIZE[1] / 2 - width
        picture.paste(portrait(width, lean), (round(left), round(top)))
    if noise:
        grain = np.random.default_rng(noise).integers(-8, 9, (SIZE[1], SIZE[0], 1), np.int16)
        picture = Image.fromarray((np.asarray(picture) + grain).clip(0, 255).astype(np.uint8))
    return picture


def jpeg(picture, **options):
    picture.save(data := io.BytesIO(), "JPEG", **options)
    return data.getvalue()


class Lens:
    """A body that sees its `picture`, or what that gives if it is a function."""

    def __init__(self, picture):
        self.picture, self.is_watching = picture, False

    def open(self, post):
        pass

    def close(self):
        pass

    def watch(self, see):
        self.is_watching = True
        while see(self.picture() if callable(self.picture) else self.picture):
            self.wait()
        self.is_watching = False

    def wait(self):
        pass
