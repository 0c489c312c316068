"""A script that stands between a robot and a tool server's program, given as its arguments.

It ends the program if the robot is killed, or if a message is too large to hold: the SDK does
neither. It imports nothing of mochiface, to stay small.
"""

import os
import signal
import subprocess
import sys
import threading

MOST_MESSAGE_BYTES = 4_000_000
_GRACE_SECONDS = 1


def _end(program: "subprocess.Popen[bytes]") -> None:
    """Ends the program and all that it has started. The SDK made them a group, which we lead."""
    if sys.platform == "win32":
        program.kill()
        os._exit(0)
    os.killpg(os.getpid(), signal.SIGTERM)
    try:
        program.wait(_GRACE_SECONDS)
    finally:
        os.killpg(os.getpid(), signal.SIGKILL)


def _pass_messages(program: "subprocess.Popen[bytes]", is_over: threading.Event) -> None:
    assert program.stdout
    try:
        while (line := program.stdout.readline(MOST_MESSAGE_BYTES)).endswith(b"\n"):
            sys.stdout.buffer.write(line)
            sys.stdout.buffer.flush()
        if not line:
            program.wait(_GRACE_SECONDS)
    finally:
        is_over.set()


def _main() -> None:
    robot, is_over = os.getppid(), threading.Event()
    signal.signal(signal.SIGTERM, lambda *_: None)  # The program gets it too, and we outlast that.
    program = subprocess.Popen(sys.argv[1:], stdout=subprocess.PIPE)
    threading.Thread(target=_pass_messages, args=(program, is_over), daemon=True).start()
    while not is_over.wait(1) and os.getppid() == robot:
        pass
    _end(program)


if __name__ == "__main__":
    _main()
