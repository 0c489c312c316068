"""The body, and the thread on which it uses pygame."""

import os
import signal
import threading
import time
from collections.abc import Callable

import pygame

from mochiface.bodies.body import Post
from mochiface.core.model.frames import Frame

from .screen import Finger, Screen
from .settings import WindowSettings

_POLL_SECONDS = 1 / 30


def _interrupt() -> None:
    os.kill(os.getpid(), signal.SIGINT)


class Window:
    """Shows the face, and posts `touched` and `stroked`. Closing it calls `on_quit`.

    SDL must be used from one thread, and asked often for its events, so it has a thread of its own.
    """

    smooth = True

    def __init__(self, settings: WindowSettings, on_quit: Callable[[], None] = _interrupt) -> None:
        self._settings, self._on_quit = settings, on_quit
        self._frame: Frame | None = None
        self._news = threading.Event()
        self._thread: threading.Thread | None = None
        self._is_closing = False
        self._failure: Exception | None = None

    def open(self, post: Post) -> None:
        self._is_closing, self._failure = False, None
        opened = threading.Event()
        self._thread = threading.Thread(
            target=self._run, args=(post, opened), name="mochiface window events", daemon=True
        )
        self._thread.start()
        opened.wait()
        self.check()

    def show(self, frame: Frame) -> None:
        self.check()
        self._frame = frame
        self._news.set()

    def check(self) -> None:
        if self._failure:
            raise self._failure

    def close(self) -> None:
        self._is_closing = True
        self._news.set()
        if self._thread:
            self._thread.join()

    def _run(self, post: Post, opened: threading.Event) -> None:
        try:
            screen = Screen(self._settings)
            opened.set()
            self._serve(screen, Finger(post, screen))
        except Exception as error:
            self._failure = error
        finally:
            pygame.display.quit()
            opened.set()

    def _serve(self, screen: Screen, finger: Finger) -> None:
        shown = None
        while not self._is_closing:
            for event in pygame.event.get():
                is_quit_key = event.type == pygame.KEYDOWN and event.key == pygame.K_ESCAPE
                if event.type == pygame.QUIT or is_quit_key:
                    self._on_quit()
                elif event.type == pygame.WINDOWEXPOSED:
                    pygame.display.flip()
                else:
                    finger.handle(event)
            finger.touch.advance(time.monotonic())
            if (frame := self._frame) and frame is not shown:
                screen.draw(shown := frame)
            self._news.wait(_POLL_SECONDS)
            self._news.clear()
