import subprocess
import sys
import threading
import tomllib

import pytest

from mochiface import MochifaceError, Robot
from mochiface.runtime import home_watcher, settings_store
from mochiface.runtime.runtime import Runtime
from mochiface.runtime.settings import load_settings, save_settings
from mochiface.runtime.settings_store import SettingsStore
from mochiface.runtime.warnings import Warnings
from tests.driving import until


@pytest.fixture
def start(silent_home):
    robots = []

    def start(**options):
        robots.append(Robot(body=[], **options))
        return robots[-1], robots[-1]._runtime

    yield start
    for robot in robots:
        robot.close()


@pytest.fixture
def full_disk(monkeypatch):
    """Set its `is_full` to False to make room."""

    def fsync(_):
        if fsync.is_full:
            raise OSError(28, "No space left on device")

    fsync.is_full = True
    monkeypatch.setattr("os.fsync", fsync)
    return fsync


def test_the_settings_hold_what_events_changed_even_if_nothing_is_saved(start, home):
    before = (home / "settings.toml").read_text()
    robot, runtime = start()
    robot.send("settings", volume=0.2, name="Pip")
    robot.send("mode", name="cat")
    now = runtime.settings
    assert (now.volume, now.character["name"], now.mode) == (0.2, "Pip", "cat")
    robot.send("settings", volume=None)
    assert (runtime.settings.volume, now.volume) == (0.5, 0.2)
    robot.close()
    assert (home / "settings.toml").read_text() == before


def test_a_change_reaches_the_character_and_the_subscribers(start):
    _, runtime = start()
    calls = []
    runtime.settings_store.subscribe(lambda old, new: 1 / 0)
    runtime.settings_store.subscribe(lambda old, new: calls.append((old.place, new.place)))
    runtime.settings_store.change({"place": " ", "mode": "cat", "mute": True})
    assert runtime.settings.mute
    until(lambda: runtime.snapshot().settings["mute"] and runtime.snapshot().mode.name == "cat")
    assert until(lambda: calls) == [("", " ")]


def test_a_bad_change_changes_nothing(home):
    store = SettingsStore(home, Warnings())
    for bad in ({"volume": 7}, {"volum": 1}, {"mute.deep": 1}, {"place": "\ud83d"}, {"a.b": {1}}):
        with pytest.raises(MochifaceError):
            store.change({"mute": True} | bad, save=True)
    store.close()
    assert not store.current.mute
    assert not store.path.exists()


def test_only_what_is_asked_for_is_saved(home):
    store = SettingsStore(home, Warnings())
    store.change({"volume": 0.1})
    store.change({"mute": True}, save=True)
    store.remembers = True
    store.change({"name": "Pip"})
    store.change({"mode": "cat"}, save=False)
    store.close()
    assert tomllib.loads(store.path.read_text()) == {"mute": True, "name": "Pip"}
    assert (store.current.volume, store.current.mode) == (0.1, "cat")


def test_an_edit_of_the_file_replaces_an_unsaved_change_of_that_setting_alone(home, write):
    store = SettingsStore(home, Warnings())
    store.change({"volume": 0.1, "mute": True})
    write("settings.toml", "volume = 0.9\n")
    store.reload()
    assert (store.current.volume, store.current.mute) == (0.9, True)


def test_a_mode_given_at_the_start_is_current_but_not_saved(start, home):
    robot, runtime = start(mode="hal", remember=True)
    robot.send("settings", mute=True)
    robot.close()
    assert (runtime.settings.mode, load_settings(home).mode) == ("hal", "mochi")


def test_events_and_changes_from_many_threads_end_in_agreement(start, home):
    robot, runtime = start(remember=True)

    def drag(set_volume, offset):
        for step in range(100):
            set_volume(step / 101 + offset)

    ways = [
        lambda volume: robot.send("settings", volume=volume),
        lambda volume: runtime.settings_store.change({"volume": volume}),
    ]
    threads = [threading.Thread(target=drag, args=(ways[n % 2], n / 1000)) for n in range(4)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    runtime.settings_store.publish()
    robot.send("blink")
    volume = runtime.snapshot().settings["volume"]
    robot.close()
    assert volume == runtime.settings.volume == load_settings(home).volume > 0.98


def test_a_change_outlasts_a_flood_of_events(home):
    runtime = Runtime(home, None, 0)
    runtime.settings_store.change({"mute": True})
    runtime.settings_store.publish()
    for _ in range(200):
        runtime.post("settings", volume=0.1)
    runtime.start([])
    try:
        until(lambda: runtime.snapshot().settings["mute"] and runtime.snapshot().dropped_events)
    finally:
        runtime.close()


def test_a_dragged_slider_is_saved_in_few_writes_and_with_no_scan(start, home, monkeypatch):
    monkeypatch.setattr(home_watcher, "WHEN_WATCHING", (600, 1))
    monkeypatch.setattr(settings_store, "SAVE_GAP_SECONDS", 600)
    robot, runtime = start(remember=True)
    until(lambda: runtime.watcher._is_watching and runtime.watcher._next_scan)
    saves, scans = [], []
    monkeypatch.setattr(home_watcher, "scan_home", scans.append)
    monkeypatch.setattr(
        settings_store, "save_settings", lambda *given: saves.append(save_settings(*given))
    )
    for step in range(101):
        robot.send("settings", volume=step / 100)
    save_settings(home, {"name": "Pip"})
    until(lambda: runtime.settings.character["name"] == "Pip")
    robot.close()
    assert load_settings(home).volume == 1
    assert len(saves) <= 2
    assert not scans


def test_a_failed_save_is_tried_again(start, home, full_disk, monkeypatch):
    monkeypatch.setattr(settings_store, "RETRY_SECONDS", 0.02)
    robot, runtime = start(remember=True)
    robot.send("mode", name="cat")
    assert "No space left" in until(runtime.warnings.current)[0]
    robot.send("settings", mute=True)
    full_disk.is_full = False
    until(lambda: load_settings(home).mute and not runtime.warnings.current())
    assert load_settings(home).mode == "cat"


def test_choices_made_while_the_file_is_broken_are_saved_when_it_is_mended(home, write):
    store = SettingsStore(home, warnings := Warnings())
    write("settings.toml", "volume = ")
    store.change({"volume": 0.1, "mode": "cat"}, save=True)
    store.flush()
    assert store.path.read_text() == "volume = "
    write("settings.toml", "volume = 0.9\n")
    store.flush()
    assert tomllib.loads(store.path.read_text()) == {"volume": 0.9, "mode": "cat"}
    assert (store.current.volume, warnings.current()) == (0.9, [])


def test_a_save_that_is_waited_for_raises_and_changes_nothing(home, full_disk):
    store = SettingsStore(home, Warnings())
    with pytest.raises(MochifaceError, match="No space left"):
        store.save({"mute": True})
    assert not store.current.mute


def test_two_robots_on_one_home_keep_and_follow_each_others_choices(start, home):
    (first, one), (second, other) = start(remember=True), start(remember=True)
    for step in range(1, 13):
        first.send("settings", volume=step / 20)
        second.send("settings", speed=step)
        savers = [threading.Thread(target=each.settings_store.flush) for each in (one, other)]
        for saver in savers:
            saver.start()
        for saver in savers:
            saver.join()
        saved = load_settings(home)
        assert (saved.volume, saved.character["speed"]) == (step / 20, step)
    until(lambda: one.snapshot().settings == other.snapshot().settings == saved.character)


SAVER = """
import sys
from pathlib import Path
from mochiface.runtime.runtime import Runtime
from mochiface.runtime.settings import save_settings
print(flush=True), input()
for number in range(20):
    save_settings(Path(sys.argv[1]), {f"{sys.argv[2]}.n{number}": number})
"""


def test_programs_that_save_at_once_lose_nothing(home):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "bufsize": 0}
    savers = [subprocess.Popen([sys.executable, "-c", SAVER, home, n], **pipes) for n in "abc"]
    for saver in savers:
        saver.stdout.readline()
    for saver in savers:
        saver.stdin.write(b"\n")
    for saver in savers:
        saver.communicate()
    assert {
        name: len(table) for name, table in load_settings(home).sections.items()
    } == dict.fromkeys("abc", 20)


def test_a_strangers_section_is_kept_and_a_misspelt_one_is_reported(start, home, write, command):
    write("settings.toml", '[speaker]\ndevice = "none"\n\n[haering]\nlisten = true\n')
    robot, runtime = start(remember=True)
    assert "Did you mean 'hearing'" in until(runtime.warnings.current)[0]
    robot.send("mode", name="cat")
    robot.close()
    saved = load_settings(home)
    assert (saved.mode, saved.sections) == ("cat", {"haering": {"listen": True}})
    checked = command("check")
    assert "Did you mean 'hearing'" in checked.out + checked.err
