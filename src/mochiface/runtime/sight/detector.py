"""Finds faces in a grey picture, with the Haar cascade that comes in OpenCV's own package."""

import math
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from PIL import Image

from mochiface.core.model.errors import MochifaceError
from mochiface.packs.extras import install_command

Box = tuple[int, int, int, int]  # Left, top, right and bottom.

MOST_FACES = 6
_CASCADE = "haarcascade_frontalface_alt2.xml"
# Widths in pixels, where 0 is no limit. Near faces cost a third as much to search for as far ones.
NEAR, FAR = (36, 0), (22, 43)
# A close look is at a square of the first size, scaled so that the face is of the second.
_PATCH, _FACE_IN_PATCH = 64, 30


@dataclass(frozen=True)
class Face:
    """A centre and width in pixels, and a lean in degrees. More `votes` mean more certainty."""

    x: float
    y: float
    size: float
    lean: int = 0
    votes: int = 0

    @property
    def box(self) -> Box:
        return self.square(self.size)

    def square(self, side: float) -> Box:
        left, top = round(self.x - side / 2), round(self.y - side / 2)
        return left, top, left + round(side), top + round(side)

    def distance(self, other: "Face") -> float:
        return math.hypot(self.x - other.x, self.y - other.y)

    def overlaps(self, other: "Face") -> bool:
        return self.distance(other) < 0.6 * max(self.size, other.size)


class Detector:
    """One thread at a time may use it. Raises MochifaceError without the `camera` extra."""

    def __init__(self) -> None:
        try:
            import cv2.data

            self._cascade = cv2.CascadeClassifier(str(Path(cv2.data.haarcascades) / _CASCADE))
        except (ImportError, AttributeError):
            fix = f"Run: {install_command('camera')}"
            raise MochifaceError(f"Seeing needs OpenCV 4. {fix}") from None
        # On pictures this small, more threads only take the cores that the face and voice need.
        cv2.setNumThreads(1)

    def search(self, picture: Image.Image, box: Box, widths: tuple[int, int]) -> list[Face]:
        """The upright faces of those widths in a part of the picture, largest first.

        A coarse and credulous pass finds candidates, and a close look at each decides.
        """
        found = self._detect(picture.crop(box), 1.2, 1, *widths)[:MOST_FACES]
        candidates = [Face(box[0] + each.x, box[1] + each.y, each.size) for each in found]
        faces = [face for each in candidates if (face := self.look_near(picture, each, 0))]
        return sorted(faces, key=lambda face: -face.size)

    def look_near(self, picture: Image.Image, last: Face, lean: int) -> Face | None:
        """The face at about that place and size, if it leans by about `lean`."""
        box = last.square(last.size * _PATCH / _FACE_IN_PATCH)
        patch = picture.crop(box).resize((_PATCH, _PATCH), Image.Resampling.BILINEAR)
        found = self._detect(patch.rotate(lean, Image.Resampling.BILINEAR), 1.08, 3, 23, 40)
        if not found:
            return None
        face, scale = found[0], (box[2] - box[0]) / _PATCH
        offset = complex(face.x - _PATCH / 2, face.y - _PATCH / 2) * scale * 1j ** (lean / 90)
        x, y = (box[0] + box[2]) / 2 + offset.real, (box[1] + box[3]) / 2 + offset.imag
        return Face(x, y, face.size * scale, lean, face.votes)

    def _detect(
        self, picture: Image.Image, step: float, least_votes: int, least: int, most: int
    ) -> list[Face]:
        boxes, votes = self._cascade.detectMultiScale2(
            np.asarray(picture), step, least_votes, minSize=(least, least), maxSize=(most, most)
        )
        faces = [
            Face(float(left + side / 2), float(top + side / 2), float(side), 0, int(count))
            for (left, top, side, _), count in zip(boxes, votes, strict=True)
        ]
        return sorted(faces, key=lambda face: -face.votes)
