"""Puts the board together, and runs its two tasks."""

from __future__ import annotations

import asyncio
import gc
import os
import sys
from time import ticks_ms as board_ticks_ms  # type: ignore[attr-defined]
from typing import TYPE_CHECKING

from .clock import Clock
from .console import Console
from .controller import Controller
from .display import Display
from .pack import Pack
from .touch import Touch

if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

# At 115200 baud, the serial port's buffer fills in 22 ms.
_REST_MS = 4
# What is made at a start lasts, so it must not be scattered among more garbage than this.
_GARBAGE_BYTES = 1024


class Board:
    """`folder` holds the exported files. Call `control` and `draw` in turn, and often."""

    def __init__(self, folder: str, ticks_ms: Callable[[], int] = board_ticks_ms) -> None:
        gc.threshold(_GARBAGE_BYTES)  # type: ignore[attr-defined]
        data = (folder + "/" if folder else "") + "mochidata/"
        clock = self.clock = Clock(ticks_ms)
        console = self.console = Console(clock)
        options = _options(console)
        self._pack = Pack(data + "pack.bin")
        self.display = Display(options, data, clock, console)
        controller = self.controller = Controller(self._pack, clock, console, self.display, _seed())
        # A part that is not configured takes no memory.
        if options["AMPLIFIER_PINS"]:
            from .amplifier import Amplifier

            controller.amplifier = Amplifier(options["AMPLIFIER_PINS"], data, console)
        if options["TOUCH_PIN"] is not None:
            try:
                pin, kind = options["TOUCH_PIN"], options["TOUCH_KIND"]
                controller.touch = Touch(pin, kind, clock, controller.sense)
            except (OSError, ValueError, AttributeError) as error:
                console.complain("touch", f"TOUCH_PIN in config.py cannot be used ({error}).")
        if options["WIFI_NAME"]:
            from .wall_clock import WallClock

            try:
                controller.wall_clock = WallClock(options, console)
            except ImportError:
                console.complain("time", "This board has no Wi-Fi, so it cannot learn the time.")
        gc.threshold(-1)  # type: ignore[attr-defined]
        console.note("ready", height=self.display.height)

    def control(self) -> None:
        try:
            self.controller.tick()
        except MemoryError:
            # The character may be half way through a step, so it cannot be trusted to go on.
            self._start_again()

    def draw(self) -> None:
        try:
            self.display.tick()
        except MemoryError:
            try:
                self._make_room("A frame is skipped.")
                self._pack.tidy(self.controller.character)
            except MemoryError:
                self._start_again()

    def close(self) -> None:
        self.display.close()
        if self.controller.amplifier:
            self.controller.amplifier.stop()

    def _start_again(self) -> None:
        self.controller.forget()
        self._make_room("The character starts again.")
        usual = gc.threshold()  # type: ignore[attr-defined]
        gc.threshold(_GARBAGE_BYTES)  # type: ignore[attr-defined]
        self.controller.start(self._pack.mode, _seed(), {})
        gc.threshold(usual)  # type: ignore[attr-defined]

    def _make_room(self, outcome: str) -> None:
        self.display.painter.forget()
        gc.collect()
        self.console.complain("memory", "The board ran out of memory. " + outcome)


def run(folder: str) -> None:
    """Runs until Ctrl-C, which leaves the board dark, quiet and at its prompt."""
    board = Board(folder)
    try:
        asyncio.run(_both(board))
    except KeyboardInterrupt:
        sys.stdout.write("\n")
    finally:
        board.close()


def _options(console: Console) -> dict[str, Any]:
    from .options import read_options

    # It is needed once, so its memory is given back.
    del sys.modules["mochiboard.options"]
    delattr(sys.modules["mochiboard"], "options")
    return read_options(console)


async def _both(board: Board) -> None:
    await asyncio.gather(_repeat(board.control), _repeat(board.draw))


async def _repeat(work: Callable[[], None]) -> None:
    while True:
        work()
        await asyncio.sleep_ms(_REST_MS)  # type: ignore[attr-defined]


def _seed() -> int:
    return int.from_bytes(os.urandom(3), "little")
