"""`--install` through the real mpremote, to a stand-in board on a pseudo-terminal."""

import subprocess
from types import SimpleNamespace

import pytest

from mochiface import MochifaceError
from mochiface.export.board import Bundle, write_bundle
from mochiface.export.board.install import install
from mochiface.export.board.remote import Remote
from tests.board.rig import ON_BOARD, terminal
from tests.board.test_export import contents
from tests.driving import until

THEIRS = {"main.py": b"print('blink')", "config.py": b"KEY = 'hunter2'", "boot.py": b"# boot"}


def for_the_board(folder):
    """The README stays on the computer."""
    files = contents(folder)
    assert b"mpremote" in files.pop("README.txt")
    return files


@pytest.fixture
def board(program, tmp_path):
    flash, restarts = tmp_path / "flash", tmp_path / "restarts"
    flash.mkdir()
    with terminal() as (end, port):
        arguments = [program("micropython"), ON_BOARD / "raw_repl.py"]
        environment = {"RESTARTS": str(restarts)}
        with subprocess.Popen(arguments, stdin=end, stdout=end, cwd=flash, env=environment) as repl:
            yield SimpleNamespace(port=port, flash=flash, restarts=restarts)
            repl.kill()


@pytest.fixture
def used(board):
    for path, data in THEIRS.items():
        (board.flash / path).write_bytes(data)
    return board


@pytest.fixture
def small(bundle, tmp_path):
    """A folder with the real program, and next to no data."""
    files = {p: d for p, d in bundle.files.items() if not p.startswith("mochidata")}

    def write(**data):
        extra = {f"mochidata/{name}.bin": value for name, value in data.items()}
        write_bundle(Bundle(files | extra, []), tmp_path / "small")
        return tmp_path / "small"

    return write


def test_it_backs_up_asks_and_keeps_the_boards_config(used, command, home, tmp_path, monkeypatch):
    monkeypatch.setattr("builtins.input", lambda prompt: "y")
    folder = tmp_path / "out"
    done = command("export", "board", "-o", folder, "--no-sounds", "--install", "--port", used.port)

    assert done.code == 0, done.err
    assert contents(used.flash) == THEIRS | for_the_board(folder) | {
        "config.py": THEIRS["config.py"]
    }
    (backup,) = (home / "board_backups").iterdir()
    assert contents(backup) == {"main.py": THEIRS["main.py"]}
    assert "replaced or removed:\n  main.py\n" in done.out
    assert "hunter2" not in done.out + done.err
    until(used.restarts.exists)


def test_saying_no_leaves_the_board_as_it_was_and_running(used, small, tmp_path):
    with pytest.raises(MochifaceError, match="as it was"):
        install(small(), used.port, tmp_path / "backup", lambda paths: False, print)
    assert contents(used.flash) == THEIRS
    until(used.restarts.exists)


def test_a_second_install_sends_only_what_differs(board, small, tmp_path):
    asked, told, backup = [], [], tmp_path / "backup"

    def agree(paths):
        asked.extend(paths)
        return True

    install(small(a=b"1", b=b"2", c=b"3"), board.port, backup, agree, print)
    assert not asked
    folder = small(a=b"1", b=bytes(range(256)))
    install(folder, board.port, backup, agree, told.append)

    assert asked == ["mochidata/b.bin", "mochidata/c.bin", "mochidata/manifest.json"]
    assert sorted(contents(backup)) == asked
    assert sum(line.startswith("Copying") for line in told) == 2
    assert contents(board.flash) == for_the_board(folder)


def test_a_nearly_full_board_makes_room_by_removing_what_is_backed_up(
    board, small, tmp_path, monkeypatch
):
    old, new, backup = b"1" * 9000, b"2" * 9000, tmp_path / "backup"
    install(small(a=old), board.port, backup, lambda paths: True, print)
    monkeypatch.setattr(Remote, "room", lambda self: (4096, 1))
    held = []
    folder = small(a=new)
    install(
        folder,
        board.port,
        backup,
        lambda paths: True,
        lambda _: held.append(contents(board.flash).get("mochidata/a.bin")),
    )
    assert held == [old, None, new, new]
    assert contents(backup)["mochidata/a.bin"] == old
    assert contents(board.flash) == for_the_board(folder)


@pytest.mark.parametrize(
    ("method", "answer", "words"),
    [("room", (4096, 3), "more room"), ("version", ((1, 19), 6), "1.24 or later")],
)
def test_a_board_that_cannot_take_it_is_left_alone(
    used, small, tmp_path, monkeypatch, method, answer, words
):
    monkeypatch.setattr(Remote, method, lambda self: answer)
    with pytest.raises(MochifaceError, match=words):
        install(small(), used.port, tmp_path / "backup", lambda paths: True, print)
    assert contents(used.flash) == THEIRS


def test_an_error_on_the_board_is_one_message(used, small, tmp_path):
    (used.flash / "lib").write_bytes(b"a file")
    with pytest.raises(MochifaceError, match="Installing stopped"):
        install(small(), used.port, tmp_path / "backup", lambda paths: True, print)
    assert contents(used.flash) == THEIRS | {"lib": b"a file"}


def test_a_port_that_is_not_there(small, tmp_path):
    with pytest.raises(MochifaceError, match="Cannot open"):
        install(small(), str(tmp_path / "absent"), tmp_path / "backup", lambda paths: True, print)
