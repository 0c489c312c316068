"""Runs an exported folder through a script: `ticks.py FOLDER SCRIPT SECONDS`.

A tick is a turn of both tasks, and one is taken for each frame. The time includes reading the
script, printing the trace, reading flash and collecting garbage. The last line printed has the CPU
microseconds and the bus bytes of a mean tick.
"""

import struct
import sys
import time

import machine
from mochiboard.core_model import Event
from mochiboard.tasks import Board


def main(folder, script, seconds):
    now = [0]
    board = Board(folder, lambda: now[0])
    board.draw()
    machine.sent_bytes = 0
    ticks = int(seconds) * 1000 // 33
    with open(script, "rb") as records:
        due_ms, level, shape, size = struct.unpack("<IdbH", records.read(15))
        started = time.clock()
        for tick in range(ticks):
            now[0] = tick * 33
            while due_ms <= now[0]:
                if size:
                    board.controller.take_line(records.read(size))
                else:
                    board.controller.post(Event("audio_level", {"level": level, "shape": shape}))
                due_ms, level, shape, size = struct.unpack("<IdbH", records.read(15))
            board.control()
            board.draw()
        print((time.clock() - started) * 1e6 / ticks, machine.sent_bytes / ticks)


main(*sys.argv[1:])
