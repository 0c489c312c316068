import queue
import time

import pygame
import pytest
from PIL import Image

from mochiface import MochifaceError, Robot
from mochiface.bodies.window.body import Window
from mochiface.bodies.window.screen import drawn_size
from mochiface.bodies.window.settings import WindowSettings
from mochiface.paint.images import Painter
from tests.bodies.controllers import same
from tests.bodies.tour import tour


@pytest.fixture
def window(monkeypatch):
    """Opens a window off screen. Its `posted` gets each event, and "quit"."""
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    monkeypatch.setenv("SDL_NO_SIGNAL_HANDLERS", "1")
    bodies = []

    def open_window(**settings):
        posted = queue.SimpleQueue()
        bodies.append(body := Window(WindowSettings(**settings), lambda: posted.put("quit")))
        body.posted = posted
        body.open(posted.put)
        return body

    yield open_window
    for body in bodies:
        body.close()


@pytest.fixture
def flips(monkeypatch):
    """Each picture that reaches the screen."""
    pictures = queue.SimpleQueue()

    def flip():
        surface = pygame.display.get_surface()
        pictures.put(Image.frombytes("RGB", surface.size, pygame.image.tobytes(surface, "RGB")))

    monkeypatch.setattr(pygame.display, "flip", flip)
    return pictures


def wait_for(flips, picture):
    while not same(flips.get(timeout=20), picture):
        pass


def mouse(kind, x):
    pygame.event.post(pygame.Event(kind, pos=(x, 100), button=1))


@pytest.mark.parametrize(
    ("settings", "upright"),
    [
        ({"size": "240x400"}, (240, 400)),
        ({"size": "240x400", "rotation": 90}, (400, 240)),
        ({"size": "240x240", "rotation": 180, "round": True}, (240, 240)),
        ({}, (512, 384)),  # Half of the pretend screen's 1024×768.
    ],
)
def test_the_screen_equals_the_frame(window, flips, settings, upright):
    body = window(**settings)
    painter = Painter(upright, color=True, round_screen="round" in settings)
    for frame in tour(smooth=True)[0], tour(smooth=True)[20]:
        body.show(frame)
        wait_for(flips, painter.image(frame).rotate(-settings.get("rotation", 0), expand=True))
    assert not pygame.display.get_allow_screensaver()


def test_a_tap_touches_a_drag_strokes_and_escape_quits(window):
    body = window(size="320x240")
    for distance in (5, 80):
        mouse(pygame.MOUSEMOTION, 300)
        mouse(pygame.MOUSEBUTTONDOWN, 100)
        mouse(pygame.MOUSEMOTION, 100 + distance)
        mouse(pygame.MOUSEBUTTONUP, 100 + distance)
    pygame.event.post(pygame.Event(pygame.KEYDOWN, key=pygame.K_ESCAPE))
    assert [body.posted.get(timeout=20) for _ in range(3)] == ["touched", "stroked", "quit"]


def test_drawing_into_memory_is_not_taken_for_a_screen(window, monkeypatch):
    start = pygame.display.init
    monkeypatch.setattr(
        pygame.display, "init", lambda: (start(), monkeypatch.delenv("SDL_VIDEODRIVER"))
    )
    with pytest.raises(MochifaceError, match="No screen can be opened"):
        window()


def test_a_missing_screen_is_named(window):
    with pytest.raises(MochifaceError, match="no screen 2"):
        window(screen=2)


def test_a_large_screen_is_drawn_at_a_whole_fraction_of_its_size():
    sizes = [drawn_size(size) for size in [(800, 480), (720, 720), (1920, 1080), (3840, 2160)]]
    assert sizes == [(800, 480), (720, 720), (960, 540), (960, 540)]


def test_a_robot_shows_its_face_in_the_window_and_feels_a_tap(window, flips, silent_home):
    with Robot(body="window") as robot:
        touches = queue.SimpleQueue()
        robot.on("touched", lambda: touches.put(time.monotonic()))
        while not flips.get(timeout=20).getbbox():
            pass
        mouse(pygame.MOUSEBUTTONDOWN, 100)
        mouse(pygame.MOUSEBUTTONUP, 100)
        assert touches.get(timeout=20)
    assert not pygame.display.get_init()
