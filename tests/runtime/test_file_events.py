"""Each way of changing a file is noticed with no help from the scan that runs now and then."""

import errno
import shutil
import sys
import threading

import pytest

from mochiface.runtime import home_watcher
from mochiface.runtime.runtime import Runtime
from tests.driving import until

needs_links = pytest.mark.skipif(sys.platform == "win32", reason="Links need special rights")


@pytest.fixture
def start(home, monkeypatch):
    monkeypatch.setattr(home_watcher, "WHEN_WATCHING", (600, 1))
    monkeypatch.setattr(home_watcher, "WHEN_POLLING", (0.05, 1))
    monkeypatch.setattr(home_watcher, "FIRST_SCAN_SECONDS", 0)
    runtimes = []

    def start(is_watching=True):
        runtimes.append(runtime := Runtime(home, None, 0))
        runtime.start([])
        until(lambda: runtime.watcher._events and runtime.watcher._next_scan)
        assert runtime.watcher._is_watching == is_watching
        return runtime

    yield start
    for runtime in runtimes:
        runtime.close()


def put_mode(folder, description):
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "mode.json").write_text(f'{{"name": "owl", "description": "{description}"}}')


def reaches(runtime, description):
    """Waits until the mode `owl` has this description, or for None until it has gone."""

    def now():
        entry = runtime.packs.entries["mode"].get("owl")
        return entry and entry.spec.description

    until(lambda: now() == description)


def test_saving_by_rename_is_noticed_every_time(start, home, write):
    runtime = start()
    for name in ("Ann", "Bob", "Cat"):
        write(".settings.toml.swp", f'name = "{name}"').replace(home / "settings.toml")
        until(lambda name=name: runtime.settings.character["name"] == name)
        put_mode(home / ".draft", name)
        (home / "modes/owl").mkdir(parents=True, exist_ok=True)
        (home / ".draft/mode.json").replace(home / "modes/owl/mode.json")
        reaches(runtime, name)


def test_a_folder_that_is_moved_in_or_made_again_is_watched(start, home, tmp_path):
    runtime = start()
    put_mode(tmp_path / "modes/owl", "moved in")
    (tmp_path / "modes").rename(home / "modes")
    reaches(runtime, "moved in")
    put_mode(home / "modes/owl", "edited")
    reaches(runtime, "edited")
    (home / "modes/owl").rename(home / "modes/.old")
    reaches(runtime, None)
    shutil.rmtree(home / "modes")
    for description in ("made again", "edited again"):
        put_mode(home / "modes/owl", description)
        reaches(runtime, description)


@needs_links
@pytest.mark.parametrize("linked", ["", "modes", "modes/owl", "modes/owl/mode.json"])
@pytest.mark.parametrize("before_the_start", [True, False])
def test_links_are_followed(start, home, tmp_path, linked, before_the_start):
    put_mode(tmp_path / "synced/modes/owl", "first")
    runtime = None if before_the_start else start()
    (home / linked).parent.mkdir(parents=True, exist_ok=True)
    if not linked:
        home.rmdir()
    (home / linked).symlink_to(tmp_path / "synced" / linked)
    runtime = runtime or start()
    for description in ("first", "second", "third"):
        put_mode(tmp_path / "synced/modes/owl", description)
        reaches(runtime, description)


@needs_links
def test_linked_settings_are_followed_and_a_circle_of_links_does_no_harm(start, home, tmp_path):
    (home / "sounds").mkdir()
    (home / "sounds/again").symlink_to(home / "sounds")
    (home / "settings.toml").symlink_to(tmp_path / "robot.toml")
    runtime = start()
    (tmp_path / "robot.toml").write_text("volume = 0.1")
    until(lambda: runtime.settings.volume == 0.1)


def test_a_home_that_is_made_later_or_made_again_is_watched(start, home):
    home.rmdir()
    runtime = start(is_watching=False)
    assert not home.exists()
    for description in ("made", "made again"):
        put_mode(home / "modes/owl", description)
        reaches(runtime, description)
        until(lambda: runtime.watcher._is_watching)
        shutil.rmtree(home)
        reaches(runtime, None)


@pytest.mark.skipif(sys.platform != "linux", reason="inotify is Linux's")
def test_it_polls_once_the_system_runs_out_of_watches(start, home, monkeypatch):
    from watchdog.observers.inotify_c import InotifyFD

    def add_callback(self, path, *more):
        if b"owl" in path:
            raise OSError(errno.ENOSPC, "inotify watch limit reached")
        return original(self, path, *more)

    original = InotifyFD.add_callback
    monkeypatch.setattr(InotifyFD, "add_callback", add_callback)
    (home / "modes").mkdir()
    runtime = start()
    for description in ("first", "second", "third"):
        put_mode(home / "modes/owl", description)
        reaches(runtime, description)
    assert not runtime.watcher._is_watching


@needs_links
def test_it_polls_when_links_lead_to_too_many_places(start, home, tmp_path):
    (home / "modes").mkdir()
    for name in [*range(40), "owl"]:
        put_mode(tmp_path / str(name), "first")
        (home / "modes" / str(name)).symlink_to(tmp_path / str(name))
    runtime = start(is_watching=False)
    put_mode(tmp_path / "owl", "second")
    reaches(runtime, "second")


def test_a_drive_that_tells_of_no_change_is_still_scanned(start, home, monkeypatch):
    monkeypatch.setattr(home_watcher, "WHEN_WATCHING", (0.05, 1))
    monkeypatch.setattr("mochiface.runtime.file_events._Handler.on_any_event", lambda *_: None)
    runtime = start()
    put_mode(home / "modes/owl", "quietly")
    reaches(runtime, "quietly")


def test_another_file_can_be_watched(start, home, write):
    runtime, seen = start(), []
    path = home / "timers.json"
    runtime.watcher.watch(path, lambda: seen.append(path.exists()))
    write(path, "[]")
    until(lambda: seen[-1:] == [True])
    path.unlink()
    until(lambda: seen[-1:] == [False])


def test_closing_leaves_no_watching_thread(start, home):
    put_mode(home / "modes/owl", "first")
    start().close()
    before = set(threading.enumerate())
    start().close()
    until(lambda: set(threading.enumerate()) <= before)
