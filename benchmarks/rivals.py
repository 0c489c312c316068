"""What a maker would use instead. Each draws two eyes and hands the picture to luma, every tick.

They are given the eyes' boxes for nothing, so they pay for no events, state or motion.
"""

from PIL import Image, ImageDraw
from pycozmo.procedural_face import DEFAULT_EYE_HEIGHT, DEFAULT_EYE_WIDTH, ProceduralFace
from rigs import each_tick
from workloads import SEED

from mochiface.core.model.numbers import ONE
from mochiface.testing import Simulation

_FINENESS = 4


class _Watcher:
    frame = None

    def open(self, post):
        pass

    def close(self):
        pass

    def show(self, frame):
        self.frame = frame


def eyes_of(events):
    """For each tick, the centre and size of our own two eyes, in pixels of 128×64."""
    watcher = _Watcher()
    return [
        [(x / ONE, y / ONE, form[0] / ONE, form[1] / ONE) for x, y, form in watcher.frame.blobs[:2]]
        for _ in each_tick(Simulation(body=watcher, seed=SEED), events)
    ]


def pillow(device, ticks):
    for eyes in ticks:
        image = Image.new("1", device.size)
        _draw_eyes(image, eyes, 1, 0, 255)
        device.display(image)


def pillow_supersampled(device, ticks):
    side = device.width * _FINENESS
    for eyes in ticks:
        image = Image.new("RGB", (side, side))
        _draw_eyes(image, eyes, side / 128, side / 4, (155, 232, 255))
        device.display(image.reduce(_FINENESS))


def pycozmo(device, ticks):
    face = ProceduralFace()
    for eyes in ticks:
        for eye, (x, y, width, height) in zip(face.eyes, eyes, strict=False):
            eye.center_x, eye.center_y = x - 64 - eye.x_offset, y - 32
            eye.scale_x, eye.scale_y = width / DEFAULT_EYE_WIDTH, height / DEFAULT_EYE_HEIGHT
        device.display(face.render())


def _draw_eyes(image, eyes, scale, top, ink):
    draw = ImageDraw.Draw(image)
    for x, y, width, height in eyes:
        left, upper = round((x - width / 2) * scale), round((y - height / 2) * scale + top)
        box = left, upper, left + round(width * scale), upper + round(height * scale)
        draw.rounded_rectangle(box, int(min(width, height) * scale / 3), fill=ink)
