import errno
import os
from contextlib import contextmanager

import pytest

from mochiface.disk import clear_leftovers
from mochiface.packs import trash
from mochiface.packs.editing import ConflictError
from mochiface.packs.library import load_packs
from mochiface.packs.mode_import import import_mode
from tests.server.belongings import contents, wav, zipped

THINGS = [
    ("mode", "owl", "modes/Owl"),
    ("scene", "søvn", "scenes/Søvn.json"),
    ("recording", "owl/hoot/hoot", "sounds/owl/hoot.wav"),
    ("recording", "owl/flap/001", "sounds/owl/flap/001.wav"),
]


@pytest.fixture
def things(write):
    write("modes/Owl/mode.json", {"name": "owl"})
    write("scenes/Søvn.json", {"keys": [{}]})
    write("sounds/owl/hoot.wav", wav(300))
    write("sounds/owl/flap/001.wav", wav(400))


@contextmanager
def full_disk():
    """Nothing new can be made, not even a folder. Renaming and deleting still work."""

    def refuse(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(os, "mkdir", refuse)
        patch.setattr(os, "fsync", refuse)
        yield


def loaded(home):
    packs = load_packs(home, starters=False)
    assert packs.problems == []
    own = [e for entries in packs.entries.values() for e in entries.values() if e.origin == "yours"]
    return len(own) + sum(sound.startswith("owl/") for sound in packs.library.sounds)


@pytest.mark.usefixtures("things")
@pytest.mark.parametrize(("kind", "name", "path"), THINGS)
@pytest.mark.parametrize("replace", [False, True])
def test_on_a_full_disk_a_thing_is_deleted_restored_and_erased(home, kind, name, path, replace):
    before = contents(home)
    with full_disk():
        item = trash.throw_away(home, kind, name, home / path)
        clear_leftovers(home)
        assert (item.kind, item.name, item.paths, loaded(home)) == (kind, name, [path], 3)
        assert trash.list_trash(home) == [item]
        trash.restore(home, item.id, replace=replace)
        assert contents(home) == before

        trash.erase(home, trash.throw_away(home, kind, name, home / path).id)
    assert contents(home) == {n: data for n, data in before.items() if not n.startswith(path)}


@pytest.mark.usefixtures("things")
def test_the_trash_can_be_emptied_on_a_full_disk(home):
    item = trash.throw_away(home, "mode", "owl", home / "modes/Owl")
    with full_disk():
        trash.erase(home, item.id)
    assert list((home / "trash").iterdir()) == []


@pytest.mark.usefixtures("things")
def test_a_name_is_taken_however_its_new_file_is_spelled(home, write):
    with full_disk():
        item = trash.throw_away(home, "mode", "owl", home / "modes/Owl")
    write("modes/owl.json", {"name": "owl"})
    with pytest.raises(ConflictError):
        trash.restore(home, item.id)
    trash.restore(home, item.id, replace=True)
    assert list(contents(home / "modes")) == ["Owl/mode.json"]
    assert [each.paths for each in trash.list_trash(home)] == [["modes/owl.json"]]


def test_all_that_an_import_replaces_is_one_item(home, tmp_path, monkeypatch):
    monkeypatch.setattr(os, "fsync", lambda _: None)

    def install(hz):
        sounds = dict.fromkeys((f"sounds/owl/s{n}.wav" for n in range(40)), wav(hz))
        mode = {"modes/owl/mode.json": {"name": "owl", "persona": str(hz)}}
        (tmp_path / "owl.zip").write_bytes(zipped(sounds | mode))
        import_mode(home, tmp_path / "owl.zip", replace=True)

    install(300)
    before = contents(home)
    install(400)
    (item,) = trash.list_trash(home)
    assert (item.kind, item.name, len(item.paths)) == ("mode", "owl", 41)
    trash.restore(home, item.id, replace=True)
    assert before.items() <= contents(home).items()
    assert len(trash.list_trash(home)) == 1
