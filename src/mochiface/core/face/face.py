"""Composes the face: the look's pose, the eye style, a tween, then the layers as offsets."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ..model.chance import Chance
from ..model.frames import Frame
from ..model.numbers import NEVER, ONE, clamp, ease
from ..model.poses import BREATH, DIM, DRIFT, blend
from . import layers
from .layout import Layout, Offsets
from .marks import Marks
from .pupils import spot_stamps
from .sampler import Track

if TYPE_CHECKING:
    from ..model.frames import Outfits, Stamp
    from ..model.library import Library
    from ..model.looks import Look
    from ..model.modes import Mode
    from ..model.notes import NoteView
    from ..model.poses import Pose, Style
    from .note_motion import NoteMotion

_QUICK_MS = 250  # A transition up to this long makes the face wobble.
_WEARY_DIM = 180


class Face:
    """Told what to show and when, it gives the frame for any later time.

    `due_ms` says when the frame will next change, and at 0 all of it is worked out afresh. Set
    `smooth` for a screen with finer pixels than the design's. A face that is not `alive` shows its
    animation and nothing else. `note` is set only while there is a note to move.
    """

    def __init__(
        self,
        look: Look,
        mode: Mode,
        library: Library,
        seed: int,
        now_ms: int = 0,
        alive: bool = True,
    ) -> None:
        self.smooth = False
        self.due_ms = self._eyes_due_ms = 0
        self.gaze = layers.Gaze(Chance(seed, "gaze"), now_ms)
        self._blinks = layers.Blinks(Chance(seed, "blinks"))
        self._voice = layers.Voice()
        self._breath = layers.Breath()
        self.breathes = self._alive = alive
        self._library = library
        self.note: NoteMotion | None = None
        self._offsets = Offsets()
        self.marks = Marks()
        self.look, self._mode = look, mode
        self._started_ms = now_ms
        self._tween_ms = self._tween_end_ms = now_ms
        self._wobble_ms = -NEVER
        self._from: tuple[Pose, Style] = ((), ())
        self._state, self.caption, self._has_news = "idle", "", False
        self.last_frame = Frame((), (), look.palette)
        self._spot_stamps: list[Stamp] = []
        outfit = look.animation, mode.style, mode.marks
        self._outfits: Outfits = (outfit, outfit, ONE)
        self._wear(ONE, now_ms)
        self._layout = Layout(self._track.pose_at(0)[0], mode.style, self._offsets)

    def show(self, look: Look, mode: Mode, now_ms: int) -> None:
        """Tweens to a look from whatever is on screen."""
        old = self.look
        same = look.animation is old.animation and look.cue == old.cue and look.speed == old.speed
        if same and mode is self._mode and look.weary == old.weary:
            self.look = look
            self.marks.fill(look.values or {}, self._library)
        else:
            progress = self._progress(now_ms)
            self._from = self._blended(self._elapsed_ms(now_ms), progress)[:2]
            self.look, self._mode = look, mode
            self._tween_ms, self._tween_end_ms = now_ms, now_ms + look.transition_ms
            if not same:
                self._started_ms = now_ms
            if 0 < look.transition_ms <= _QUICK_MS and now_ms - self._wobble_ms >= layers.WOBBLE_MS:
                self._wobble_ms = now_ms
            self._wear(progress, now_ms)
        self.due_ms = 0

    def look_at(self, x: int, y: int, now_ms: int, until_ms: int) -> None:
        self.gaze.hold(x, y, now_ms, until_ms)
        self.due_ms = 0

    def release_gaze(self, now_ms: int) -> None:
        self.gaze.release(now_ms)
        self.due_ms = 0

    def blink(self, now_ms: int) -> None:
        self._blinks.blink(now_ms)
        self.due_ms = 0

    def set_talking(self, talking: bool, now_ms: int) -> None:
        """Gives the mouth to the voice. It moves by itself until it hears a level."""
        self._voice.set_talking(talking, now_ms)
        self.due_ms = 0

    def hear(self, level: float, shape: float, now_ms: int) -> None:
        """`level` runs from 0 to 1, and `shape` from -1 for round to 1 for wide."""
        if (due_ms := self._voice.hear(level, shape, now_ms, self._started_ms)) < self.due_ms:
            self.due_ms = due_ms

    def say(self, state: str, caption: str) -> None:
        """Sets the words that travel with each frame."""
        if state != self._state or caption != self.caption:
            self._state, self.caption, self._has_news = state, caption, True
            self.due_ms = 0

    def frame(self, now_ms: int) -> Frame:
        if now_ms < self.due_ms:
            return self.last_frame
        look, offsets = self.look, self._offsets
        progress = ONE if now_ms >= self._tween_end_ms else self._progress(now_ms)
        elapsed_ms = now_ms - self._started_ms
        if look.speed != 1000 or not look.loop:
            elapsed_ms = self._elapsed_ms(now_ms)
        due_ms = self._voice.apply(offsets, now_ms)
        if not look.animation.is_face:
            offsets.talk = 0
        # In a conversation, most frames move only the mouth or a mark.
        if now_ms >= self._eyes_due_ms or not self.due_ms:
            self._eyes_due_ms = self._place(now_ms, elapsed_ms, progress)
        else:
            self._layout.move_mouth(offsets)
        layout, lift = self._layout, 0
        pose = layout.pose
        if self.smooth and pose[BREATH] and self.breathes:
            lift, due_ms = layers.breath(pose[BREATH], now_ms) - self._breath.shift, now_ms

        blobs, picture, is_coarse = layout.blobs, None, self._alive and not self.smooth
        stamps, still_ms = self.marks.stamps(layout, elapsed_ms, progress, offsets.talk, is_coarse)
        if self._spot_stamps:
            stamps = self._spot_stamps + stamps
        if look.film:
            from .film_time import picture_at

            index, picture_ms = picture_at(look.film, now_ms - self._started_ms, look.loop)
            blobs, picture, still_ms = [], (look.film, index), min(still_ms, picture_ms)
        elif not look.loop and elapsed_ms == look.animation.length_ms:
            still_ms = NEVER
        # Plain comparisons, as min() is slow.
        if self._eyes_due_ms < due_ms:
            due_ms = self._eyes_due_ms
        self.due_ms = due_ms if due_ms - now_ms < still_ms else now_ms + still_ms

        last = self.last_frame
        note = self._view(self.note, now_ms) if self.note else None
        brightness = ONE - clamp(pose[DIM], 0, ONE) if pose[DIM] else ONE
        if (
            blobs != last.blobs
            or stamps != last.stamps
            or look.palette is not last.palette
            or picture != last.picture
            or brightness != last.brightness
            or lift != last.lift
            or layout.eyes != last.eyes
            or self._has_news
        ):
            self._has_news = False
            self.last_frame = Frame(
                blobs,
                stamps,
                look.palette,
                picture,
                brightness,
                lift,
                self._state,
                self.caption,
                note,
                layout.eyes,
                self._outfits,
            )
        return self.last_frame

    def _view(self, motion: NoteMotion, now_ms: int) -> NoteView | None:
        view, due_ms = motion.view(now_ms)
        self.due_ms = min(self.due_ms, due_ms)
        self._has_news = self._has_news or view is not self.last_frame.note
        if not view:
            self.note = None
        return view

    def _place(self, now_ms: int, elapsed_ms: int, progress: int) -> int:
        """Lays out the whole face, and returns when any of it but the mouth next moves."""
        offsets, layout = self._offsets, self._layout
        old, new, weight = self._outfits
        if weight < ONE:
            self._outfits, self._has_news = (
                (old if progress < ONE else new, new, ease(progress)),
                True,
            )
        pose, style, still_ms = self._blended(elapsed_ms, progress)
        offsets.squash = offsets.shift_x = offsets.shift_y = 0
        due_ms = min(
            now_ms + still_ms,
            self.gaze.apply(offsets, now_ms),
            self._blinks.apply(offsets, now_ms),
            layers.wobble(offsets, self._wobble_ms, now_ms, self._alive and not self.smooth),
            self._breath.apply(offsets, pose[BREATH] if self.breathes else 0, now_ms),
            layers.drift(offsets, pose[DRIFT], now_ms) if pose[DRIFT] and self._alive else NEVER,
        )
        layout.place(pose, style, offsets)
        if self._cut_spots:
            self._spot_stamps = spot_stamps(layout.blobs, layout.eyes, self._cut_spots)
        return due_ms

    def _progress(self, now_ms: int) -> int:
        if now_ms >= self._tween_end_ms:
            return ONE
        return (now_ms - self._tween_ms) * ONE // (self._tween_end_ms - self._tween_ms)

    def _elapsed_ms(self, now_ms: int) -> int:
        """The animation's own time, which stops at its end unless it loops."""
        look, elapsed_ms = self.look, now_ms - self._started_ms
        if look.speed != 1000:
            elapsed_ms = elapsed_ms * look.speed // 1000
        return elapsed_ms if look.loop else min(elapsed_ms, look.animation.length_ms)

    def _blended(self, elapsed_ms: int, progress: int) -> tuple[Pose, Style, int]:
        """The pose and style on screen, and how long they stay so."""
        look, style = self.look, self._mode.style
        pose, still_ms = self._track.pose_at(elapsed_ms, self._alive and not self.smooth)
        if not look.loop and elapsed_ms == look.animation.length_ms:
            still_ms = NEVER
        elif 0 < still_ms < NEVER:
            still_ms = (still_ms - 1) * 1000 // look.speed
        if look.weary:
            pose = list(pose)
            pose[DIM], pose[DRIFT] = _WEARY_DIM, ONE
        if progress < ONE:
            weight = ease(progress)
            pose, still_ms = blend(self._from[0], pose, weight), 0
            if self._from[1] is not style:
                style = blend(self._from[1], style, weight)
        return pose, style, still_ms

    def _wear(self, progress: int, now_ms: int) -> None:
        look, preset = self.look, self._mode.preset
        animation = look.animation
        self._track = Track(animation)
        self._offsets.room = self._mode.gaze_room
        self._outfits = (self._outfits[1], (animation, self._mode.style, self._mode.marks), 0)
        self._cut_spots = [spot for spot in self._mode.spots if spot.glyph]
        self._spot_stamps = []
        marks = list(self._mode.marks) if animation.is_face else []
        self.marks.change(marks + list(animation.marks), progress)
        self.marks.fill(look.values or {}, self._library)
        usual = layers.USUAL_GAZE if self._alive else (0, 0)
        self.gaze.roam(animation.gaze or usual, preset.gaze_pace, now_ms)
        blinks = animation.blinks and self._alive
        self._blinks.set_pace(look.blink_rate * preset.blink_pace >> 8 if blinks else 0, now_ms)
