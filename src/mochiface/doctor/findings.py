"""What a check of the set-up is given, and what it finds."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from mochiface.runtime.settings import Settings


@dataclass(frozen=True, kw_only=True)
class Exam:
    """`bodies` are the names to check, and `root` is where /dev and /sys are."""

    home: Path
    settings: Settings
    bodies: tuple[str, ...]
    root: Path


@dataclass(frozen=True)
class Finding:
    """A fault stops something that was asked for from working. After a warning, it still runs."""

    verdict: Literal["ok", "warning", "fault"]
    subject: str
    text: str
    fix: str = ""


def fine(subject: str, text: str) -> Finding:
    return Finding("ok", subject, text)


def warning(subject: str, text: str, fix: str) -> Finding:
    return Finding("warning", subject, text, fix)


def fault(subject: str, text: str, fix: str) -> Finding:
    return Finding("fault", subject, text, fix)


def text_and_fix(message: object) -> tuple[str, str]:
    """Our messages say what is wrong, and then what to do."""
    text, _, fix = str(message).partition(". ")
    return text + "." if fix else text, fix
