"""`export gifs`: a looping GIF for each of xiaozhi's emotions and each state."""

from collections.abc import Iterator
from dataclasses import replace

from mochiface.core.model.errors import MochifaceError
from mochiface.export import next_steps
from mochiface.export.cast import USUAL_FPS, Cast, Options
from mochiface.export.gif import Gif, encode_gif
from mochiface.export.portraits import Studio
from mochiface.export.results import Export, Item, Report, against_partitions, amount
from mochiface.problems import Problem, too_large

LVGL_WIDEST_PX = 480
EVERYTHING = ("emotions", "states")
_FLAT_COLORS, _MARKED_COLORS, _RICH_COLORS = 32, 64, 128

# What to give up, step by step, to save room: frames a second, colours, and the glow. The glow
# goes before the palette is so small that it would show rings.
_SAVINGS = ((12.5, 64, True), (12.5, 20, False), (10, 12, False), (7.5, 8, False), (5, 6, False))


def export_gifs(studio: Studio, options: Options, fit_bytes: int | None = None) -> Export:
    """Files named NAME.gif. With `fit_bytes`, it gives up detail until they total no more."""
    gifs, report = make_gifs(studio, options, fit_bytes)
    report = replace(
        report,
        partitions=against_partitions(report.size_bytes),
        notes=[
            *report.notes,
            "A xiaozhi board keeps its wake word and fonts in the same partition.",
        ],
        warnings=_lvgl_warnings(options.size),
        steps=next_steps.for_gifs(next(iter(gifs))),
    )
    return Export({f"{name}.gif": data for name, data in gifs.items()}, report)


def _lvgl_warnings(size: tuple[int, int]) -> list[str]:
    if size[0] <= LVGL_WIDEST_PX:
        return []
    return [
        f"LVGL 9.5 cannot open a GIF wider than {LVGL_WIDEST_PX} px, and these are {size[0]} px "
        "wide. xiaozhi's own decoder has no such limit."
    ]


def make_gifs(
    studio: Studio, options: Options, fit_bytes: int | None, *, shared: bool = False
) -> tuple[dict[str, bytes], Report]:
    """The GIFs by animation. If `shared`, identical ones count once, as they are stored once."""
    for attempt in _attempts(options):
        cast = Cast(studio, attempt, EVERYTHING)
        gifs: dict[str, Gif] = {}
        for name in cast.portraits:
            gifs[name] = gif_of(cast, name)
            if fit_bytes is not None and sum(_sizes_bytes(gifs, shared)) > fit_bytes:
                break
        else:
            items = [
                Item(name, gif.frames, gif.duration_ms, size_bytes)
                for (name, gif), size_bytes in zip(
                    gifs.items(), _sizes_bytes(gifs, shared), strict=True
                )
            ]
            notes = [] if attempt is options else [_what_was_given_up(attempt)]
            total_bytes = sum(item.size_bytes for item in items)
            report = Report(studio.mode.name, options.size, items, cast.states, total_bytes)
            return {name: gif.data for name, gif in gifs.items()}, replace(report, notes=notes)
    raise MochifaceError(
        too_large(
            f"The faces do not fit in {amount(fit_bytes or 0)}, even with the least detail.",
            "Lower --size, or choose fewer with --only.",
            "size",
            "only",
        )
    )


def gif_of(cast: Cast, name: str, most_frames: int | None = None) -> Gif:
    options = cast.options
    look, mode = cast.portraits[name].look, cast.portraits[name].mode
    flat_colors = _MARKED_COLORS if mode.marks else _FLAT_COLORS
    is_rich = options.glow or look.film or look.palette.shading
    most_colors = options.most_colors or (_RICH_COLORS if is_rich else flat_colors)
    return encode_gif(cast.frames(name)[:most_frames], cast.painter, most_colors, options.inks)


def _sizes_bytes(gifs: dict[str, Gif], shared: bool) -> list[int]:
    files = [gif.data for gif in gifs.values()]
    return [0 if shared and data in files[:i] else len(data) for i, data in enumerate(files)]


def _attempts(options: Options) -> Iterator[Options]:
    yield options
    for fps, most_colors, glow in _SAVINGS:
        if glow and not options.glow:
            continue
        yield replace(
            options,
            fps=min(fps, options.fps or USUAL_FPS),
            most_colors=min(most_colors, options.most_colors or most_colors),
            glow=glow,
        )


def _what_was_given_up(options: Options) -> str:
    flags = f"--fps {options.fps:g}"
    if options.color:
        flags += (
            f" --max-colors {options.most_colors}{' --glow' if options.glow else ', and no glow'}"
        )
    text, colors = (
        f"To fit, the faces were made with {flags}.",
        options.color and options.most_colors,
    )
    return Problem(text, "detail_lowered", fps=options.fps, colors=colors, glow=options.glow)
