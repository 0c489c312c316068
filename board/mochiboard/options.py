"""Reads config.py. A value that is wrong is reported, and the usual one takes its place."""

from __future__ import annotations

import io
import sys
from typing import TYPE_CHECKING

from mochiface.core.model.errors import MochifaceError
from mochiface.core.model.rules import FLAG, Rule, number, one_of, text

if TYPE_CHECKING:
    from typing import Any

    from .console import Console


def read_options(console: Console) -> dict[str, Any]:
    pin, byte = _integer(0, 56), _integer(0, 255)
    pins = Rule(
        "three pins, as in (26, 25, 27)",
        lambda v: isinstance(v, (tuple, list)) and len(v) == 3 and all(map(pin.allows, v)),
    )
    known: dict[str, tuple[Any, Rule]] = {
        "DISPLAY": ("ssd1306", one_of("ssd1306", "sh1106")),
        "DISPLAY_HEIGHT": (64, Rule("64 or 32", lambda v: byte.allows(v) and v in (64, 32))),
        "DISPLAY_ADDRESS": (0x3C, _integer(8, 119)),
        "UPSIDE_DOWN": (False, FLAG),
        "CONTRAST": (207, byte),
        "SDA_PIN": (21, pin),
        "SCL_PIN": (22, pin),
        "TOUCH_PIN": (None, pin),
        "TOUCH_KIND": ("pad", one_of("pad", "button", "bare")),
        "AMPLIFIER_PINS": (None, pins),
        "WIFI_NAME": ("", text(32, blank=True)),
        "WIFI_PASSWORD": ("", text(64, blank=True)),
        "NTP_HOST": ("pool.ntp.org", text(253)),
        "UTC_OFFSET_HOURS": (0, number(-12, 14)),
        "SUMMER_TIME": (None, one_of("eu", "us", "au", "nz")),
    }
    options = {name: known[name][0] for name in known}
    for name, value in _config(console).items():
        try:
            if name in known and value is not None:
                # The value is never shown, since it may be the password.
                if not known[name][1].allows(value):
                    raise MochifaceError(f"must be {known[name][1].wanted}")
                options[name] = value
            elif name.isupper() and name not in known:
                raise MochifaceError("is not a setting")
        except MochifaceError as error:
            console.complain("config", f"{name} in config.py {error}.")
    return options


def _integer(low: int, high: int) -> Rule:
    return Rule(
        f"a whole number from {low} to {high}", lambda v: type(v) is int and low <= v <= high
    )


def _config(console: Console) -> dict[str, Any]:
    try:
        return dict(__import__("config").__dict__)
    except MemoryError:
        raise
    except Exception as error:
        # The error's own words could quote a password that lacks its quotation marks.
        traceback = io.StringIO()
        sys.print_exception(error, traceback)  # type: ignore[attr-defined]
        after = traceback.getvalue().partition('config.py", line ')[2]
        where = " at line " + after.split()[0].strip(",") if after else ""
        console.complain("config", f"config.py cannot be read{where}. Using the usual values.")
        return {}
    finally:
        sys.modules.pop("config", None)
