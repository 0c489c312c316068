"""Records the set-up commands that a luma constructor sends, so that they can be sent again."""

import inspect
from collections.abc import Iterable
from functools import cache
from typing import Any

from .panel import KNOWN_MODULES, Device

# Whether it is a command rather than data, and its bytes.
Message = tuple[bool, bytes]


def startup_of(device: Device) -> tuple[Message, ...]:
    """What luma sends to a new panel of this kind and size, apart from clearing it.

    It is empty for a device that luma does not drive over a serial interface.
    """
    kinds = type(device).__mro__
    kind = next((each for each in kinds if each.__module__.startswith(KNOWN_MODULES)), object)
    if "serial_interface" not in _parameters(kind):
        return ()
    return _recorded(kind, device._w, device._h, device.mode, hasattr(device, "backlight"))


def replay(device: Device, messages: Iterable[Message]) -> None:
    for is_command, values in messages:
        if is_command:
            device._serial_interface.command(*values)
        else:
            device._serial_interface.data(list(values))


class _Recorder:
    def __init__(self) -> None:
        self.messages: list[Message] = []

    def command(self, *values: int) -> None:
        self.messages.append((True, bytes(values)))

    def data(self, values: Iterable[int]) -> None:
        self.messages.append((False, bytes(values)))


@cache
def _parameters(kind: type) -> frozenset[str]:
    return frozenset(inspect.signature(kind).parameters)


@cache
def _recorded(kind: type, width: int, height: int, mode: str, lit: bool) -> tuple[Message, ...]:
    recorder = _Recorder()
    known = _parameters(kind)
    wanted = {"width": width, "height": height, "mode": mode}
    options: dict[str, Any] = {name: value for name, value in wanted.items() if name in known}
    if lit:
        options["backlight"] = lambda _: None
    silent_kind = type(kind.__name__, (kind,), {"clear": lambda _: None, "cleanup": lambda _: None})
    try:
        device = silent_kind(serial_interface=recorder, **options)
    except Exception:
        # It needs options that only its owner knows. Drawing on it works all the same.
        return ()
    # luma's exit hook keeps every device for good, and its tables are large.
    vars(device).clear()
    return tuple(recorder.messages)
