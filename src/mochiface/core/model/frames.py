"""A frame: the short list of shapes that every painter draws.

Positions and lengths are fixed point (see `numbers`) in the 128×64 design space, with y down.
Shapes are plain tuples, because they are built on every moving frame and serve as cache keys.

A **blob** is `(x, y, form)`: an eye, a brow or the mouth, centred on x, y, in the eye colour.
Its form is `(width, height, pinch, bend, slope, lid, lid_slope, lid_curve, cheek, cheek_curve,
corners, angle)`. With `u` running from -1 at the left edge to 1 at the right, it is made so:

1. A `width` by `height` box with round `corners`: top left, top right, bottom right and bottom
   left, each a fraction of min(width, height) / 2.
2. `pinch` waists it. The top and bottom edges each move in by `pinch * ease(1 - |x| / reach)`,
   where `reach` is `waist_reach()`. Corners narrow into ellipses if the waist needs their room.
3. The lid removes all above `-height / 2 + lid + lid_slope * u - lid_curve * u²`, and the cheek
   all below `height / 2 - cheek + cheek_curve * u²`.
4. Each column moves down by `bend * (u² - 1 / 2) + slope * u`, so a positive bend is an arch.
5. The whole turns clockwise by `angle`.

A **stamp** is `(x, y, glyph, scale_x, scale_y, angle)`: a glyph scaled (a negative `scale_x`
mirrors it), turned, and put with its origin on x, y. Strokes scale by the mean of both scales.

Painters draw the picture, then the blobs, then the stamps. A colour painter fills the eyes with
the palette's spots (see `face.pupils`), for which a 1-bit painter gets stamps. If the frame has a
note, they first move all that aside, in a way that suits their screen (see `face.note_layout`).
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from .numbers import ONE

if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence

    from .animations import Animation, Mark
    from .notes import NoteView
    from .poses import Style

    Corners = tuple[int, int, int, int]
    Form = tuple[int, int, int, int, int, int, int, int, int, int, Corners, int]
    Blob = tuple[int, int, Form]
    Stamp = tuple[int, int, "Glyph", int, int, int]
    # How many of the first blobs are eyes, the gaze's x and y, the x and y that the pupils look to,
    # how wide the pupils are (ONE as usual), and the size of one of the mode's eyes at rest.
    Eyes = tuple[int, int, int, int, int, int, int]
    # An animation, with a mode's eye style and marks.
    Outfit = tuple[Animation, Style, Sequence[Mark]]
    # The outfit that is leaving, the one that is arriving, and how far it has come.
    Outfits = tuple[Outfit, Outfit, int]

WIDTH = 128
HEIGHT = 64
FULL_GAZE = (16, 7)  # How far the eyes move, across and down, to look as far as they can.
ROUND = (ONE, ONE, ONE, ONE)

# An ink is 0xRRGGBB or one of these. On a 1-bit screen every ink but CUT lights the pixel.
EYE = -1
ACCENT = -2
CUT = -3
STOCK_EYE_COLOR = 0x9BE8FF


def is_light(color: int) -> bool:
    return 3 * (color >> 16) + 6 * (color >> 8 & 255) + (color & 255) > 1280


def mirrored(form: Form) -> Form:
    width, height, pinch, bend, slope, lid, slant, arch, cheek, curve, corners, angle = form
    corners = (corners[1], corners[0], corners[3], corners[2])
    return width, height, pinch, bend, -slope, lid, -slant, arch, cheek, curve, corners, -angle


def waist_reach(width: int, height: int, pinch: int) -> int:
    """How far a waist runs to each side of the centre.

    It fills the gap between the two caps. A narrow eye has no gap, and there the caps give way,
    since a waist much deeper than it is wide would look like a crack.
    """
    return max((width - min(width, height)) // 2, min(pinch + 2 * ONE, width // 4))


@dataclass(kw_only=True, frozen=True)
class Part:
    """A line through `points` (x, y, x, y...) with a round pen, or a filled polygon if `pen` is 0.

    A line of one point is a dot.
    """

    points: Sequence[int]
    pen: int = 0
    ink: int = EYE


@dataclass(kw_only=True, frozen=True, eq=False)
class Glyph:
    """A small drawing, such as a heart or a line of text. Later parts cover earlier ones.

    Text is never drawn smaller than one screen pixel to the unit, so that it stays legible.
    `bounds` is the left, top, right and bottom of one that is used as a mark. One that `is_spot`
    is for 1-bit painters only.
    """

    parts: Iterable[Part]
    is_text: bool = False
    is_spot: bool = False
    bounds: Sequence[int] = ()


@dataclass(kw_only=True, frozen=True, eq=False)
class Spot:
    """A pupil or a highlight. `size` is its height, as a share of the eye's.

    A colour of None is a dark shade of the eye's. If it `suits` one eye colour, it has no colours
    of its own in any other. A 1-bit screen shows only its `glyph`, if any.
    """

    size: int
    is_pupil: bool = False
    is_slit: bool = False
    color: int | None = None
    ring_color: int | None = None
    suits: int | None = None
    glyph: Glyph | None = None


@dataclass(kw_only=True, frozen=True, eq=False)
class Shading:
    """How a colour screen fills shapes, and the pattern that it lays over them."""

    depth: float = 0
    gloss: float = 0
    outline: int | None = None
    pattern: str | None = None
    pattern_size: float = 2
    pattern_strength: float = 0


@dataclass(kw_only=True, frozen=True, eq=False)
class Film:
    """An image theme's animation. `source` is its file; `ends_ms` says when each picture ends."""

    source: str
    ends_ms: Sequence[int]


@dataclass(kw_only=True, frozen=True)
class Palette:
    """Colours as 0xRRGGBB, and the strength of the glow around shapes from 0 to ONE."""

    eye: int = STOCK_EYE_COLOR
    accent: int = 0xFFFFFF
    background: int = 0x000000
    glow: int = ONE // 2
    spots: Sequence[Spot] = ()
    shading: Shading | None = None


class Frame:
    """What to show now. A frame never changes, and an unchanged face gives the same object.

    `picture` is a film and an index into it, to be fitted to the whole screen. `brightness` runs
    from 0 to ONE. `lift` is the part of a breath that is less than a design pixel: a screen with
    finer pixels moves every shape down by it, and the 1-bit painter ignores it. `outfits`
    lets a screen of another shape work out how large the face can be.
    """

    __slots__ = (
        "blobs",
        "brightness",
        "caption",
        "eyes",
        "lift",
        "note",
        "outfits",
        "palette",
        "picture",
        "stamps",
        "state",
    )

    def __init__(
        self,
        blobs: Sequence[Blob],
        stamps: Sequence[Stamp],
        palette: Palette,
        picture: tuple[Film, int] | None = None,
        brightness: int = ONE,
        lift: int = 0,
        state: str = "idle",
        caption: str = "",
        note: NoteView | None = None,
        eyes: Eyes = (0, 0, 0, 0, 0, ONE, 0),
        outfits: Outfits | None = None,
    ) -> None:
        self.blobs = blobs
        self.stamps = stamps
        self.palette = palette
        self.picture = picture
        self.brightness = brightness
        self.lift = lift
        self.state = state
        self.caption = caption
        self.note = note
        self.eyes = eyes
        self.outfits = outfits

    @property
    def gaze(self) -> tuple[float, float]:
        """Where the eyes look, from -1 to 1, with x to the viewer's right and y down."""
        return self.eyes[1] / (FULL_GAZE[0] * ONE), self.eyes[2] / (FULL_GAZE[1] * ONE)
