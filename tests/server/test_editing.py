"""Nothing is lost: saving, deleting and restoring through the API."""

import errno
import io
import subprocess
import sys
import tomllib
from concurrent.futures import ThreadPoolExecutor

import pytest
from PIL import Image

from mochiface.packs.home import BUILT_IN
from mochiface.server.studio import preview_renderer
from tests.driving import until
from tests.server.belongings import contents, saved, wav

OWL = "modes/owl/mode.json"


def save(client, name, content, version=None, kind="mode"):
    return client.put(f"/api/files/{kind}/{name}", json={"content": content, "version": version})


def version(client, name):
    return client.get(f"/api/files/mode/{name}").json()["version"]


def patch(client, changes):
    current = client.get("/api/settings").json()["version"]
    return client.patch("/api/settings", json={"changes": changes, "version": current})


def test_a_save_is_a_plain_file_that_the_robot_has_at_once(client, home):
    assert save(client, "owl", {"name": "owl", "preset": "calm"}).status_code == 200
    assert saved(home, OWL) == {"name": "owl", "preset": "calm"}
    assert client.put("/api/mode", json={"name": "owl"}).json()["preset"] == "calm"


def test_built_in_files_never_change(client, home):
    before = contents(BUILT_IN)
    assert client.delete("/api/files/mode/cat").status_code == 422
    assert save(client, "cat", {"name": "cat"}).status_code == 409
    assert save(client, "cat", {"name": "cat"}, version(client, "cat")).status_code == 200
    assert saved(home, "modes/cat/mode.json") == {"name": "cat"}
    client.delete("/api/files/mode/cat").raise_for_status()
    assert client.get("/api/files/mode/cat").json()["origin"] == "built-in"
    assert contents(BUILT_IN) == before


@pytest.mark.parametrize("meanwhile", ['{"name": "owl", "chatter": true}', "{half an edit", None])
def test_a_save_over_a_file_that_changed_meanwhile_is_refused(client, home, write, meanwhile):
    opened = save(client, "owl", {"name": "owl"}).json()["version"]
    write(OWL, meanwhile) if meanwhile else (home / OWL).unlink()
    before = contents(home)
    assert save(client, "owl", {"name": "owl", "persona": "Mine"}, opened).status_code == 409
    assert contents(home) == before


def test_of_several_saves_from_one_version_only_one_wins(client, home):
    opened = save(client, "owl", {"name": "owl"}).json()["version"]
    with ThreadPoolExecutor(4) as pool:
        drafts = [{"name": "owl", "persona": str(number)} for number in range(4)]
        codes = list(pool.map(lambda each: save(client, "owl", each, opened).status_code, drafts))
    assert sorted(codes) == [200, 409, 409, 409]
    assert saved(home, OWL) == drafts[codes.index(200)]


def test_a_full_disk_or_a_mistake_leaves_the_old_file_whole(client, home, monkeypatch):
    opened = save(client, "owl", {"name": "owl"}).json()["version"]
    before = contents(home)
    assert (
        "Did you mean 'calm'" in save(client, "owl", {"name": "o", "preset": "clam"}, opened).text
    )
    assert save(client, "Big%20Owl", {"name": "owl"}).status_code == 422
    assert save(client, "owl", {"name": "owl"}, kind="token").status_code == 422

    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr("os.fsync", full)
    assert "No space left" in save(client, "owl", {"name": "owl", "chatter": True}, opened).text
    assert contents(home) == before


def test_a_file_is_saved_where_the_user_keeps_it(client, home, write):
    write("modes/Owl.JSON", {"name": "owl"})
    save(client, "owl", {"name": "owl", "chatter": True}, version(client, "owl"))
    assert list(contents(home / "modes")) == ["Owl.JSON"]
    assert saved(home, "modes/Owl.JSON")["chatter"]


def test_a_deleted_mode_comes_back_whole_and_never_silently_over_another(client, home, write):
    write(OWL, {"name": "owl", "persona": "First"})
    write("modes/owl/notes.txt", "kept")
    before = contents(home / "modes")
    item = client.delete("/api/files/mode/owl").json()["id"]
    assert "owl" not in [mode["name"] for mode in client.get("/api/modes").json()]

    save(client, "owl", {"name": "owl", "persona": "Second"})
    assert client.post(f"/api/trash/{item}/restore").status_code == 409
    client.post(f"/api/trash/{item}/restore?replace=true").raise_for_status()
    assert contents(home / "modes") == before
    (second,) = client.get("/api/trash").json()
    assert saved(home, f"trash/{second['id']}/{OWL}")["persona"] == "Second"
    client.delete(f"/api/trash/{second['id']}").raise_for_status()
    assert contents(home / "trash") == {}


def test_a_deleted_recording_comes_back_beside_the_one_that_took_its_place(client, home, write):
    write("sounds/owl/hoot.wav", wav(300))
    item = client.delete("/api/sounds/owl/hoot/hoot").json()["id"]
    assert "owl/hoot" not in client.get("/api/library").json()["sounds"]
    write("sounds/owl/hoot.wav", wav(500))
    client.post(f"/api/trash/{item}/restore").raise_for_status()
    assert set(contents(home / "sounds").values()) == {wav(300), wav(500)}
    assert {"name": "owl/hoot", "takes": 2, "origin": "recording"} in client.get(
        "/api/sounds"
    ).json()
    assert "starter cannot be deleted" in client.delete("/api/sounds/cat/purr/1").text


def test_a_look_is_worn_at_once_and_saved_nowhere(client, robot, home):
    def is_red():
        return (255, 0, 0) in dict(map(reversed, robot.image(color=True).getcolors(10**6)))

    before = contents(home)
    client.put("/api/looks/mochi", json={"eye_color": "#ff0000"}).raise_for_status()
    until(is_red)
    assert contents(home) == before
    assert client.put("/api/looks/mochi", json={"eyes": {"scale": 9}}).status_code == 422
    save(client, "owl", {"name": "owl"})
    assert is_red()
    client.put("/api/looks/mochi", json={})
    until(lambda: not is_red())


def test_a_look_stays_on_all_through_the_saving_of_another_file(client, robot):
    def color():
        return robot._runtime.loop.engine.character.context.mode.eye_color

    client.put("/api/looks/mochi", json={"eye_color": "#ff0000"}).raise_for_status()
    red, seen = color(), []
    robot._runtime.watcher.on_files.insert(0, lambda: seen.append(color()))
    save(client, "owl", {"name": "owl"})
    assert red
    assert seen == [red]


def test_a_preview_follows_its_file(client):
    def middle_of_eye(animated):
        answer = client.get(f"/api/previews/state/idle?mode=owl&animated={animated}")
        image = Image.open(io.BytesIO(answer.content))
        assert (getattr(image, "n_frames", 1) > 1) == animated
        return [level > 128 for level in image.convert("RGB").getpixel((80, 52))]

    opened = save(client, "owl", {"name": "owl", "eye_color": "#ff0000"}).json()["version"]
    assert middle_of_eye(False) == middle_of_eye(True) == [True, False, False]
    save(client, "owl", {"name": "owl", "eye_color": "#00ff00"}, opened)
    assert middle_of_eye(False) == [False, True, False]


def test_settings_keep_their_comments_and_refuse_a_stale_or_bad_save(client, home, write):
    stale = client.get("/api/settings").json()["version"]
    write("settings.toml", '# Mine\nname = "Bo"\n')
    wish = {"changes": {"name": "Pip"}, "version": stale}
    assert client.patch("/api/settings", json=wish).status_code == 409
    for bad in ({"volume": 7}, {"bodies": ["ssd1307"]}, {"nmae": "Pip"}, {"llm": {"url": None}}):
        assert patch(client, bad).status_code == 422
    assert patch(client, {"name": "Pip"}).json()["values"]["name"] == "Pip"
    assert (home / "settings.toml").read_text() == '# Mine\nname = "Pip"\n'


def test_half_an_emoji_in_a_setting_is_refused_in_words(client):
    version = client.get("/api/settings").json()["version"]
    body = f'{{"changes": {{"name": "Pip\\ud83d"}}, "version": "{version}"}}'
    assert client.patch("/api/settings", content=body).status_code == 422


def test_a_key_is_never_given_back_and_never_follows_a_new_address(client, home):
    def stored():
        return tomllib.loads((home / "settings.toml").read_text())["llm"]

    answer = patch(client, {"llm.url": "http://127.0.0.1:1/v1", "llm.key": "sesame"})
    assert answer.json()["has_key"]
    assert "sesame" not in answer.text
    assert "llm.key" not in answer.json()["values"]
    assert sys.platform == "win32" or (home / "settings.toml").stat().st_mode & 0o077 == 0
    patch(client, {"llm.url": "http://127.0.0.1:1/v1", "llm.model": "small"})
    assert stored()["key"] == "sesame"
    assert not patch(client, {"llm.url": "http://127.0.0.1:2/v1"}).json()["has_key"]
    assert "key" not in stored()


def test_openapi_has_every_route_and_so_has_the_manual(client, request):
    paths = client.get("/openapi.json").json()["paths"]
    assert {"get", "post"} <= paths["/api/modes"].keys()
    manual = "".join(p.read_text("utf-8") for p in (request.config.rootpath / "docs").glob("*.md"))
    named = {path: path.replace("{", "").replace("}", "").lower() for path in paths}
    assert [path for path, plain in named.items() if plain not in manual.lower()] == []


@pytest.mark.usefixtures("silent_home")
def test_the_editors_cost_nothing_until_they_are_used():
    program = """if True:
        import sys, httpx, mochiface
        def loaded(*names):
            print([name in sys.modules for name in names])
        with mochiface.Robot(port=0, open_page=False) as robot:
            httpx.get(robot.url + "/api/frame.png", trust_env=False).raise_for_status()
            loaded("mochiface.server.studio", "numpy")
            httpx.get(robot.url + "/api/library", trust_env=False).raise_for_status()
            loaded("mochiface.server.studio", "numpy", "av", "cryptography")
    """
    run = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert run.stdout == "[False, False]\n[True, False, False, False]\n"


def test_previews_go_on_after_their_process_has_rested(client, monkeypatch):
    started, start = [], preview_renderer.WorkerProcess
    monkeypatch.setattr(preview_renderer, "_IDLE_SECONDS", 0)
    monkeypatch.setattr(
        preview_renderer, "WorkerProcess", lambda: started.append(start()) or started[-1]
    )
    save(client, "owl", {"name": "owl"})
    for name in ("happy", "happy", "sad"):
        client.get(f"/api/previews/expression/{name}?mode=owl").raise_for_status()
        until(lambda: not started[-1].is_alive)
    assert len(started) == 2


def test_the_test_of_bodies_leaves_the_brain_alone(client):
    subjects = {finding["subject"] for finding in client.post("/api/settings/test/bodies").json()}
    assert subjects == {"settings", "home", "files", "audio", "clock"}
