"""An exported folder on MicroPython's unix port, and CPython's account of what it should do."""

import json
import os
import pty
import shutil
import subprocess
import tty
from contextlib import contextmanager
from pathlib import Path
from types import SimpleNamespace

from mochiface.core.face.mono import MonoPainter
from mochiface.core.model.effects import Traced
from mochiface.core.model.events import checked_event
from mochiface.core.model.settings import default_settings
from mochiface.runtime.engine import Engine
from mochiface.runtime.settings import Settings

ON_BOARD = Path(__file__).with_name("on_board")
FRAME_MS = 33
SEED = 7
START = (0, "settings", {"seed": SEED})

# How many bytes follow each command that takes any.
_ARGUMENTS = dict.fromkeys((0x20, 0x81, 0x8D, 0xA8, 0xAD, 0xD3, 0xD5, 0xD9, 0xDA, 0xDB), 1)


class Glass:
    """An OLED controller in page mode. Its memory starts as noise, as a real one's does."""

    def __init__(self, height=64, offset=0):
        self.memory = [bytearray(b"\x5a" * (128 + 2 * offset)) for _ in range(height // 8)]
        self.offset, self.is_on, self.values, self.seen = offset, False, {}, set()
        self.page = self.column = self.rewritten = 0

    @property
    def picture(self):
        """The pages, and the contrast."""
        pages = b"".join(page[self.offset : self.offset + 128] for page in self.memory)
        return (pages, self.values[0x81]) if self.is_on else None

    def take(self, message):
        while message[0] == 0x80:
            self._obey(message[1:2])
            message = message[2:]
        if message[0] == 0:
            self._obey(message[1:])
            return
        assert message[0] == 0x40
        page, data = self.memory[self.page], message[1:]
        old = page[self.column : self.column + len(data)]
        assert len(old) == len(data)
        self.rewritten += self.is_on and (old[0] == data[0] or old[-1] == data[-1])
        page[self.column : self.column + len(data)] = data

    def _obey(self, commands):
        commands = iter(commands)
        for command in commands:
            self.seen.add(command)
            if command in _ARGUMENTS:
                self.values[command] = next(commands)
            elif command < 0x10:
                self.column = self.column & 0xF0 | command
            elif command < 0x20:
                self.column = self.column & 15 | (command & 15) << 4
            elif command & 0xF8 == 0xB0:
                self.page = command & 7
            elif command in (0xAE, 0xAF):
                self.is_on = command == 0xAF

    def play(self, log):
        """Each picture with its time. A zero length in the log marks the end of a tick."""
        pictures, at, tick, is_stale = [], 0, 0, False
        while at < len(log) and at + log[at] < len(log):
            if log[at]:
                self.take(log[at + 1 : at + 1 + log[at]])
                is_stale = True
            else:
                if is_stale:
                    pictures.append((tick * FRAME_MS, self.picture))
                tick, is_stale = tick + 1, False
            at += 1 + log[at]
        return pictures


class Rig:
    def __init__(self, micropython, exported, place):
        self.micropython, self.place = micropython, place
        self.folder = Path(shutil.copytree(exported, place / "board"))
        self.extra_modules = place / "modules"

    def configure(self, **values):
        with (self.folder / "config.py").open("a") as config:
            config.writelines(f"{name} = {value!r}\n" for name, value in values.items())

    def start(self, heap_kb, *arguments, **more):
        folders = f"{self.folder}:.frozen:{self.folder / 'lib'}:{ON_BOARD}:{self.extra_modules}"
        return subprocess.Popen(
            [self.micropython, "-X", f"heapsize={heap_kb}k", *map(str, arguments)],
            env={"MICROPYPATH": folders, **more.pop("env", {})},
            cwd=self.place,
            **more,
        )

    def run(self, lines, until_ms, plan=(), *, heap_kb=256, first_tick=0, glass=None):
        """`lines` are bytes or timed events, and `plan` pairs times with Python for the board."""
        script, sound = self.place / "script", self.place / "sound.log"
        script.write_bytes(b"".join(map(line_of, lines)))
        sound.write_bytes(b"")
        (self.place / "plan").write_text("".join(f"{ms}\n{code}\n" for ms, code in plan))
        with script.open() as port:
            arguments = (ON_BOARD / "drive.py", self.folder, until_ms, first_tick)
            board = self.start(heap_kb, *arguments, stdin=port, stdout=-1, stderr=-2)
            output = board.communicate()[0].decode()
        assert board.returncode == 0, output[-2000:]
        records = [json.loads(line) for line in output.split("\n")[:-1] if line != "."]
        glass = glass or Glass()
        return SimpleNamespace(
            output=output,
            records=records,
            trace=[r for r in records if r["kind"] not in ("board", "error", "test")],
            errors=[r for r in records if r["kind"] == "error"],
            pictures=glass.play((self.place / "bus.log").read_bytes()),
            glass=glass,
            sound=sound.read_bytes(),
        )

    @contextmanager
    def live(self):
        """main.py in real time, on a pseudo-terminal. Its pad is touched while `finger` exists."""
        with terminal() as (board_end, port):
            more = {"stdin": board_end, "stdout": board_end, "env": {"FINGER": "finger"}}
            with self.start(256, self.folder / "main.py", **more) as process:
                try:
                    yield SimpleNamespace(port=port, process=process)
                finally:
                    process.kill()

    def picture(self):
        glass, log = Glass(), self.place / "bus.log"
        glass.play(log.read_bytes() if log.exists() else b"")
        return glass.picture


@contextmanager
def terminal():
    """The board's end of a pseudo-terminal, and the name of the other end."""
    board_end, host_end = pty.openpty()
    tty.setraw(host_end)
    try:
        yield board_end, os.ttyname(host_end)
    finally:
        os.close(board_end)
        os.close(host_end)


def line_of(line):
    if isinstance(line, bytes):
        return line + b"\n"
    at_ms, name, fields = line
    return json.dumps({"at_ms": at_ms, "event": name, **fields}).encode() + b"\n"


def picture_of(painter, frame):
    count = painter.height // 8
    columns = painter.paint(frame).to_bytes(128 * count, "little")
    pages = b"".join(columns[page::count] for page in range(count))
    return pages, max(207 * frame.brightness**2 >> 16, 1)


def on_cpython(packs, mode, events, until_ms, height=64, frames_from_ms=0, **settings):
    """The trace and the pictures that the host's own engine and painter give."""
    engine = Engine(packs, Settings(character=default_settings() | settings), mode, SEED)
    painter, waiting = MonoPainter(height), list(reversed(events))
    trace, pictures, last = [], [], None
    for frame_ms in range(frames_from_ms, until_ms, FRAME_MS):
        while (now_ms := min(waiting[-1][0] if waiting else 1e18, engine.due_ms)) <= frame_ms:
            while waiting and waiting[-1][0] == now_ms:
                engine.post(checked_event(*waiting.pop()[1:]))
            trace += [each.record for each in engine.step(now_ms) if isinstance(each, Traced)]
        if (frame := engine.character.frame(frame_ms)) is not last:
            last, picture = frame, picture_of(painter, frame)
            if not pictures or picture != pictures[-1][1]:
                pictures.append((frame_ms, picture))
    return trace, pictures


def assert_same(run, expected):
    trace, pictures = expected
    assert run.errors == [], run.errors
    assert run.trace == trace
    wrong_ms = sorted(at_ms for at_ms, _ in set(run.pictures) ^ set(pictures))
    assert wrong_ms[:10] == []
