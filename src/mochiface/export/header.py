"""`export header`: 1-bit frames and their timing, for Adafruit_GFX and U8g2."""

from dataclasses import replace

from mochiface.core.model.frames import Frame
from mochiface.export import c_source, next_steps
from mochiface.export.cast import Cast, Options
from mochiface.export.portraits import Studio
from mochiface.export.results import Export, Item

_LONGEST_HOLD_MS = 0xFFFF
_STEP_BYTES, _ANIMATION_BYTES = 4, 12
_MIRRORED = bytes(int(f"{byte:08b}"[::-1], 2) for byte in range(256))


def export_header(studio: Studio, options: Options, stem: str = c_source.USUAL_STEM) -> Export:
    """STEM.h, and a sketch for each library under examples/. By default it holds the states.

    Each row is padded to whole bytes. The header has both bit orders, and a program gets one.
    """
    c_source.checked_stem(stem)
    cast = Cast(studio, replace(options, color=False), ["states"])
    store = c_source.Store()
    step_rows, animation_rows, items = [], [], []
    first_step = 0
    for name in cast.portraits:
        before_bytes = store.size_bytes
        steps = _steps(cast.frames(name), cast, store)
        duration_ms = sum(hold_ms for _, hold_ms in steps)
        step_rows += [
            ", ".join(f"{{{bitmap}, {hold_ms}}}" for bitmap, hold_ms in steps[start : start + 8])
            for start in range(0, len(steps), 8)
        ]
        animation_rows.append(f"{{{first_step}, {len(steps)}, {duration_ms}}}")
        first_step += len(steps)
        table_bytes = _STEP_BYTES * len(steps) + _ANIMATION_BYTES
        size_bytes = store.size_bytes - before_bytes + table_bytes
        items.append(Item(name, len(steps), duration_ms, size_bytes))

    fields = c_source.common_fields(studio, cast) | {
        "stem": stem,
        "bitmap_count": len(store.numbers),
        "bitmap_bytes": store.size_bytes // len(store.numbers),
        "msb_first": "\n".join(map(_braced, store.numbers)),
        "lsb_first": "\n".join(_braced(bitmap.translate(_MIRRORED)) for bitmap in store.numbers),
        "steps": c_source.lines(step_rows),
        "animations": c_source.lines(animation_rows),
    }
    files = {f"{stem}.h": c_source.filled("bitmaps.h", fields)}
    for library in ("adafruit_gfx", "u8g2"):
        files[f"examples/{stem}_{library}.ino"] = c_source.filled(f"{library}.ino", fields)
    note = f"{first_step} frames share {len(store.numbers)} bitmaps."
    if options.size[0] > 128 or options.size[1] > 64:
        note += " The sketches are for 128x64 at most: change their `display` to your screen's."
    advice = ("Choose fewer with --only, or lower --fps.", "only", "fps")
    report = c_source.report(studio, cast, items, note, advice)
    return Export(files, replace(report, steps=next_steps.for_header(stem)))


def _steps(
    frames: list[tuple[Frame, int]], cast: Cast, store: c_source.Store
) -> list[tuple[int, int]]:
    """Each bitmap's number and how long it shows."""
    steps: list[tuple[int, int]] = []
    for frame, hold_ms in frames:
        bitmap = store.add(cast.painter.image(frame).tobytes())
        if steps and steps[-1][0] == bitmap:
            hold_ms += steps.pop()[1]
        while hold_ms > _LONGEST_HOLD_MS:
            steps.append((bitmap, _LONGEST_HOLD_MS))
            hold_ms -= _LONGEST_HOLD_MS
        steps.append((bitmap, hold_ms))
    return steps


def _braced(bitmap: bytes) -> str:
    return f" {{\n{c_source.byte_lines(bitmap)}\n }},"
