"""What the window draws on, and the finger that touches it."""

import math
import os
import time

import pygame

from mochiface.bodies.body import Post
from mochiface.bodies.contacts import Touch
from mochiface.bodies.panels.windows import turned_tile
from mochiface.core.model.errors import MochifaceError
from mochiface.core.model.frames import Frame
from mochiface.paint.color import ColorPainter

from .settings import WindowSettings

_MOST_PIXELS = 1024 * 600  # A picture for a larger screen is stretched by the graphics chip.
_STROKE_SECONDS = 0.6
_STROKE_SHARE = 0.15  # Of the shorter side: a finger that moves this far is stroking.
_UNSEEN_DRIVERS = ("dummy", "offscreen")


class Screen:
    """pygame's window, and the painter that keeps it up to date."""

    def __init__(self, settings: WindowSettings) -> None:
        pygame.display.init()
        # With no screen SDL falls back on drawing into memory, which would look like success.
        if pygame.display.get_driver() in _UNSEEN_DRIVERS and "SDL_VIDEODRIVER" not in os.environ:
            raise MochifaceError("No screen can be opened. `mochiface doctor` says what to do.")
        screens = pygame.display.get_desktop_sizes()
        if settings.screen >= len(screens):
            raise MochifaceError(f"There is no screen {settings.screen}. Change it in [window].")
        size = settings.size or drawn_size(screens[settings.screen])
        flags = 0 if settings.size else pygame.FULLSCREEN | pygame.SCALED
        pygame.display.set_caption("mochiface")
        self.surface = pygame.display.set_mode(size, flags, display=settings.screen)
        pygame.display.set_allow_screensaver(False)
        pygame.mouse.set_visible(bool(settings.size))
        self._quarter_turns = settings.rotation // 90
        upright = (size[1], size[0]) if self._quarter_turns % 2 else size
        self._painter = ColorPainter(upright, round_screen=settings.round)

    def draw(self, frame: Frame) -> None:
        canvas = self._painter.canvas
        if boxes := self._painter.update(frame):
            for box in boxes:
                tile, box = turned_tile(canvas, box, self._quarter_turns)
                self.surface.blit(
                    pygame.image.frombuffer(tile.tobytes(), tile.size, "RGB"), box[:2]
                )
            pygame.display.flip()


class Finger:
    """A finger or a mouse, which SDL reports alike."""

    def __init__(self, post: Post, screen: Screen) -> None:
        self.touch = Touch(post, 0, _STROKE_SECONDS)
        self._stroke_px = _STROKE_SHARE * min(screen.surface.size)
        self._from: tuple[int, int] | None = None

    def handle(self, event: pygame.Event) -> None:
        now = time.monotonic()
        if event.type in (pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP) and event.button == 1:
            self._from = event.pos if event.type == pygame.MOUSEBUTTONDOWN else None
            self.touch.change(self._from is not None, now)
        elif event.type == pygame.MOUSEMOTION and self._has_travelled(event.pos):
            self.touch.stroke(now)

    def _has_travelled(self, to: tuple[int, int]) -> bool:
        return self._from is not None and math.dist(self._from, to) >= self._stroke_px


def drawn_size(screen: tuple[int, int]) -> tuple[int, int]:
    """The screen's size, divided by the least whole number that makes it cheap to draw."""
    divisor = math.ceil(math.sqrt(screen[0] * screen[1] / _MOST_PIXELS))
    return screen[0] // divisor, screen[1] // divisor
