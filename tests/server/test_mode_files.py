"""Renaming a mode, its sets of sounds, the advice on it, and zips whose sounds need arranging."""

import pytest

from mochiface.packs.editing import ConflictError
from mochiface.packs.library import load_packs
from mochiface.packs.mode_check import advice_on_mode, sound_uses
from tests.driving import Driver, until
from tests.server.belongings import contents, saved, wav

HOOTS = {"name": "owl", "sounds": "owl", "reactions": {"touched": {"sound": "hoot"}}}


def played(home, mode, when="touched"):
    """The files of the sound that a mode plays. A starter has none."""
    library = load_packs(home).library
    (sound,) = [s for s, uses in sound_uses(library).items() if when in uses.get(mode, ())]
    return [(home / take.path).read_bytes() for take in library.sounds[sound] if take.path]


def test_a_renamed_mode_stays_on_and_keeps_its_other_files(robot, client, home, write):
    write("modes/Owl/mode.json", HOOTS)
    write("modes/Owl/notes.txt", "Mine")
    client.put("/api/mode", json={"name": "owl"}).raise_for_status()
    version = client.get("/api/files/mode/owl").json()["version"]

    def rename(name, version):
        return client.post("/api/files/mode/owl/rename", json={"name": name, "version": version})

    assert [rename("cat", version).status_code, rename("bat", "old").status_code] == [409, 409]
    rename("bat", version).raise_for_status()
    assert set(contents(home / "modes")) == {"bat/mode.json", "bat/notes.txt"}
    assert saved(home, "modes/bat/mode.json") == HOOTS | {"name": "bat"}
    until(lambda: robot.mode == "bat")


def test_what_is_built_in_counts_as_edited_only_while_it_differs(client, home):
    def save(opened, content):
        body = {"content": content, "version": opened["version"]}
        return client.put("/api/files/mode/hal", json=body).json()

    original = client.get("/api/files/mode/hal").json()
    assert save(original, original["content"]) == original
    edited = save(original, original["content"] | {"persona": "Mine"})
    assert edited["origin"] == "yours"
    assert save(edited, original["content"]) == original
    assert list((home / "modes").iterdir()) == []


@pytest.mark.parametrize("name", ["license", "readme", "copying"])
def test_a_sound_may_have_the_name_of_a_file_that_is_passed_over(client, upload, name):
    batch = upload({"a.wav": wav(300, 500)})
    cuts = client.post("/api/sounds/cuts", json={"upload": batch}).json()["cuts"]
    body = {"upload": batch, "cuts": [[cut["start_ms"], cut["end_ms"]] for cut in cuts]}
    assert client.post("/api/sounds", json=body | {"name": "a/__macosx"}).status_code == 422
    client.post("/api/sounds", json=body | {"name": f"{name}/{name}"}).raise_for_status()
    assert f"{name}/{name}" in client.get("/api/library").json()["sounds"]


def test_a_sound_comes_from_the_first_set_that_has_it(home, write):
    reactions = {"touched": {"sound": "mew"}, "stroked": {"sound": "purr"}}
    kit = {"name": "kit", "sounds": "kit", "fallback_sounds": "cat", "reactions": reactions}
    write("modes/kit/mode.json", kit)
    write("sounds/kit/mew.wav", wav(300))
    packs = load_packs(home)
    uses = sound_uses(packs.library)
    assert (uses["kit/mew"], uses["cat/purr"]["kit"]) == ({"kit": ["touched"]}, ["stroked"])
    assert "kit" not in uses["cat/mew"]
    assert list(advice_on_mode(packs, "kit")) == []
    robot = Driver(packs, "kit")
    for sense in reactions:
        robot.send(sense)
        robot.wait(10_000)
    assert robot.names("sound") == ["kit/mew", "cat/purr"]


def test_the_advice_names_what_can_never_happen(home, write):
    docked, rested = {"when": {"docked": True}}, {"cooldown_seconds": 5}
    reactions = {"touched": [{}, docked], "shaken": [docked, {}], "stroked": [rested, {}]}
    reactions |= {"docked": {"gesture": "wiggle"}, "undocked": {"gesture": "nap"}}
    idle = {"scenes": ["dance", "gone"]}
    write("modes/owl/mode.json", {"name": "owl", "reactions": reactions, "idle": idle})
    fields = [text.partition(":")[0] for text in advice_on_mode(load_packs(home), "owl")]
    assert fields == ["idle.scenes", "reactions.touched[1]", "reactions.docked[0].gesture"]


@pytest.mark.parametrize("folder", ["modes/owl", "owl"])
@pytest.mark.parametrize("file", ["hoot.wav", "hoot/1.wav", "owl/hoot.wav"])
def test_sounds_inside_the_folder_of_the_mode_come_with_it(install, home, folder, file):
    assert install({f"{folder}/mode.json": HOOTS, f"{folder}/sounds/{file}": wav(300)}).notes == []
    assert played(home, "owl") == [wav(300)]


def test_loose_sounds_give_a_mode_its_set(install, home):
    install({"owl/mode.json": {"name": "owl"}, "owl/sounds/touched.wav": wav(300)})
    assert played(home, "owl") == [wav(300)]


def test_replacing_drops_the_takes_that_the_newer_zip_has_dropped(install, home):
    newer = {"modes/owl/mode.json": HOOTS, "sounds/owl/hoot/1.wav": wav(300)}
    install(newer | {"sounds/owl/hoot/2.wav": wav(500)})
    with pytest.raises(ConflictError, match="sound owl/hoot"):
        install(newer)
    install(newer, replace=True)
    assert played(home, "owl") == [wav(300)]


@pytest.mark.parametrize("written", ["hoot", "owl/hoot"])
def test_keeping_both_leaves_each_mode_its_own_sound(install, home, written):
    install({"modes/owl/mode.json": HOOTS, "sounds/owl/hoot.wav": wav(300)})
    mode = HOOTS | {"reactions": {"touched": {"sound": written}}}
    other = {"modes/owl/mode.json": mode, "sounds/owl/hoot.wav": wav(500)}
    install(other, name="barn", keep_both=True)
    assert (played(home, "owl"), played(home, "barn")) == ([wav(300)], [wav(500)])
    assert install(other, name="barn", keep_both=True).added == []


def test_an_import_neither_asks_about_a_starter_nor_hides_it_from_another_mode(install, home):
    reactions = {"stroked": {"sound": "purr"}, "touched": {"sound": "mew"}}
    kit = {"name": "kit", "sounds": "cat", "reactions": reactions}
    install({"modes/kit/mode.json": kit, "sounds/cat/purr.wav": wav(300)})
    assert (played(home, "kit", "stroked"), played(home, "cat", "stroked")) == ([wav(300)], [])
    assert played(home, "kit") == []
