"""A change of several files ends whole or not at all, however it is stopped."""

import errno
import json
import os
import signal
import subprocess
import sys
import tempfile
import threading
from pathlib import Path

import pytest

from mochiface import Robot
from mochiface.disk import changing, clear_leftovers, write_atomically
from mochiface.packs.library import load_packs
from tests.disk.interrupting import SCENARIOS
from tests.server.belongings import contents

ROOT = Path(__file__).parents[2]
needs_posix = pytest.mark.skipif(os.name != "posix", reason="it forks, and sends signals")

CASES = [(scenario, "kill", "one") for scenario in SCENARIOS] + [
    ("restore_over_a_mode", "kill", "two"),
    ("export_a_folder", "kill", "two"),
    ("restore_over_a_mode", "error", "one"),
    ("export_a_board", "error", "two"),
    ("split_a_recording", "ctrl-c", "one"),
    ("export_a_folder", "ctrl-c", "two"),
]


@needs_posix
@pytest.mark.parametrize(("scenario", "how", "disks"), CASES)
def test_stopped_at_any_step_it_is_whole_or_not_at_all(tmp_path, scenario, how, disks):
    driver = [sys.executable, "-m", "tests.disk.interrupting", scenario, how, disks, tmp_path]
    done = subprocess.run(driver, cwd=ROOT, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    outcomes = [json.loads(line) for line in done.stdout.splitlines()]
    assert len(outcomes) > 8
    for step, outcome in enumerate(outcomes):
        assert outcome["seen"] in ("before", "after"), step
        assert outcome["left"] == outcome["seen"], step
    assert outcomes[-1]["left"] == "after"
    assert how != "kill" or outcomes[0]["left"] == "before"


WORKING = """
import sys
from pathlib import Path
from mochiface.disk import draft_folder, temporary_folder
from mochiface.disk.drafts import draft_file

home = Path(sys.argv[1])
with draft_folder(home) as a, temporary_folder() as b, draft_file(home / "modes/owl", 0o600) as c:
    print(a, b, c, sep="\\n", flush=True)
    input()
"""


@needs_posix
def test_a_start_clears_the_drafts_of_the_dead_and_not_of_the_living(
    silent_home, tmp_path, monkeypatch
):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-c", WORKING, silent_home], **pipes) as other:
        drafts = [Path(other.stdout.readline().strip()) for _ in range(3)]
        Robot(serve=False).close()
        assert [draft.exists() for draft in drafts] == [True] * 3
        other.kill()
    Robot(serve=False).close()
    assert [draft.exists() for draft in drafts] == [False] * 3


def test_a_command_clears_what_the_last_release_left_and_nothing_else(command, home, write):
    mine = [".git/a.part", "sounds/cat/song.wav.part", "models/llm/x.gguf.9-ab.part", ".notes"]
    left = [".import-k3_x9a1b/zip/a.json", "themes/.import-0aa1bb2c/new/a.gif"]
    left += ["sounds/cat/.q1w2e3r4.part/0", "modes/owl/.0123456789abcdef.part"]
    for name in (*mine, *left):
        write(name, "data")
    assert command("list", "modes").code == 0
    assert sorted(contents(home)) == sorted(mine)


KILLED_HALFWAY = """
import os, signal, sys
from pathlib import Path
from mochiface.disk import changing

home = Path(sys.argv[1])
def die(event, arguments):
    if event == "os.rename" and any(str(each).endswith("b.txt") for each in arguments[:2]):
        os.kill(os.getpid(), signal.SIGKILL)
with changing(home) as change:
    change.write(home / "a.txt", b"new a")
    change.write(home / "b.txt", b"new b")
    sys.addaudithook(die)
"""


@pytest.fixture
def killed_halfway(home, write):
    write("a.txt", "old a")
    write("b.txt", "old b")
    done = subprocess.run([sys.executable, "-c", KILLED_HALFWAY, home])
    assert (done.returncode, (home / "a.txt").exists()) == (-signal.SIGKILL, False)


@needs_posix
@pytest.mark.usefixtures("killed_halfway")
def test_what_the_user_does_between_a_kill_and_the_next_start_is_kept(home, write):
    write("a.txt", "mine")
    moved = home.rename(home.with_name("moved"))
    clear_leftovers(moved)
    assert contents(moved) == {"a.txt": b"mine", "a_recovered_1.txt": b"old a", "b.txt": b"old b"}


@needs_posix
@pytest.mark.usefixtures("killed_halfway")
def test_checking_another_folder_moves_nothing_in_it(command, home):
    (home / "modes").mkdir()
    other = home.rename(home.with_name("download"))
    before = contents(other)
    assert command("check", other).code == 0
    assert contents(other) == before


def test_a_reader_waits_for_the_whole_of_a_change(home, write, monkeypatch):
    write("modes/owl/mode.json", {"name": "owl"})
    (home / "presets").mkdir()
    seen, rename = [], Path.rename
    reader = threading.Thread(target=lambda: seen.append(load_packs(home)))

    def read_halfway(source, target):
        if target == home / "presets/night.json":
            reader.start()
            reader.join(0.5)
        return rename(source, target)

    monkeypatch.setattr(Path, "rename", read_halfway)
    with changing(home) as change:
        change.write(home / "modes/owl/mode.json", b'{"name": "owl", "preset": "night"}')
        change.write(home / "presets/night.json", b"{}")
    reader.join()
    assert (seen[0].problems, seen[0].library.modes["owl"].preset.name) == ([], "night")


def test_nothing_is_moved_over_what_is_in_the_way(home, write):
    paths = [write(name, name) for name in ("a", "b", "c")]

    def move():
        with changing(home) as change:
            change.move(paths[0], home / "free")
            change.move(paths[1], paths[2])

    with pytest.raises(FileExistsError):
        move()
    assert contents(home) == {"a": b"a", "b": b"b", "c": b"c"}


@needs_posix
def test_a_replaced_file_keeps_its_permissions_and_a_private_one_is_private(home, write):
    write("script", "old").chmod(0o750)
    with changing(home) as change:
        change.write(home / "script", b"new")
        change.write(home / "secret", b"new", private=True)
    modes = [(home / name).stat().st_mode & 0o777 for name in ("script", "secret")]
    assert modes == [0o750, 0o600]


def test_an_error_names_the_users_file_and_not_a_draft(home, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(OSError, match=r"settings\.toml"):
        write_atomically(home / "settings.toml", b"")
    assert list(home.iterdir()) == []
