import fcntl
import io
import logging
import os
import queue
import re
import struct
import sys
import termios
import threading

import pytest
from hypothesis import given
from hypothesis import strategies as st
from rich.cells import cell_len

from mochiface.bodies.terminal import Terminal
from mochiface.bodies.terminal.keys import KEYS, LEGEND
from mochiface.bodies.terminal.picture import Picture
from mochiface.core.model.frames import Frame
from mochiface.paint.images import Painter
from mochiface.testing import Simulation
from tests.bodies.tour import opened, tour

STYLE = re.compile(r"\x1b\[[0-9;]*m")
LEAVE = "\x1b[?1049l"


def saying(caption):
    face = tour()[0]
    return Frame(face.blobs, face.stamps, face.palette, state="talking", caption=caption)


class Window:
    """A pseudo-terminal, and everything that has been written to it."""

    def __init__(self):
        self.outside, inside = os.openpty()
        self.stream = os.fdopen(inside, "w", encoding="utf-8")
        self.resize(80, 24)
        self._written, self._changed = b"", threading.Condition()
        self._reader = threading.Thread(target=self._read, daemon=True)
        self._reader.start()

    def resize(self, columns, rows):
        fcntl.ioctl(self.outside, termios.TIOCSWINSZ, struct.pack("4H", rows, columns, 0, 0))

    def wait_for(self, text):
        with self._changed:
            assert self._changed.wait_for(lambda: text.encode() in self._written, 30)
            return self._written.decode(errors="ignore")

    def close(self):
        self.stream.close()
        self._reader.join()
        os.close(self.outside)

    def _read(self):
        try:
            while chunk := os.read(self.outside, 65536):
                with self._changed:
                    self._written += chunk
                    self._changed.notify_all()
        except OSError:
            return


@pytest.fixture
def window(monkeypatch):
    monkeypatch.setenv("TERM", "xterm-256color")
    window = Window()
    window.events = queue.SimpleQueue()
    window.body = Terminal(window.stream, window.stream, lambda: window.events.put("quit"))
    window.open = lambda: window.body.open(lambda event, **_: window.events.put(event))
    yield window
    window.body.close()
    window.close()


def test_the_blocks_are_the_faces_own_pixels():
    frame = tour()[30]
    lines = [STYLE.sub("", line) for line in Picture(128, 36, LEGEND, "utf-8").lines(frame, "")]
    image = Painter().image(frame)
    for y in range(64):
        lit = ["▀█", "▄█"][y % 2]
        assert [cell in lit for cell in lines[y // 2].ljust(128)] == [
            bool(image.getpixel((x, y))) for x in range(128)
        ]


@given(st.integers(1, 200), st.integers(1, 60), st.text(max_size=300), st.text(max_size=100))
def test_any_words_fit_any_window_and_carry_no_control_character(columns, rows, caption, message):
    lines = Picture(columns, rows, LEGEND, "utf-8").lines(saying(caption), message)
    plain = [STYLE.sub("", line) for line in lines]
    assert len(plain) == rows
    assert all(cell_len(line) <= columns and line.isprintable() for line in plain)
    assert any("talking"[:columns] in line for line in plain)


def test_a_terminal_without_unicode_or_colour_gets_plain_ascii(monkeypatch):
    monkeypatch.setenv("NO_COLOR", "1")
    text = "".join(Picture(80, 24, LEGEND, "ascii").lines(saying("hi"), ""))
    assert "####" in text
    assert text.isascii()
    assert text.isprintable()


def test_it_shows_the_face_state_caption_and_legend(window):
    window.open()
    window.body.show(saying("one\x1b]0;title\x07\x9b2J\ntwo\u202e"))
    written = window.wait_for("arrows look")
    assert all(part in written for part in ("█", "talking", "one]0;title2J two", "q quit"))
    assert not set(written) & {"\x07", "\x9b", "\u202e"}


def test_an_unchanged_picture_is_not_written_again(window):
    window.open()
    for caption in ("first", "first", "second"):
        window.body.show(saying(caption))
    written = window.wait_for("second")
    assert (written.count("first"), written.count("talking")) == (1, 1)


def test_keys_post_events_and_other_sequences_do_not(window):
    window.open()
    os.write(window.outside, "w\x1b[15~\x1bOS\x1b[Aé\x1btT\x1b[1;5Qq".encode())
    heard = [window.events.get(timeout=30) for _ in range(4)]
    assert heard == ["wake_word", "look_at", "touched", "quit"]


def test_every_key_sends_an_event_that_the_robot_takes():
    robot = Simulation()
    assert all(robot.send(event, **fields).accepted for _, event, fields in KEYS.values())


def test_a_still_face_is_redrawn_when_the_window_changes(window):
    window.open()
    window.body.show(saying("hello"))
    window.resize(100, 40)
    assert window.wait_for("\x1b[40;1H").count("\x1b[2J") == 2


def test_the_terminal_is_restored(window):
    before = termios.tcgetattr(window.stream)
    window.open()
    assert not termios.tcgetattr(window.stream)[3] & termios.ECHO
    window.body.close()
    assert termios.tcgetattr(window.stream) == before
    assert "\x1b[?25h" in window.wait_for(LEAVE)


def test_logs_and_prints_wait_under_the_face_and_none_is_lost(window, monkeypatch):
    log, handler = logging.getLogger("terminal test"), logging.StreamHandler(window.stream)
    monkeypatch.setattr(log, "handlers", [handler])
    with monkeypatch.context() as patch:
        patch.setattr(sys, "stdout", window.stream)
        window.open()
        window.body.show(saying("hello"))
        print("a", "print")
        log.warning("a warning")
        window.wait_for("a warning")
        window.body.close()
        assert sys.stdout is handler.stream is window.stream
    during, after = window.wait_for("a warning\r\n").split(LEAVE)
    assert "\n" not in during
    assert after == "a print\r\na warning\r\n"


def test_without_a_keyboard_there_is_a_face_and_no_legend(window):
    body = opened(Terminal(window.stream, io.StringIO("q")))
    body.show(saying("hello"))
    body.close()
    written = window.wait_for(LEAVE)
    assert "█" in written
    assert "quit" not in written


def test_a_pipe_gets_a_plain_line_for_each_change():
    pipe = io.StringIO()
    with Simulation(body=Terminal(pipe, io.StringIO())) as robot:
        robot.advance(1)
        robot.say("Hello\x1b there", wait=True)
        robot.advance(1)
    assert pipe.getvalue() == "idle\ntalking: Hello there\nidle\n"
