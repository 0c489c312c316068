import pytest

from mochiface.core.model.errors import MochifaceError
from mochiface.core.model.events import STATES
from mochiface.export.cast import Cast, Options
from mochiface.export.gif_pack import export_gifs
from mochiface.export.lvgl import export_lvgl
from mochiface.export.portraits import Studio
from mochiface.paint.images import Painter
from tests.export.reading import at, gap, gif_frames, starts_ms


@pytest.fixture
def library(build):
    def compiled(made, compiler=("gcc", "-std=c99", "-pedantic")):
        return build(made.files, *compiler, "-shared", "-fPIC", "mochiface_faces.c")

    return compiled


def middles_ms(loop, loops=1):
    starts = starts_ms(loop, loops)
    return [start + length // 2 for start, (_, length) in zip(starts, loop * loops, strict=True)]


@pytest.mark.parametrize(
    ("theme", "options", "tolerance"),
    [
        ("default", Options(), 0),
        ("plain", Options(size=(61, 35)), 0),
        # Half a step of five bits, and LVGL's own rounding on the way back to eight.
        ("default", Options(size=(75, 50), color=True, glow=True, fps=6), 5),
    ],
)
def test_each_state_plays_our_frames(packs, library, lvgl_shows, theme, options, tolerance):
    studio = Studio(packs, "cat", {"theme": theme})
    cast = Cast(studio, options, ["states"])
    loops = {state: cast.frames(cast.states[state]) for state in STATES}
    plays = [(state, middles_ms(loop, 2)) for state, loop in loops.items()]
    shown = lvgl_shows(options.size, plays, "animimg", library(export_lvgl(studio, options)))
    for (state, loop), screens in zip(loops.items(), shown, strict=True):
        for (frame, _), screen in zip(loop * 2, screens, strict=True):
            assert gap(screen, cast.painter.image(frame)).max() <= tolerance, state


def test_it_builds_as_cpp_and_one_bit_takes_the_chosen_colours(studio, library, lvgl_shows):
    options = Options(eye_color="#f80", background="#012", only=["winking"])
    built = library(export_lvgl(studio, options), ("g++", "-std=c++17", "-xc++"))
    plays = [("winking", [0]), ("no such face", [0])]
    [screen], [later] = lvgl_shows(options.size, plays, "animimg", built)
    assert [rgb for _, rgb in sorted(screen.getcolors())] == [(255, 136, 0), (0, 17, 34)]
    assert later == screen


def test_uneven_holds_survive_the_single_duration(film_studio, library, lvgl_shows):
    studio = film_studio([40, 600, 80, 120])
    made, loop = export_lvgl(studio, Options(only=["idle"])), studio.state("idle").loop()
    times_ms = range(20, 1700, 40)
    [screens] = lvgl_shows((128, 64), [("idle", times_ms)], "animimg", library(made))
    assert screens == [Painter().image(at(loop, ms)).convert("RGB") for ms in times_ms]
    assert made.report.notes == ["4 descriptors in I1, for lv_animimg."]


def test_a_long_loop_keeps_within_the_pictures_that_animimg_can_count(studio, library, lvgl_shows):
    options = Options(fps=50, only=["loving"])
    made, loop = export_lvgl(studio, options), studio.expression("loving").loop(32)
    assert (made.report.animations[0].frames, len(loop)) == (125, 125)
    [screens] = lvgl_shows(options.size, [("loving", middles_ms(loop))], "animimg", library(made))
    assert screens == [Painter().image(frame).convert("RGB") for frame, _ in loop]


def test_a_long_film_is_thinned_to_as_many(film_studio):
    [item] = export_lvgl(film_studio([30] * 200), Options(only=["idle"])).report.animations
    assert (item.frames, item.duration_ms) == (127, 6000)


def test_embedded_gifs_play_as_the_files_do(studio, library, lvgl_shows):
    options = Options(size=(96, 96), color=True, only=["talking", "error"])
    loops = {n[:-4]: gif_frames(data) for n, data in export_gifs(studio, options).files.items()}
    plays = [(name, middles_ms(loop, 2)) for name, loop in loops.items()]
    built = library(export_lvgl(studio, options, as_gifs=True))
    for loop, screens in zip(
        loops.values(), lvgl_shows((96, 96), plays, "gif", built), strict=True
    ):
        assert [s.tobytes() for s in screens] == [picture.tobytes() for picture, _ in loop * 2]


def test_more_than_any_flash_holds_is_refused(studio):
    with pytest.raises(MochifaceError, match="over 32 MB"):
        export_lvgl(studio, Options(size=(1024, 1024), color=True))
