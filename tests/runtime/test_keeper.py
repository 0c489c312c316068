import pytest

from mochiface.runtime.settings import load_settings
from mochiface.runtime.stage import Stage
from tests.driving import box, islands, pixels, until


@pytest.fixture
def stage(home):
    stage = Stage(home, None, 0)
    stage.remember_choices()
    stage.start([])
    yield stage
    stage.close()


def send(stage, event, **fields):
    return stage.loop.send(stage.event(event, fields)).result()


def eye_width(stage):
    return box(islands(pixels(stage.loop.frame()))[0])[2]


def test_an_edit_shows_and_a_broken_edit_keeps_the_last_good_version(stage, write):
    still = {"gaze": [0, 0], "blinks": False}
    path = write("expressions/neutral.json", {"pose": {"width": 12}, **still})
    until(lambda: eye_width(stage) == 12)

    write("expressions/neutral.json", '{"pose": {"width": 20,')
    (warning,) = until(stage.notices.current)
    assert warning.startswith(f"{path}: Not valid JSON")
    assert stage.shelf.library.expressions["neutral"].keys[0].pose[2] == 12 * 256

    path.unlink()
    until(lambda: eye_width(stage) == 30 and not stage.notices.current())


def test_edited_settings_apply_and_broken_ones_change_nothing(stage, write):
    context = stage.character.context
    write("settings.toml", 'mode = "cat"\nspeed = 2\n')
    until(lambda: (context.mode.name, context.settings["speed"]) == ("cat", 2))
    write("settings.toml", 'mode = "hal"\nspeed = 0\n')
    assert "speed must be" in until(stage.notices.current)[0]
    assert (context.mode.name, context.settings["speed"]) == ("cat", 2)
    write("settings.toml", "")
    until(lambda: (context.mode.name, context.settings["speed"]) == ("mochi", None))


def test_turning_starters_off_leaves_only_recordings(stage, write):
    write("settings.toml", "starter_sounds = false\n")
    until(lambda: not stage.shelf.library.sounds)


def test_the_last_of_many_quick_choices_is_saved_and_stays(stage, home):
    for name in ("cat", "hal", "k9", "marvin"):
        send(stage, "mode", name=name)
    send(stage, "settings", volume=0.2)
    until(lambda: load_settings(home).volume == 0.2)
    stage.keeper.check()
    send(stage, "blink")
    assert load_settings(home).mode == stage.character.context.mode.name == "marvin"
    assert Stage(home, None, 0).character.context.mode.name == "marvin"


def test_deleting_the_current_mode_falls_back_to_the_default(stage, write):
    path = write("modes/owl/mode.json", {"name": "owl"})
    until(lambda: "owl" in stage.shelf.library.modes)
    send(stage, "mode", name="owl")
    path.unlink()
    until(lambda: stage.character.context.mode.name == "mochi")


def taken_up(stage):
    """The mode, the theme and the warnings, once the home folder has been looked at."""
    stage.keeper.check()
    send(stage, "blink")
    context = stage.character.context
    return context.mode.name, context.theme.name, stage.notices.current()


def test_a_mode_that_goes_is_missed_and_comes_back_unless_another_is_chosen(stage, write):
    path = write("modes/owl/mode.json", {"name": "owl"})
    taken_up(stage)
    send(stage, "mode", name="owl")
    path.unlink()
    assert taken_up(stage) == ("mochi", "default", ["The mode 'owl' has gone. Using mochi."])
    write(path, {"name": "owl"})
    assert taken_up(stage) == ("owl", "default", [])

    path.unlink()
    taken_up(stage)
    send(stage, "mode", name="cat")
    write(path, {"name": "owl"})
    assert taken_up(stage) == ("cat", "default", [])


@pytest.mark.parametrize("before_the_start", [True, False])
def test_a_chosen_mode_and_theme_are_worn_once_they_are_mended(request, write, before_the_start):
    if not before_the_start:
        request.getfixturevalue("stage")
    write("modes/owl/mode.json", "{")
    write("settings.toml", 'mode = "owl"\ntheme = "amber"\n')
    stage = request.getfixturevalue("stage")
    assert taken_up(stage)[:2] == ("mochi", "default")
    write("modes/owl/mode.json", {"name": "owl"})
    write("themes/amber/theme.json", {})
    assert taken_up(stage) == ("owl", "amber", [])


def test_a_saved_mode_that_has_gone_gives_the_default_and_says_so(home, write):
    write("settings.toml", 'mode = "owl"\n')
    stage = Stage(home, None, 0)
    assert stage.character.context.mode.name == "mochi"
    assert stage.notices.current() == ["The saved mode 'owl' has gone. Using mochi."]
    assert load_settings(home).mode == "owl"


def test_overflow_is_counted_and_logged(stage, caplog):
    def flood():
        for _ in range(200):
            stage.post("cube_moved")
        return True

    until(lambda: stage.character.world.time_of_day_ms(0) is not None)
    stage.loop.wait_until(flood)
    until(lambda: "72 have been dropped" in caplog.text)
