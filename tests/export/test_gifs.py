import random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mochiface.core.model.errors import MochifaceError
from mochiface.export.cast import EMOTIONS, Cast, Options
from mochiface.export.gif import encode_gif
from mochiface.export.gif_pack import EVERYTHING, export_gifs
from mochiface.export.portraits import Studio
from mochiface.packs.library import load_packs
from mochiface.paint.images import Painter
from tests.export.reading import at, gap, gif_frames, gif_structure, starts_ms

USUAL = Options(size=(240, 240), color=True)


@pytest.fixture(scope="module")
def pack(studio):
    return export_gifs(studio, USUAL)


def test_there_is_a_gif_for_each_emotion_and_state(pack):
    names = [*EMOTIONS, "idle", "listening", "talking", "error"]
    assert list(pack.files) == [f"{name}.gif" for name in names]
    assert len(set(pack.files.values())) == 24  # Idle is neutral.
    assert len(pack.report.states) == 7
    assert all(state == name for state, name in pack.report.states.items())


def test_the_usual_pack_fits_the_smallest_partition_and_the_report_is_true(pack):
    report = pack.report
    assert report.size_bytes == sum(map(len, pack.files.values())) < 2**20
    assert [fit.fits for fit in report.partitions] == [True] * 5
    for item in report.animations:
        delays = [patch.delay_ms for patch in gif_structure(pack.files[f"{item.name}.gif"]).patches]
        assert (item.frames, item.duration_ms) == (len(delays), sum(delays))


def test_every_gif_keeps_to_what_xiaozhi_decodes(pack):
    for data in pack.files.values():
        gif = gif_structure(data)
        assert (gif.version, gif.size, gif.palette[:3]) == (b"GIF89a", (240, 240), bytes(3))
        assert gif.application == b"NETSCAPE2.0\x01\x00\x00"
        assert gif.patches[0].box == (0, 0, 240, 240)
        for patch in gif.patches:
            assert (patch.flags, patch.disposal, patch.transparent) == (0, 1, 0)
            assert patch.starts_clear
            assert patch.delay_ms >= 20
            assert max(patch.box) <= 240


@pytest.mark.parametrize(
    ("mode", "options", "tolerance"),
    [
        ("cat", Options(size=(120, 90), color=True), 28),
        ("mochi", Options(size=(101, 67)), 0),
        ("hal", Options(size=(480, 480), color=True, glow=True, fps=3, only=["crying"]), 24),
    ],
)
def test_lvgl_shows_every_frame_at_its_time_twice_round(
    packs, lvgl_shows, mode, options, tolerance
):
    studio = Studio(packs, mode)
    cast, files = Cast(studio, options, EVERYTHING), export_gifs(studio, options).files
    loops = {name: cast.frames(name) for name in cast.portraits}
    # Hundredths of a second can put a change up to 5 ms late.
    times = {name: [ms + 10 for ms in starts_ms(loop, 2)] for name, loop in loops.items()}
    shown = lvgl_shows(options.size, [(files[f"{name}.gif"], times[name]) for name in loops])
    for (name, loop), screens in zip(loops.items(), shown, strict=True):
        assert screens[: len(loop)] == screens[len(loop) :], name
        decoded = gif_frames(files[f"{name}.gif"])
        for (frame, _), time_ms, screen in zip(loop, times[name], screens, strict=False):
            assert screen.tobytes() == at(decoded, time_ms).tobytes(), (name, time_ms)
            assert gap(screen, cast.painter.image(frame)).max() <= tolerance, (name, time_ms)


def test_lvgl_keeps_time_whatever_the_last_two_holds_are(studio, lvgl_shows):
    frames = [studio.expression(name).still() for name in ("happy", "sad", "angry")]
    painter, chance = Painter(), random.Random(1)
    holds = [[500], [20, 20, 900], [40, 900, 20], [30, 300, 70], [80, 80, 80]]
    holds += [[10 * chance.randint(6, 40) for _ in frames] for _ in range(10)]
    loops = [list(zip(frames, holds_ms, strict=False)) for holds_ms in holds]
    plays = [(encode_gif(loop, painter).data, range(0, 2500, 10)) for loop in loops]
    pictures = {frame: painter.image(frame).convert("RGB") for frame in frames}
    for loop, screens in zip(loops, lvgl_shows(painter.size, plays), strict=True):
        assert screens == [pictures[at(loop, ms)] for ms in range(0, 2500, 10)], loop


def test_a_gif_too_wide_for_lvgl_comes_with_a_warning(studio, lvgl_shows):
    wide = export_gifs(studio, Options(size=(481, 64), only=["error"]))
    [[screen]] = lvgl_shows((481, 64), [(wide.files["error.gif"], [0])])
    assert len(screen.getcolors()) == 1
    assert "480 px" in wide.report.warnings[0]
    assert not export_gifs(studio, Options(size=(480, 600), only=["error"])).report.warnings


@settings(max_examples=60)
@given(st.lists(st.integers(1, 120) | st.integers(1, 900_000), min_size=1, max_size=8))
def test_any_timing_keeps_its_total_in_delays_that_every_player_obeys(studio, holds_ms):
    frames = [studio.expression(name).still() for name in EMOTIONS[: len(holds_ms)]]
    gif = encode_gif(zip(frames, holds_ms, strict=True), Painter())
    delays = [patch.delay_ms for patch in gif_structure(gif.data).patches]
    assert sum(delays) == max(round(sum(holds_ms), -1), 20)
    assert 20 <= min(delays) <= max(delays) <= 60_000
    assert max(delays[-2:]) - min(delays[-2:]) <= 10


def test_the_glow_neither_bands_nor_flickers(studio):
    options = Options(size=(240, 240), color=True, glow=True, only=["crying"])
    cast = Cast(studio, options, ())
    decoded = gif_frames(export_gifs(studio, options).files["crying.gif"])
    loop, became = cast.frames("crying"), {}
    for (frame, _), time_ms in zip(loop[:12], starts_ms(loop), strict=False):
        ours, theirs = cast.painter.image(frame), at(decoded, time_ms)
        errors = gap(ours, theirs)
        # A 16-bit screen's own steps are 8 levels apart.
        assert np.percentile(errors[np.asarray(ours).any(axis=2)], 99) <= 8
        pairs = np.dstack([np.asarray(p.convert("RGBA")).view("<u4") for p in (ours, theirs)])
        for pair in np.unique(pairs.view("<u8")).tolist():
            assert became.setdefault(pair & 0xFFFFFFFF, pair) == pair
    assert len(became) > 500


def test_every_loop_comes_home(pack):
    for name, data in pack.files.items():
        pictures = [np.asarray(picture.convert("L"), int) for picture, _ in gif_frames(data)]
        steps = [np.abs(pictures[i] - pictures[i - 1]).sum() for i in range(len(pictures))]
        assert steps[0] <= 1.2 * max(steps[1:]) > 0, name


def test_a_short_loop_takes_no_breath_that_it_could_not_finish(home, write):
    write("scenes/still.json", {"name": "still", "keys": [{"breath": 3, "hold_ms": 1200}]})
    portrait = Studio(load_packs(home), "mochi").scene("still")
    assert len({Painter().image(frame).tobytes() for frame, _ in portrait.loop()}) == 1


@pytest.mark.parametrize("color", [True, False])
def test_chosen_colours_are_exact_and_beat_the_mode(packs, color):
    options = Options(color=color, eye_color="#12ab34", background="#fdfcfb", only=["neutral"])
    picture, _ = gif_frames(export_gifs(Studio(packs, "hal"), options).files["neutral.gif"])[0]
    commonest = [rgb for _, rgb in sorted(picture.getcolors(), reverse=True)[:2]]
    assert commonest == [(0xFD, 0xFC, 0xFB), (0x12, 0xAB, 0x34)]


def test_a_state_that_the_theme_shows_another_way_gets_its_own_file(packs):
    made = export_gifs(Studio(packs, "mochi", {"theme": "plain"}), Options())
    assert made.report.states["happy"] == "state_happy"
    assert made.report.states["listening"] == "listening"
    assert made.files["happy.gif"] != made.files["state_happy.gif"]
    assert len(made.files) == 28


def test_fit_gives_up_detail_only_as_needed_and_says_so(studio):
    options = Options(size=(160, 160), color=True, glow=True, only=["crying", "loving"])
    full = export_gifs(studio, options)
    assert export_gifs(studio, options, full.report.size_bytes) == full
    small = export_gifs(studio, options, full.report.size_bytes // 3)
    assert small.report.size_bytes <= full.report.size_bytes // 3
    assert "no glow" in small.report.notes[0]
    with pytest.raises(MochifaceError, match="do not fit in 2 KB"):
        export_gifs(studio, options, 2048)


def test_an_image_theme_keeps_its_timing_unless_a_rate_is_given(film_studio):
    studio = film_studio([30, 500, 30, 40, 200, 200])

    def delays(**more):
        data = export_gifs(studio, Options(only=["idle"], **more)).files["idle.gif"]
        return [length_ms for _, length_ms in gif_frames(data)]

    assert delays() == [30, 500, 30, 40, 200, 200]
    assert delays(fps=4) == [500, 250, 250]


def test_names_and_groups_choose_the_animations(studio, packs):
    def names(*only):
        return list(Cast(studio, Options(only=only), ()).portraits)

    assert names("happy", "state_happy", "merge", "scene_merge", "dizzy", "idle") == [
        "happy",
        "scene_merge",
        "dizzy",
        "idle",
    ]
    assert len(names("scenes")) == len(packs.library.scenes)
    assert names("expressions") == list(packs.library.expressions)
