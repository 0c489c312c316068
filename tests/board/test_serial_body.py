"""main.py itself in real time, driven over a pseudo-terminal."""

import base64
import errno
import json
import os
import random
import signal
import zlib

import pytest
import serial

from mochiface import MochifaceError, Robot
from mochiface.bodies.serial import Serial
from mochiface.core.face.mono import MonoPainter
from mochiface.core.model.frames import Frame, Glyph, Palette, Part
from mochiface.runtime.catalog import make_body
from mochiface.runtime.settings import Settings
from tests.board.rig import START, on_cpython, picture_of, terminal
from tests.driving import until


def read_until(port, **wanted):
    while True:
        line = port.readline()
        assert line, f"{wanted} never came"
        if line.startswith(b"{") and (record := json.loads(line)).items() >= wanted.items():
            return record


def test_the_exported_folder_starts_takes_lines_and_goes_dark_on_ctrl_c(rig):
    with rig.live() as board, serial.Serial(board.port, timeout=20) as port:
        port.write(b"?\n")
        read_until(port, name="ready", height=64)
        port.write(b'nonsense\r\n{"event": "wake_word"}\r\n')
        read_until(port, kind="error")
        read_until(port, kind="state", name="listening")
        port.write(b'{"event": "cancel"}\n')
        read_until(port, kind="state", name="idle")
        (rig.place / "finger").touch()
        read_until(port, kind="sound", name="cat/purr")
        assert any(until(rig.picture)[0])
        board.process.send_signal(signal.SIGINT)
        assert board.process.wait() == 0
        assert rig.picture() is None


def test_a_frame_of_many_parts_arrives_whole_and_the_board_then_resumes(rig):
    chance = random.Random(6)
    dots = [(chance.randrange(128) * 256, chance.randrange(64) * 256) for _ in range(2000)]
    speckles = Glyph(parts=[Part(points=dot, pen=256) for dot in dots])
    frame = Frame((), [(0, 0, speckles, 256, 256, 0)], Palette(), brightness=100)
    picture = picture_of(MonoPainter(), frame)
    with rig.live() as board:
        body = Serial(board.port)
        body.open(print)
        body.show(frame)
        until(lambda: rig.picture() == picture)
        body.check()
        body.close()
        until(lambda: rig.picture()[0] != picture[0])


def test_a_robot_shows_its_face_there_and_feels_its_touches(rig, silent_home):
    felt = []
    with rig.live() as board, Robot(mode="hal", body=f"serial:{board.port}") as robot:
        robot.on("stroked", lambda: felt.append("stroked"))
        robot.express("surprised", seconds=100)

        def shows_the_hosts_face():
            frame = robot.image().convert("1")
            pages = (rig.picture() or [bytes(1024)])[0]
            lit = [pages[y // 8 * 128 + x] >> y % 8 & 1 for y in range(64) for x in range(128)]
            return any(lit) and lit == [v > 0 for v in frame.convert("L").tobytes()]

        until(shows_the_hosts_face)
        (rig.place / "finger").touch()
        until(lambda: felt)


def test_the_character_waits_while_a_host_is_there_and_goes_on_when_it_vanishes(rig, packs):
    # It packs into a short line, which the driver has to compile in the board's own heap.
    screen = bytes(range(32)) * 32
    text = base64.b64encode(zlib.compress(b"\0\1" + screen, wbits=9))
    lines = [b"=" + text[:-8] + b"AAAAAAAA", b"=" + text, b'{"event": "blink"}']
    plan = [(1023, f"board.controller.take_line({line!r})") for line in lines]
    time_ms = "board.controller.character.world.time_of_day_ms(board.clock.now_ms)"
    plan += [(12_000, f"board.console.note('time', ms={time_ms})")]
    events = [(0, "clock", {"time": "00:00"}), (100, "negative_feedback", {})]
    run = rig.run([START, *events], 13_000, plan)

    assert [error["message"][:22] for error in run.errors] == [
        "This frame is damaged.",
        "A host is showing its ",
    ]
    hosted = [(at_ms, picture) for at_ms, picture in run.pictures if 1000 < at_ms < 8990]
    assert hosted == [(1023, (screen, 207))]
    news = [(r["name"], r["at_ms"]) for r in run.records if r["name"] in ("paused", "resumed")]
    assert news == [("paused", 990), ("resumed", 990)]
    assert run.trace == on_cpython(packs, "cat", events, 5000)[0]
    assert run.records[-1]["ms"] == pytest.approx(12_000, abs=1100)
    assert run.pictures[-1][0] > 9000


def test_a_board_that_stops_is_noticed(rig, monkeypatch):
    with rig.live() as board:
        body = Serial(board.port)
        body.open(print)
        board.process.kill()
        board.process.wait()
        monkeypatch.setattr("mochiface.bodies.serial._ANSWER_SECONDS", 0.05)
        with pytest.raises(MochifaceError, match="stopped answering"):
            body.show(Frame((), (), Palette()))
        body.close()


def test_a_port_with_no_board_says_what_to_do(monkeypatch, tmp_path):
    monkeypatch.setattr("mochiface.bodies.serial._GREETINGS", 1)
    with terminal() as (_, silent):
        for port, words in ((silent, "--install"), (tmp_path / "absent", "No such file")):
            body = make_body(f"serial:{port}", Settings(), tmp_path)
            with pytest.raises(MochifaceError, match=words):
                body.open(print)
            body.close()
    with pytest.raises(MochifaceError, match="Name the board's port"):
        make_body("serial", Settings(), tmp_path)


def test_a_port_that_is_taken_or_forbidden_says_what_to_do(monkeypatch):
    def forbid(*_):
        raise PermissionError(errno.EACCES, "Permission denied")

    with terminal() as (_, port), serial.Serial(port, exclusive=True):
        with pytest.raises(MochifaceError, match="another program has it open"):
            Serial(port).open(print)
        with monkeypatch.context() as patch:
            patch.setattr(os, "open", forbid)
            with pytest.raises(MochifaceError, match="usermod -aG dialout"):
                Serial(port).open(print)
