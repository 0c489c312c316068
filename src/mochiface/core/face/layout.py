"""Turns one pose into blobs: a form for each eye, the brows and the mouth, all kept on screen.

This runs on every moving frame, also on a microcontroller, so it works on local integers.
`a * b >> 8` multiplies two fixed-point numbers.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from ..model.frames import HEIGHT, ROUND, WIDTH, mirrored
from ..model.numbers import ONE, TURN, clamp, sine
from ..model.poses import PUPIL

if TYPE_CHECKING:
    from ..model.frames import Blob, Corners, Form
    from ..model.poses import Pose, Style

    Point = tuple[int, int]

CENTRE_X = 64 * ONE
EYES_Y = 26 * ONE
MOUTH_Y = 51 * ONE
EYE_OFFSET = 24 * ONE
LINE = 3 * ONE  # The thickness of a shut eye, a brow and a closed mouth.

_RESTING_GAP = 9  # Pixels from a neutral eye's inner edge to the centre line.
_RIGHT = WIDTH * ONE
_BOTTOM = HEIGHT * ONE


class Offsets:
    """What the layers add to a pose.

    `aim` is where the gaze is going. `talk` is how far the voice has taken over the mouth, and
    `sound` is its level and its shape: -1 for round, 0 or 1 for wide. `room` is the mode's
    `gaze_room`.
    """

    __slots__ = (
        "aim",
        "blink",
        "gaze_x",
        "gaze_y",
        "room",
        "shift_x",
        "shift_y",
        "sound",
        "squash",
        "talk",
    )

    def __init__(self) -> None:
        self.gaze_x = self.gaze_y = self.shift_x = self.shift_y = 0
        self.squash = self.blink = self.talk = 0
        self.aim = self.sound = (0, 0)
        self.room: tuple[int, int] | None = None


class Layout:
    """The blobs, the points for marks, the brows' boxes, and how far the eyes were pushed in."""

    def __init__(self, pose: Pose, style: Style, offsets: Offsets) -> None:
        self.place(pose, style, offsets)

    def place(self, pose: Pose, style: Style, offsets: Offsets) -> None:
        """Starts afresh. `blobs` is always a new list, so a frame may keep the last."""
        self.pose, self.style = pose, style
        self._place_eyes(pose, style, offsets)
        self._talk, self._sound = -1, offsets.sound
        self.move_mouth(offsets)

    def move_mouth(self, offsets: Offsets) -> None:
        """Follows `talk` and `sound`, and leaves all else where it is."""
        if offsets.talk != self._talk or (offsets.talk and offsets.sound != self._sound):
            self._talk, self._sound = offsets.talk, offsets.sound
            mouth = self._place_mouth(self.pose, self.style, offsets)
            self.blobs = self._upper + [mouth] if mouth else self._upper

    def _place_eyes(self, pose: Pose, style: Style, offsets: Offsets) -> None:
        # A slice, or more than three values at once, would cost a board memory.
        x, y, turn = pose[0], pose[1], pose[6]
        width, height, spread = pose[2], pose[3], pose[4]
        pinch, squash, tilt = pose[5], pose[7], pose[8]
        size_left, size_right = pose[9], pose[10]
        scale_x, scale_y = style[0], style[1]
        spacing, angle = style[2], style[3]
        if offsets.room:
            x += clamp(offsets.gaze_x, -offsets.room[0], offsets.room[0])
            y += max(offsets.gaze_y, -offsets.room[1])
        else:
            x += offsets.gaze_x
            y += offsets.gaze_y

        # The style's spacing and angle fade as the eyes approach, so that they always merge.
        apart = (EYE_OFFSET + spread - (width >> 1)) // _RESTING_GAP
        if apart != ONE:
            apart = clamp(apart, 0, ONE)
        offset = (EYE_OFFSET + spread) * scale_x >> 8
        offset += (EYE_OFFSET + spacing - (EYE_OFFSET * scale_x >> 8)) * apart >> 8
        angle = (angle * apart >> 8) * TURN // (360 * ONE)

        width, height = width * scale_x >> 8, height * scale_y >> 8
        if squash := squash + offsets.squash + (offsets.blink * 110 >> 8):
            squash = clamp(squash, -ONE, ONE)
            width = width * (ONE + (squash * 90 >> 8)) >> 8
            height = height * (ONE - (squash * 102 >> 8)) >> 8
        pinch = pinch * scale_y >> 8
        left_width, right_width = width * size_left >> 8, width * size_right >> 8
        left_height, right_height = height * size_left >> 8, height * size_right >> 8
        if turn:
            away = min(abs(turn), ONE)
            offset -= offset * away * 38 >> 16
            if turn > 0:
                right_width -= right_width * away * 115 >> 16
                right_height -= right_height * away * 26 >> 16
            else:
                left_width -= left_width * away * 115 >> 16
                left_height -= left_height * away * 26 >> 16

        blink = offsets.blink
        left = right = _eye(pose, style, 1, left_width, left_height, pinch, blink, angle)
        left_x, left_y = right_x, right_y = _reach(left)
        if turn or size_left != size_right or not _move_alike(pose):
            right = _eye(pose, style, -1, right_width, right_height, pinch, blink, angle)
            right_x, right_y = _reach(right)
        elif angle or pose[17] or style[4] != style[5] or style[6] != style[7]:
            right = mirrored(left)

        wanted_x = CENTRE_X + x + 12 * turn + offsets.shift_x
        wanted_y = EYES_Y + y + offsets.shift_y
        # Eyes too wide for the screen come closer together; otherwise the pair moves as one.
        excess = offset - (_RIGHT - left_x - right_x >> 1)
        if excess > 0:
            offset -= excess
        else:
            excess = 0
        before, after = offset + left_x, offset + right_x
        if left_x != right_x:  # A wide eye can reach past the far side of a narrow one.
            before, after = max(before, right_x - offset), max(after, left_x - offset)
        centre_x, centre_y = wanted_x, wanted_y
        if not before <= wanted_x <= _RIGHT - after:
            centre_x = clamp(wanted_x, before, _RIGHT - after)
        if left_y == right_y:
            top = bottom = left_y + abs(tilt)
        else:
            top, bottom = max(left_y + tilt, right_y - tilt), max(left_y - tilt, right_y + tilt)
        if top + bottom > _BOTTOM:
            excess += top + bottom - _BOTTOM
            tilt, top, bottom = 0, max(left_y, right_y), max(left_y, right_y)
        if not top <= wanted_y <= _BOTTOM - bottom:
            centre_y = clamp(wanted_y, top, _BOTTOM - bottom)
        self.pushed = excess + abs(centre_x - wanted_x) + abs(centre_y - wanted_y)
        self.face: Point = (centre_x, centre_y)
        self.left: Point = (centre_x - offset, centre_y - tilt)
        self.right: Point = (centre_x + offset, centre_y + tilt)

        self._upper: list[Blob] = []
        if left[0] >= ONE:
            self._upper.append((centre_x - offset, centre_y - tilt, left))
        if right[0] >= ONE:
            self._upper.append((centre_x + offset, centre_y + tilt, right))
        self.eyes = (
            len(self._upper),
            offsets.gaze_x,
            offsets.gaze_y,
            offsets.aim[0] + pose[0] + 20 * turn,
            offsets.aim[1] + pose[1],
            pose[PUPIL],
            30 * (scale_x if scale_x < scale_y else scale_y),
        )
        self.brows: tuple[tuple[int, int, int, int], ...] = ()
        if pose[20] > ONE // 8:
            self._add_brow(pose, 1, self.left, left_width, left_height, y)
            self._add_brow(pose, -1, self.right, right_width, right_height, y)
        # The mouth trails the eyes a little, which rounds the face, and clears eyes that lean in.
        drop = 10 * (scale_y - ONE) + (style[3] // 3 if style[3] > 0 else 0)
        self._chin = (
            centre_x - (x >> 2) + 4 * turn - tilt,
            centre_y - (y >> 2) + MOUTH_Y - EYES_Y + drop,
        )

    def _add_brow(
        self, pose: Pose, side: int, eye: Point, width: int, height: int, gaze_y: int
    ) -> None:
        presence, rise, slant = pose[20], pose[21 if side > 0 else 22], pose[23]
        width = (width * min(presence, ONE) >> 8) * 160 >> 8
        if width < ONE:
            return
        slope = side * 4 * slant
        bend = 2 * ONE - abs(slant) * 3 // 2
        # The eye has moved by the whole gaze, and the brow follows it by half.
        y = eye[1] - (gaze_y >> 1) - (height >> 1) - 5 * ONE - rise
        y = clamp(y, 2 * ONE + max(abs(slope), bend >> 1), _BOTTOM - 6 * ONE)
        form = (width, min(LINE, width), 0, bend, slope, 0, 0, 0, 0, 0, ROUND, 0)
        self._upper.append((eye[0], y, form))
        half, reach = width + ONE >> 1, (LINE + ONE + abs(bend) >> 1) + abs(slope)
        self.brows += ((eye[0] - half, y - reach, eye[0] + half, y + reach),)

    def _place_mouth(self, pose: Pose, style: Style, offsets: Offsets) -> Blob | None:
        x, y = self._chin
        width, gape, smile = pose[24], pose[25], pose[26]
        mouth_x, mouth_y, slope = pose[27], pose[28], pose[29]
        scale = style[12]
        width = width * scale >> 8
        gape = 0 if gape <= 0 else gape if scale >= ONE else gape * scale >> 8
        talk = offsets.talk
        # The style's smile sets a closed or talking mouth. An open one belongs to the expression.
        if style[13]:
            smile += style[13] * max(ONE - gape // 5, talk) >> 8
        if not -ONE <= smile <= ONE:
            smile = clamp(smile, -ONE, ONE)
        if talk:
            level, shape = offsets.sound
            wide, high = (width if width > 16 * ONE else 16 * ONE) + 2 * level, 11 * level
            if shape > 0:
                wide, high = wide + 6 * ONE, 7 * level
            elif shape:
                wide, high = 7 * ONE + 5 * level, 2 * ONE + 8 * level
                smile -= smile * talk * 7 >> 11
            width += (wide - width) * talk >> 8
            gape += (high - gape) * talk >> 8
        # An open smile is an oval with its top cut off, and an open frown has lost its bottom.
        cut = gape * (smile if smile > 0 else -smile) * 230 >> 16
        bend = -(smile * width * 77 >> 16)
        bend -= bend * (gape // 6 if gape < 6 * ONE else ONE) * 190 >> 16
        height = (LINE if width > LINE else width) + gape
        reach = (height + (bend if bend > 0 else -bend) >> 1) + (slope and abs(slope))
        x, y, half = x + mouth_x, y + mouth_y, width >> 1
        if not (half <= x <= _RIGHT - half and reach <= y <= _BOTTOM - reach):
            x, y = clamp(x, half, _RIGHT - half), clamp(y, reach, _BOTTOM - reach)
        self.mouth: Point = (x, y)
        if width < 2 * ONE:
            return None
        lid, cheek = (cut, 0) if smile > 0 else (0, cut)
        form = (width, height + cut, 0, bend, slope, lid, 0, 0, cheek, 0, ROUND, 0)
        return x, y + (cheek - lid >> 1), form


def _eye(
    pose: Pose,
    style: Style,
    side: int,
    width: int,
    height: int,
    pinch: int,
    blink: int,
    angle: int,
) -> Form:
    """One eye's form. `side` is 1 for the left eye, whose inner edge is its right, else -1."""
    which = side < 0
    shut, bend, lid = pose[11 + which], pose[13 + which], pose[15 + which]
    if bend or not (0 <= width <= _RIGHT and ONE <= height <= _BOTTOM):
        width, height = clamp(width, 0, _RIGHT), clamp(height, ONE, _BOTTOM - abs(bend))
    if (shut > 0 or blink) and height > LINE:
        height = LINE + ((height - LINE) * (ONE - clamp(shut, 0, ONE)) * (ONE - blink) >> 16)
        if not bend:
            bend = -2 * blink
    pinch = pinch and clamp(pinch, 0, max((height >> 1) - ONE, 0))

    _, _, _, _, outer_top, inner_top, inner_bottom, outer_bottom, upper, _, lower, _, _, _ = style
    corners: Corners = (
        (outer_top, inner_top, inner_bottom, outer_bottom)
        if side > 0
        else (inner_top, outer_top, outer_bottom, inner_bottom)
    )
    slant, cheek = pose[17], pose[19]
    if not (lid or slant or cheek or upper or lower):
        return (width, height, pinch, bend, 0, 0, 0, 0, 0, 0, corners, side * angle)

    curve, upper_curve, lower_curve = pose[18], style[9], style[11]
    # Lids let go of an eye that is closing, or they would wipe out its last thin line.
    span = height * clamp((height - 9 * ONE) // 8, 0, ONE) >> 8
    lid = clamp(lid + upper - (lid * upper * 3 >> 9), 0, ONE)
    cheek = clamp(max(cheek, lower), 0, ONE)
    cover = lid + cheek
    if cover > 200:
        lid, cheek = lid * 200 // cover, cheek * 200 // cover
    return (
        width,
        height,
        pinch,
        bend,
        0,
        span * lid >> 8,
        side * (span * slant * 90 >> 16),
        span * (curve + upper_curve) * min(4 * lid, ONE) >> 18,
        span * cheek >> 8,
        span * (lower_curve if lower > pose[19] else ONE) * min(4 * cheek, ONE) >> 18,
        corners,
        side * angle,
    )


def _move_alike(pose: Pose) -> bool:
    """Whether both eyes shut, bend and droop by the same amounts."""
    return pose[11] == pose[12] and pose[13] == pose[14] and pose[15] == pose[16]


def _reach(form: Form) -> Point:
    """How far an eye extends from its centre."""
    x, y = form[0] >> 1, form[1] + abs(form[3]) >> 1
    if form[11]:
        lean = sine(abs(form[11]))
        return min(x + (y * lean >> 8), CENTRE_X), min(y + (x * lean >> 8), _BOTTOM >> 1)
    return x, y
