"""Stops a change at each of its steps in turn, and prints what the next start makes of it.

    python -m tests.disk.interrupting SCENARIO HOW DISKS FOLDER

A step is any call that makes, renames or deletes a file or folder. Each attempt is a forked process
with its own copy of the files.
"""

import errno
import json
import os
import re
import shutil
import signal
import sys
import tempfile
from contextlib import suppress
from itertools import count
from pathlib import Path

from mochiface import MochifaceError
from mochiface.audio.clips import find_cuts
from mochiface.disk import clear_leftovers, digest_of, home_lock
from mochiface.export.board import Bundle, write_bundle
from mochiface.export.saving import save_files
from mochiface.packs import trash
from mochiface.packs.library import load_packs
from mochiface.packs.mode_import import import_mode
from mochiface.packs.recordings import save_cuts
from mochiface.packs.theme_import import import_theme
from tests.server.belongings import gif, wav, zipped

STEPS = ("os.mkdir", "os.rename", "os.remove", "os.rmdir", "open")
FINISHED, FAILED = 0, 3


def import_a_mode(home, given):
    def owl(persona, *sounds):
        files = {f"sounds/owl/{name}.wav": wav(300 + 50 * len(persona)) for name in sounds}
        return zipped(files | {"modes/owl/mode.json": {"name": "owl", "persona": persona}})

    (given / "old.zip").write_bytes(owl("Old", "hoot", "flap/a", "flap/b"))
    (given / "new.zip").write_bytes(owl("Newer", "hoot", "flap/a", "blink"))
    import_mode(home, given / "old.zip")
    return lambda: import_mode(home, given / "new.zip", replace=True)


def restore_over_a_mode(home, given):
    import_a_mode(home, given)()
    (item,) = trash.list_trash(home)
    return lambda: trash.restore(home, item.id, replace=True)


def erase_an_item(home, given):
    import_a_mode(home, given)()
    (item,) = trash.list_trash(home)
    return lambda: trash.erase(home, item.id)


def delete_a_mode(home, given):
    import_a_mode(home, given)
    return lambda: trash.throw_away(home, "mode", "owl", home / "modes/owl")


def import_a_theme(home, given):
    (given / "old.zip").write_bytes(zipped({"idle.gif": gif("red")}))
    (given / "new.zip").write_bytes(zipped({"idle.gif": gif("blue"), "sad.gif": gif("gray")}))
    import_theme(given / "old.zip", "wood")
    return lambda: import_theme(given / "new.zip", "wood", replace=True)


def split_a_recording(home, given):
    (home / "sounds/owl/hoot").mkdir(parents=True)
    (home / "sounds/owl/hoot/001.wav").write_bytes(wav(900))
    (given / "long.wav").write_bytes(wav(300, 400, 500))
    cuts = find_cuts(given / "long.wav").cuts
    return lambda: save_cuts(home, given / "long.wav", "owl/hoot", cuts)


def export_a_folder(home, given):
    out = home.with_name("out")
    save_files({out / "a.gif": b"old a", out / "b.gif": b"old b"})
    return lambda: save_files({out / name: b"new" for name in ("a.gif", "b.gif", "more/c.gif")})


def export_a_board(home, given):
    def export(data, sound):
        files = dict.fromkeys(("config.py", "main.py", f"mochidata/{sound}.pcm"), data)
        write_bundle(Bundle(files, []), home.with_name("out"), home)

    export(b"old", "purr")
    return lambda: export(b"new", "hoot")


SCENARIOS = {
    each.__name__: each
    for each in (
        *(import_a_mode, restore_over_a_mode, erase_an_item, delete_a_mode, import_a_theme),
        *(split_a_recording, export_a_folder, export_a_board),
    )
}


def attempt(action, step, how, two_disks):
    """Runs `action` in a child that is stopped at a step. False if it has fewer steps."""
    if child := os.fork():
        code = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        assert code in (FINISHED, FAILED, -signal.SIGKILL), code
        return code != FINISHED
    steps = count()

    def hear(event, arguments):
        if event not in STEPS or (event == "open" and not arguments[2] & os.O_CREAT):
            return
        if next(steps) == step:
            if how == "kill":
                os.kill(os.getpid(), signal.SIGKILL)
            raise OSError(errno.EIO, "Input/output error") if how == "error" else KeyboardInterrupt
        if two_disks and event == "os.rename" and len({*map(disk_of, arguments[:2])}) == 2:
            raise OSError(errno.EXDEV, "Invalid cross-device link")

    try:
        sys.addaudithook(hear)
        with suppress(OSError, MochifaceError, KeyboardInterrupt):
            action()
        os._exit(FINISHED if next(steps) <= step else FAILED)
    except BaseException:
        sys.excepthook(*sys.exc_info())
        os._exit(1)


def disk_of(path):
    return bool(re.search(r"/run/(out|home/(sounds|themes|modes))/", str(path)))


def snapshot(root, *, hidden):
    """Every file and folder, with what differs from run to run taken out."""
    found = []
    for path in root.rglob("*"):
        name = re.sub(r"trash/[0-9a-f]{12}", "trash/ID", path.relative_to(root).as_posix())
        if path.name == "note.json":
            found.append([name, str(json.loads(path.read_bytes())["paths"])])
        elif path.name != ".exported":
            found.append([name, digest_of(path) if path.is_file() else ""])
    return sorted(each for each in found if hidden or "/." not in each[0])


def main(scenario, how, disks, folder):
    run, saved, given = (Path(folder, name) for name in ("run", "saved", "given"))
    home, two_disks = run / "home", disks == "two"
    for each in (home, run / "tmp", given):
        each.mkdir(parents=True)
    os.environ["MOCHIFACE_HOME"], tempfile.tempdir = str(home), str(run / "tmp")
    os.fsync = lambda _: None  # A kill does not empty the system's cache, and this saves minutes.
    action = SCENARIOS[scenario](home, given)
    load_packs(home)
    shutil.copytree(run, saved)
    before = snapshot(run, hidden=True)
    action()
    after = snapshot(run, hidden=True)
    assert before != after

    def verdict(found):
        return "before" if found == before else "after" if found == after else found

    for step in count():
        shutil.rmtree(run)
        shutil.copytree(saved, run)
        was_stopped = attempt(action, step, how, two_disks)
        # The next starts are killed too, each a step later than the last.
        for later in range(3) if how == "kill" else ():
            attempt(lambda: clear_leftovers(home), step % 5 + later, how, two_disks)
        with home_lock(home):
            seen = verdict(snapshot(run, hidden=False))
        clear_leftovers(home)
        print(json.dumps({"seen": seen, "left": verdict(snapshot(run, hidden=True))}), flush=True)
        if not was_stopped:
            return


if __name__ == "__main__":
    main(*sys.argv[1:])
