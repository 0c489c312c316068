"""`mochiface watch`: runs a command as a shell would, and keeps a note on how it goes."""

import os
import signal
import subprocess
import sys
import threading
from contextlib import suppress

from mochiface.cli.quick_client import post

# The note is renewed while the command runs, so it goes by itself if we are killed.
_RENEW_SECONDS, _WORKING_SECONDS = 5, 15
_DONE_SECONDS, _FAILED_SECONDS = 20, 120
_NOT_FOUND, _CANNOT_RUN = 127, 126
_FROM_KEYS = ("SIGINT", "SIGQUIT")
_PASSED_ON = (*_FROM_KEYS, "SIGTERM", "SIGHUP", "SIGUSR1", "SIGUSR2")


def watch(command: list[str], name: str | None = None) -> int:
    """Gives the command's exit status. If a signal has ended it, the same one ends us."""
    label, note = (name or label_for(command))[:80], f"watch-{os.getpid()}"
    has_ended = threading.Event()

    def show(text: str, status: str, seconds: int) -> None:
        post({"event": "show", "id": note, "text": text, "status": status, "seconds": seconds})

    def keep_showing() -> None:
        show(label, "working", _WORKING_SECONDS)
        while not has_ended.wait(_RENEW_SECONDS):
            show(label, "working", _WORKING_SECONDS)

    showing = threading.Thread(target=keep_showing, daemon=True)
    showing.start()
    status = _run(command)
    has_ended.set()
    showing.join()
    if status:
        show(f"{label} failed", "failed", _FAILED_SECONDS)
    else:
        show(f"{label} is done", "done", _DONE_SECONDS)
    if status < 0:
        _end_by(-status)
    return status if status >= 0 else 128 - status


def label_for(command: list[str]) -> str:
    """Such as "make test". The other arguments are left out, since they may hold a password."""
    words = [os.path.basename(command[0])]
    for word in command[1:3]:
        if not (word.isalpha() and word.islower()):
            break
        words.append(word)
    return " ".join(words)


def _run(command: list[str]) -> int:
    process: subprocess.Popen[bytes] | None = None
    early: list[int] = []

    def pass_on(number: int, _: object) -> None:
        if process is None:
            early.append(number)
        elif not (signal.Signals(number).name in _FROM_KEYS and _has_the_keyboard()):
            process.send_signal(number)

    for name in _PASSED_ON:
        # One that is ignored, as under nohup, stays so for the command.
        if (number := getattr(signal, name, None)) and signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, pass_on)
    try:
        # A make that runs us passes open files on to the make that we run.
        process = subprocess.Popen(command, close_fds=False)
    except OSError as error:
        print(f"{command[0]}: {error.strerror}.", file=sys.stderr)
        return _NOT_FOUND if isinstance(error, FileNotFoundError) else _CANNOT_RUN
    for each in early:
        process.send_signal(each)
    return process.wait()


def _has_the_keyboard() -> bool:
    """Then the terminal has sent Ctrl-C to the command too, and twice often means "abort"."""
    if sys.platform == "win32":
        return True
    try:
        with open("/dev/tty", "rb", buffering=0) as terminal:
            return os.tcgetpgrp(terminal.fileno()) == os.getpgrp()
    except OSError:
        return False


def _end_by(number: int) -> None:
    """A shell stops a loop on Ctrl-C only if the command has died of it."""
    import resource

    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))  # Ours would replace the command's.
    with suppress(OSError):  # SIGKILL has no handler to reset.
        signal.signal(number, signal.SIG_DFL)
    os.kill(os.getpid(), number)
