"""Runs the exported program on simulated ticks: `drive.py FOLDER UNTIL_MS FIRST_TICK`.

Script lines come on standard input. `plan` has a line with a time, then one of Python to run then,
and so on. Each is read only when it is due, so that the test takes little of the board's heap.
"""

import sys

from mochiboard.tasks import Board

import machine  # isort: skip

FRAME_MS = 33
now_ms, first_tick = 0, int(sys.argv[3])


def ticks_ms():
    return (first_tick + now_ms) % (1 << 30)


def next_time(plan):
    return int(plan.readline() or "9999999999")


board, plan = Board(sys.argv[1], ticks_ms), open("plan")
due_ms = next_time(plan)
for frame_ms in range(0, int(sys.argv[2]), FRAME_MS):
    while due_ms <= frame_ms:
        now_ms = due_ms
        exec(plan.readline())
        due_ms = next_time(plan)
    now_ms = frame_ms
    board.control()
    board.draw()
    machine.bus_log.write(b"\0")
    if machine.I2S.current:
        machine.I2S.current.drain(FRAME_MS)
