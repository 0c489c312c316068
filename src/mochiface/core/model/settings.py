"""The settings that the character itself follows. They reach it as `settings` events."""

from __future__ import annotations

from typing import TYPE_CHECKING

from .rules import COLOR, FLAG, SECONDS, Rule, number, one_of, parse_hours, parsed_by, text

if TYPE_CHECKING:
    from typing import Any

_SLOW_SECONDS = number(1, 86400)

# Each setting's default and rule. None leaves the choice to the mode or the theme.
SETTINGS: dict[str, tuple[Any, Rule]] = {
    "name": ("Mochi", text(40)),
    "theme": (None, text(64, blank=True)),
    "eye_color": (None, COLOR),
    "speed": (None, number(0.01, 100)),
    "volume": (0.5, number(0, 1)),
    "mute": (False, FLAG),
    "captions": ("unheard", one_of("always", "unheard", "never")),
    "quiet_hours": ("22:00-08:00", parsed_by('a span such as "22:00-08:00", or ""', parse_hours)),
    "units": ("celsius", one_of("celsius", "fahrenheit")),
    "clock_hours": (24, Rule("12 or 24", lambda v: v in (12, 24))),
    "listening_seconds": (10, SECONDS),
    "listening_total_seconds": (30, SECONDS),
    "thinking_seconds": (30, SECONDS),
    "talking_seconds": (10, SECONDS),
    "happy_seconds": (1.2, SECONDS),
    "sad_seconds": (1.4, SECONDS),
    "ambient_seconds": (60, _SLOW_SECONDS),
    "slot_seconds": (30, _SLOW_SECONDS),
    "sleep_seconds": (1800, _SLOW_SECONDS),
}


def default_settings() -> dict[str, Any]:
    return {name: entry[0] for name, entry in SETTINGS.items()}
