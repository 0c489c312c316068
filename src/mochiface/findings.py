"""What a check of `mochiface doctor` finds."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Finding:
    """One line of the doctor's report. `subject` is a short label, and `fix` says what to do."""

    verdict: Literal["ok", "warning", "fault"]
    subject: str
    text: str
    fix: str = ""


def ok(subject: str, text: str) -> Finding:
    """Something that works."""
    return Finding("ok", subject, text)


def warning(subject: str, text: str, fix: str) -> Finding:
    """Something that could be better. The robot still runs."""
    return Finding("warning", subject, text, fix)


def fault(subject: str, text: str, fix: str) -> Finding:
    """Something that was asked for and cannot work."""
    return Finding("fault", subject, text, fix)


def text_and_fix(message: object) -> tuple[str, str]:
    """Splits an error into its first sentence, which says what is wrong, and the advice."""
    text, _, fix = str(message).partition(". ")
    return text + "." if fix else text, fix
