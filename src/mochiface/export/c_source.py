"""The pieces of generated C that the header and the LVGL export share."""

import re
from collections.abc import Iterable
from importlib.resources import files
from string import Template

from mochiface.core.model.errors import MochifaceError
from mochiface.export.cast import Cast
from mochiface.export.portraits import Studio
from mochiface.export.results import MB, SIGNATURE, Item, Report, amount
from mochiface.packs.names import ascii_name
from mochiface.problems import too_large

USUAL_STEM = "mochiface_faces"
MAX_BYTES = 32 * MB

_USUAL_PROGRAM_BYTES = 1 * MB
_BYTES_PER_LINE = 32
# What the exports and their sketches include. A file beside them would be found first.
_INCLUDED = (
    "lvgl", "stddef", "stdint", "string", "arduino", "wire", "adafruit_gfx", "adafruit_ssd1306",
    "u8g2lib",
)  # fmt: skip
_STEM = re.compile(r"[\w\x80-\U0010ffff][\w. \x80-\U0010ffff-]{0,99}")
_PLAIN = re.compile(rb"[A-Za-z0-9 _.,:;!'()+-]")


class Store:
    """Numbers pictures in order of first use, and keeps identical ones once."""

    def __init__(self) -> None:
        self.numbers: dict[bytes, int] = {}
        self.size_bytes = 0

    def add(self, picture: bytes) -> int:
        if picture not in self.numbers:
            self.numbers[picture] = len(self.numbers)
            self.size_bytes += len(picture)
            if self.size_bytes > MAX_BYTES:
                raise MochifaceError(
                    too_large(
                        f"These frames take over {amount(MAX_BYTES)}, more than a board's flash.",
                        "Choose fewer with --only, or lower --size or --fps.",
                        "only",
                        "size",
                        "fps",
                    )
                )
        return self.numbers[picture]


def checked_stem(stem: str) -> str:
    """Refuses a file name that could not stand in an #include."""
    if not (stem.isprintable() and _STEM.fullmatch(stem)):
        raise MochifaceError(
            f"{stem[:100]!r} cannot name a C file: use letters, digits, _ and -, as in faces.h."
        )
    if stem.lower() in _INCLUDED:
        raise MochifaceError(f"A file named {stem}.h would hide a library's. Choose another name.")
    return stem


def literal(text: str) -> str:
    """A string literal. Quotes, comment marks, trigraphs and line ends all become octal escapes."""
    each = (bytes([byte]) for byte in text.encode(errors="replace"))
    return '"' + "".join(b.decode() if _PLAIN.match(b) else f"\\{b[0]:03o}" for b in each) + '"'


def byte_lines(data: bytes) -> str:
    return "\n".join(
        "  0x" + data[start : start + _BYTES_PER_LINE].hex(",").replace(",", ",0x") + ","
        for start in range(0, len(data), _BYTES_PER_LINE)
    )


def lines(rows: Iterable[str]) -> str:
    """The items of an initialiser or an enum, one to a line."""
    return "\n".join(f"  {row}," for row in rows)


def constants(names: Iterable[str]) -> dict[str, str]:
    """A distinct identifier for each animation: `slow-blink` is MOCHIFACE_FACE_SLOW_BLINK."""
    found: dict[str, str] = {}
    for name in names:
        constant = "MOCHIFACE_FACE_" + re.sub(r"[^A-Z0-9]", "_", ascii_name(name).upper())
        while constant in found.values():
            constant += "_"
        found[name] = constant
    return found


def common_fields(studio: Studio, cast: Cast) -> dict[str, object]:
    """What every template may use. A state that was left out of the export has no constant."""
    names = constants(cast.portraits)
    return {
        "signature": f"{SIGNATURE}.",
        "mode": literal(studio.mode.name),
        "description": literal(studio.mode.description),
        "width": cast.options.size[0],
        "height": cast.options.size[1],
        "faces": lines(names.values()),
        "names": lines(map(literal, names)),
        "states": "\n".join(
            f"#define MOCHIFACE_STATE_{state.upper()} {names[name]}"
            for state, name in cast.states.items()
        ),
    }


def filled(template: str, fields: dict[str, object]) -> bytes:
    source = files("mochiface.export").joinpath("templates", template).read_text("utf-8")
    return Template(source).substitute(fields).encode()


def report(
    studio: Studio, cast: Cast, items: list[Item], note: str, advice: tuple[str, ...]
) -> Report:
    """`advice` says how to shrink an export that is too large, as `too_large` takes it."""
    size_bytes = sum(item.size_bytes for item in items)
    reason = f"{amount(size_bytes)} is more than many boards have room for in a program."
    warning: str = too_large(reason, *advice)
    warnings = [warning] if size_bytes > _USUAL_PROGRAM_BYTES else []
    mode, size = studio.mode.name, cast.options.size
    return Report(mode, size, items, cast.states, size_bytes, notes=[note], warnings=warnings)
