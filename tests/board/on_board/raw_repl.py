"""MicroPython's raw REPL as mpremote meets it on a board. What it is sent really runs."""

import io
import os
import sys

BANNER = "raw REPL; CTRL-B to exit\r\n>"


def run(code, names):
    complaint = io.StringIO()
    try:
        exec(code, names)
    except Exception as error:
        sys.print_exception(error, complaint)
    sys.stdout.write("\x04" + complaint.getvalue() + "\x04>")


def paste(names):
    """The window is wider than any command, so it is never opened further."""
    sys.stdout.write("R\x01\x00\x7f")
    code = []
    while (letter := sys.stdin.read(1)) != "\x04":
        code.append(letter)
    sys.stdout.write("\x04")
    run("".join(code), names)


def main():
    is_raw, code, names = False, bytearray(), {}
    while byte := sys.stdin.buffer.read(1):
        if byte == b"\x01" and code == b"\x05A":
            paste(names)
        elif byte == b"\x01":
            is_raw = True
            sys.stdout.write(BANNER)
        elif byte == b"\x02":
            is_raw = False
        elif byte == b"\x04" and not is_raw:
            open(os.getenv("RESTARTS"), "a").write("restart\n")
        elif byte == b"\x04" and not code:
            names = {}
            sys.stdout.write("OK\r\nMPY: soft reboot\r\n" + BANNER)
        elif byte != b"\x03":
            code.extend(byte)
            continue
        code = bytearray()


main()
