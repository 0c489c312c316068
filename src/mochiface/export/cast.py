"""Which animations an export holds, what they are called, and how they are drawn."""

import math
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, pairwise

from mochiface.core.model.errors import MochifaceError
from mochiface.core.model.events import STATES
from mochiface.core.model.frames import Frame
from mochiface.core.model.rules import COLOR, number, parse_color, whole
from mochiface.export.portraits import Portrait, Studio
from mochiface.packs.names import unknown
from mochiface.paint.images import Painter
from mochiface.problems import too_large

# The names that xiaozhi's server sends to its boards.
EMOTIONS = (
    "neutral", "happy", "laughing", "funny", "sad", "angry", "crying", "loving", "embarrassed",
    "surprised", "shocked", "thinking", "winking", "cool", "relaxed", "delicious", "kissy",
    "confident", "sleepy", "silly", "confused",
)  # fmt: skip
USUAL_FPS = 12.5
MAX_FRAMES = 50_000
MAX_PIXELS = 1_000_000_000

_STATE, _SCENE = "state_", "scene_"


@dataclass(frozen=True, kw_only=True)
class Options:
    """How to draw an export. Colours are "#rrggbb", and beat the mode's and the theme's.

    `only` holds names and the groups "emotions", "states", "expressions" and "scenes". Without
    `fps`, a drawn face has `USUAL_FPS` and an image theme keeps its own timing. The `glow` is
    off unless asked for, since it makes a GIF about four times as large.
    """

    size: tuple[int, int] = (128, 64)
    color: bool = False
    round_screen: bool = False
    eye_color: str | None = None
    background: str | None = None
    glow: bool = False
    most_colors: int | None = None
    fps: float | None = None
    only: Sequence[str] = ()

    def __post_init__(self) -> None:
        COLOR.check("--eye-color", self.eye_color or "")
        COLOR.check("--background", self.background or "")
        if self.most_colors is not None:
            whole(2, 256).check("--max-colors", self.most_colors)
        if self.fps is not None:
            number(1, 50).check("--fps", self.fps)

    @property
    def frame_ms(self) -> int:
        return round(1000 / (self.fps or USUAL_FPS))

    @property
    def inks(self) -> tuple[int, int]:
        """The colours of a 1-bit picture: off, then on."""
        return _chosen(self.background, 0x000000), _chosen(self.eye_color, 0xFFFFFF)


class Cast:
    """The chosen animations by name, in `portraits`, and each state's among them, in `states`.

    A name that is both an expression and a state, such as `happy`, is the expression. The state
    shares it, unless the theme shows the state another way: then it is `state_happy`.
    """

    def __init__(self, studio: Studio, options: Options, usual: Sequence[str]) -> None:
        self.options = options
        self.painter = Painter(options.size, color=options.color, round_screen=options.round_screen)
        self.portraits: dict[str, Portrait] = {}
        self._studio = studio
        self._state_names = {state: self._name_of(state) for state in STATES}
        for wanted in options.only or usual:
            for name, portrait in self._named(wanted):
                self.portraits.setdefault(name, self._dyed(portrait))
        self.states = {s: name for s, name in self._state_names.items() if name in self.portraits}
        self._check_length()

    def frames(self, name: str) -> list[tuple[Frame, int]]:
        """One loop: frames and their lengths in milliseconds."""
        portrait, frame_ms = self.portraits[name], self.options.frame_ms
        frames = portrait.loop(frame_ms)
        count = max(round(portrait.loop_ms / frame_ms), 1)
        if portrait.look.film and self.options.fps and count < len(frames):
            return _resampled(frames, count)
        return frames

    def even_frames(self, name: str, most: int) -> list[Frame]:
        """One loop as at most `most` frames of equal length. A long hold repeats its frame."""
        portrait = self.portraits[name]
        if portrait.look.film:
            frames = self.frames(name)
            exact = portrait.loop_ms // math.gcd(*(length_ms for _, length_ms in frames))
            is_even = max(ms for _, ms in frames) - min(ms for _, ms in frames) <= 1
            frames = _resampled(frames, min(len(frames) if is_even else exact, most))
        else:
            frames = portrait.loop(max(self.options.frame_ms, math.ceil(portrait.loop_ms / most)))
        return [frame for frame, _ in frames]

    def _name_of(self, state: str) -> str:
        studio = self._studio
        if state not in studio.library.expressions:
            return state
        same = studio.state(state).looks_like(studio.expression(state))
        return state if same or state not in EMOTIONS else _STATE + state

    def _named(self, wanted: str) -> Iterator[tuple[str, Portrait]]:
        studio, library = self._studio, self._studio.library
        groups = {
            "emotions": EMOTIONS,
            "states": [_STATE + state for state in STATES],
            "expressions": list(library.expressions),
            "scenes": [_SCENE + scene for scene in library.scenes],
        }
        state, scene = wanted.removeprefix(_STATE), wanted.removeprefix(_SCENE)
        if wanted in groups:
            for name in groups[wanted]:
                # A user's expression may have the name of a group.
                yield from (
                    [(name, studio.expression(name))] if name in groups else self._named(name)
                )
        elif state in STATES and wanted not in EMOTIONS:
            yield self._state_names[state], studio.state(state)
        elif wanted in library.expressions:
            yield wanted, studio.expression(wanted)
        elif scene in library.scenes:
            yield _SCENE + scene, studio.scene(scene)
        else:
            known = {*groups, *STATES, *library.expressions, *library.scenes}
            raise unknown("animation", wanted, known)

    def _dyed(self, portrait: Portrait) -> Portrait:
        options, look = self.options, portrait.look
        if look.animation is self._studio.library.cards["label"]:
            return portrait  # Its colours are what tells one state from another.
        palette = replace(
            look.palette,
            eye=_chosen(options.eye_color, look.palette.eye),
            background=_chosen(options.background, look.palette.background),
            glow=look.palette.glow if options.glow else 0,
        )
        return replace(portrait, look=replace(look, palette=palette))

    def _check_length(self) -> None:
        count = 0
        for portrait in self.portraits.values():
            paced, film = portrait.loop_ms // self.options.frame_ms + 1, portrait.look.film
            own = len(film.ends_ms) if film else paced
            count += min(own, paced) if self.options.fps else own
        width, height = self.options.size
        most = min(MAX_FRAMES, MAX_PIXELS // (width * height))
        if count > most:
            raise MochifaceError(
                too_large(
                    f"{count:,} frames is too many at {width}×{height}, "
                    f"where the limit is {most:,}.",
                    "Choose fewer with --only, or lower --size or --fps.",
                    "only",
                    "size",
                    "fps",
                )
            )


def _chosen(color: str | None, otherwise: int) -> int:
    parsed = parse_color(color or "")
    return otherwise if parsed is None else parsed


def _resampled(frames: Sequence[tuple[Frame, int]], count: int) -> list[tuple[Frame, int]]:
    """Cuts a loop into equal parts, each showing the frame at its middle."""
    ends_ms = list(accumulate(length_ms for _, length_ms in frames))
    cuts_ms = [ends_ms[-1] * part // count for part in range(count + 1)]
    return [
        (frames[bisect_right(ends_ms, (start_ms + end_ms) // 2)][0], end_ms - start_ms)
        for start_ms, end_ms in pairwise(cuts_ms)
    ]
