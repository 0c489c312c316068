import threading

import pytest

from mochiface.disk import home_lock
from mochiface.runtime.runtime import Runtime
from mochiface.runtime.settings import load_settings
from tests.driving import box, islands, pixels, until


@pytest.fixture
def runtime(home):
    runtime = Runtime(home, None, 0)
    runtime.settings_store.remembers = True
    runtime.start([])
    yield runtime
    runtime.close()


def send(runtime, event, **fields):
    return runtime.loop.send(runtime.event(event, fields)).result()


def eye_width(runtime):
    return box(islands(pixels(runtime.loop.frame()))[0])[2]


def test_an_edit_shows_and_a_broken_edit_keeps_the_last_good_version(runtime, write):
    still = {"gaze": [0, 0], "blinks": False}
    path = write("expressions/neutral.json", {"pose": {"width": 12}, **still})
    until(lambda: eye_width(runtime) == 12)

    write("expressions/neutral.json", '{"pose": {"width": 20,')
    (warning,) = until(runtime.warnings.current)
    assert warning.startswith(f"{path}: Not valid JSON")
    assert runtime.packs.library.expressions["neutral"].keys[0].pose[2] == 12 * 256

    path.unlink()
    until(lambda: eye_width(runtime) == 30 and not runtime.warnings.current())


def test_edited_settings_apply_and_broken_ones_change_nothing(runtime, write):
    context = runtime.loop.engine.character.context
    write("settings.toml", 'mode = "cat"\nspeed = 2\n')
    until(lambda: (context.mode.name, context.settings["speed"]) == ("cat", 2))
    write("settings.toml", 'mode = "hal"\nspeed = 0\n')
    assert "speed must be" in until(runtime.warnings.current)[0]
    assert (context.mode.name, context.settings["speed"]) == ("cat", 2)
    write("settings.toml", "")
    until(lambda: (context.mode.name, context.settings["speed"]) == ("mochi", None))


def test_turning_starters_off_leaves_only_recordings(runtime, write):
    write("settings.toml", "starter_sounds = false\n")
    until(lambda: {name[:5] for name in runtime.packs.library.sounds} == {"ring/"})


def test_the_last_of_many_quick_choices_is_saved_and_stays(runtime, home):
    for name in ("cat", "hal", "k9", "marvin"):
        send(runtime, "mode", name=name)
    send(runtime, "settings", volume=0.2)
    until(lambda: load_settings(home).volume == 0.2)
    runtime.watcher.check()
    send(runtime, "blink")
    assert load_settings(home).mode == runtime.loop.engine.character.context.mode.name == "marvin"
    assert Runtime(home, None, 0).loop.engine.character.context.mode.name == "marvin"


def test_deleting_the_current_mode_falls_back_to_the_default(runtime, write):
    path = write("modes/owl/mode.json", {"name": "owl"})
    until(lambda: "owl" in runtime.packs.library.modes)
    send(runtime, "mode", name="owl")
    path.unlink()
    until(lambda: runtime.loop.engine.character.context.mode.name == "mochi")


def taken_up(runtime):
    """The mode, the theme and the warnings, once the home folder has been looked at."""
    runtime.watcher.check()
    send(runtime, "blink")
    context = runtime.loop.engine.character.context
    return context.mode.name, context.theme.name, runtime.warnings.current()


def test_a_mode_that_goes_is_missed_and_comes_back_unless_another_is_chosen(runtime, write):
    path = write("modes/owl/mode.json", {"name": "owl"})
    taken_up(runtime)
    send(runtime, "mode", name="owl")
    path.unlink()
    assert taken_up(runtime) == ("mochi", "default", ["The mode 'owl' has gone. Using mochi."])
    write(path, {"name": "owl"})
    assert taken_up(runtime) == ("owl", "default", [])

    path.unlink()
    taken_up(runtime)
    send(runtime, "mode", name="cat")
    write(path, {"name": "owl"})
    assert taken_up(runtime) == ("cat", "default", [])


@pytest.mark.parametrize("before_the_start", [True, False])
def test_a_chosen_mode_and_theme_are_used_once_they_are_mended(request, write, before_the_start):
    if not before_the_start:
        request.getfixturevalue("runtime")
    write("modes/owl/mode.json", "{")
    write("settings.toml", 'mode = "owl"\ntheme = "amber"\n')
    runtime = request.getfixturevalue("runtime")
    assert taken_up(runtime)[:2] == ("mochi", "default")
    write("modes/owl/mode.json", {"name": "owl"})
    write("themes/amber/theme.json", {})
    assert taken_up(runtime) == ("owl", "amber", [])


def test_a_saved_mode_that_has_gone_gives_the_default_and_says_so(home, write):
    write("settings.toml", 'mode = "owl"\n')
    runtime = Runtime(home, None, 0)
    assert runtime.loop.engine.character.context.mode.name == "mochi"
    assert runtime.warnings.current() == ["The saved mode 'owl' has gone. Using mochi."]
    assert load_settings(home).mode == "owl"


def test_overflow_is_counted_and_logged(runtime, caplog):
    def flood():
        for _ in range(200):
            runtime.post("cube_moved")
        return True

    until(lambda: runtime.loop.engine.character.world.time_of_day_ms(0) is not None)
    runtime.loop.wait_until(flood)
    until(lambda: "72 have been dropped" in caplog.text)


def test_half_of_a_change_is_never_taken_up(runtime, home, write):
    seen = []
    runtime.watcher.on_files.append(
        lambda: seen.append({"owl", "bat"} & {*runtime.packs.library.modes})
    )
    with home_lock(home):
        write("modes/owl/mode.json", {"name": "owl"})
        until(lambda: runtime.watcher.seen.files)
        (checker := threading.Thread(target=runtime.watcher.check)).start()
        checker.join(0.5)
        write("modes/bat/mode.json", {"name": "bat"})
    checker.join()
    assert seen
    assert all(modes == {"owl", "bat"} for modes in seen)
