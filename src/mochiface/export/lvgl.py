"""`export lvgl`: LVGL 9 image descriptors, and tables of animations and states."""

from dataclasses import replace

from PIL import Image

from mochiface.core.model.errors import MochifaceError
from mochiface.export import c_source, next_steps
from mochiface.export.cast import Cast, Options
from mochiface.export.gif_pack import LVGL_WIDEST_PX, make_gifs
from mochiface.export.portraits import Studio
from mochiface.export.results import Export, Item
from mochiface.problems import too_large

MOST_SLOTS = 127  # lv_animimg counts its pictures in an int8_t.

_DESCRIPTOR_BYTES, _POINTER_BYTES = 28, 4
_IMAGE = """\
static const LV_ATTRIBUTE_MEM_ALIGN LV_ATTRIBUTE_LARGE_CONST uint8_t data_{number}[] = {{
{data}
}};
static const lv_image_dsc_t image_{number} = IMAGE(data_{number});
"""


def export_lvgl(
    studio: Studio, options: Options, stem: str = c_source.USUAL_STEM, *, as_gifs: bool = False
) -> Export:
    """STEM.h and STEM.c. By default they hold the states.

    The pictures are I1, or RGB565 in colour, for `lv_animimg`. It gives each the same time, so a
    long hold repeats a pointer. With `as_gifs`, each animation is one GIF for `lv_gif`.
    """
    c_source.checked_stem(stem)
    options = replace(options, only=options.only or ["states"])
    width = options.size[0]
    if as_gifs and width > LVGL_WIDEST_PX:
        raise MochifaceError(
            too_large(
                f"LVGL 9.5 cannot open a GIF wider than {LVGL_WIDEST_PX} px.",
                "Lower --size, or leave out --gif.",
                "size",
                "no_gif",
            )
        )
    cast = Cast(studio, options, ())
    store = c_source.Store()
    if as_gifs:
        color_format, stride = "RAW", 0
        slots, items = _as_gifs(studio, options, store)
    else:
        color_format, stride = ("RGB565", 2 * width) if options.color else ("I1", (width + 7) // 8)
        slots, items = _as_pictures(cast, store)

    names = c_source.constants(cast.portraits)
    fields = c_source.common_fields(studio, cast) | {
        "stem": stem,
        "color_format": color_format,
        "stride": stride,
        "widget": "lv_gif" if as_gifs else "lv_animimg",
        "play": c_source.filled(f"lvgl_{'gif' if as_gifs else 'animimg'}.c", {}).decode().rstrip(),
        "images": "\n".join(
            _IMAGE.format(number=number, data=c_source.byte_lines(data))
            for data, number in store.numbers.items()
        ),
        "slots": "\n".join(_slot_array(place, numbers) for place, numbers in enumerate(slots)),
        "animations": c_source.lines(
            f"{{{c_source.literal(item.name)}, frames_{i}, {len(slots[i])}, {item.duration_ms}}}"
            for i, item in enumerate(items)
        ),
        "state_rows": c_source.lines(
            f"{{{c_source.literal(state)}, &mochiface_animations[{names[name]}]}}"
            for state, name in cast.states.items()
        ),
    }
    files = {f"{stem}.{kind}": c_source.filled(f"lvgl.{kind}", fields) for kind in "hc"}
    note = f"{len(store.numbers)} descriptors in {color_format}, for {fields['widget']}."
    advice: tuple[str, ...] = ("Choose fewer with --only.", "only")
    if not as_gifs:
        advice = ("Choose fewer with --only, or use --gif: it is far smaller.", "only", "gif")
    report = c_source.report(studio, cast, items, note, advice)
    steps = next_steps.for_lvgl(stem, c_source.literal(items[0].name), as_gifs)
    return Export(files, replace(report, steps=steps))


def _as_pictures(cast: Cast, store: c_source.Store) -> tuple[list[list[int]], list[Item]]:
    # An I1 picture starts with its two colours, each as blue, green, red and opacity.
    inks = b"".join((0xFF << 24 | ink).to_bytes(4, "little") for ink in cast.options.inks)
    slots, items = [], []
    for name, portrait in cast.portraits.items():
        before_bytes = _flash_bytes(store)
        pictures = map(cast.painter.image, cast.even_frames(name, MOST_SLOTS))
        numbers = [
            store.add(_rgb565(picture) if cast.options.color else inks + picture.tobytes())
            for picture in pictures
        ]
        slots.append(numbers)
        size_bytes = _flash_bytes(store) - before_bytes + _POINTER_BYTES * len(numbers)
        items.append(Item(name, len(numbers), portrait.loop_ms, size_bytes))
    return slots, items


def _as_gifs(
    studio: Studio, options: Options, store: c_source.Store
) -> tuple[list[list[int]], list[Item]]:
    gifs, report = make_gifs(studio, options, None, shared=True)
    return [[store.add(data)] for data in gifs.values()], report.animations


def _flash_bytes(store: c_source.Store) -> int:
    return store.size_bytes + _DESCRIPTOR_BYTES * len(store.numbers)


def _slot_array(place: int, numbers: list[int]) -> str:
    rows = (
        ", ".join(f"&image_{number}" for number in numbers[start : start + 8])
        for start in range(0, len(numbers), 8)
    )
    return f"static const void *const frames_{place}[] = {{\n{c_source.lines(rows)}\n}};"


def _rgb565(picture: Image.Image) -> bytes:
    import numpy as np

    levels = np.asarray(picture, np.uint16)
    red, green, blue = (
        (levels[..., channel] * top + 127) // 255 for channel, top in enumerate((31, 63, 31))
    )
    return bytes((red << 11 | green << 5 | blue).astype("<u2").tobytes())
