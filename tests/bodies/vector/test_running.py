"""Whole robots on the stand-in."""

import signal
import subprocess
import sys

import httpx
import pytest

from mochiface.packs.sounds import load_samples
from mochiface.runtime.settings import save_settings
from tests.bodies.vector.firmware import CALM, ON_CHARGER, TOKEN
from tests.driving import until


def samples_of(rig, index):
    record = [record for record in rig.trace if record["kind"] == "sound"][index]
    takes = rig.runtime.packs.library.sounds[record["name"]]
    return load_samples(next(take for take in takes if take.name == record["take"]))


def stroke(vector, rig):
    vector.touched = True
    until(lambda: rig.fields("stroked"))
    vector.touched = False


def test_a_stroke_becomes_the_purrs_bytes(vector, start):
    rig = start("cat")
    stroke(vector, rig)
    until(lambda: rig.fields("sound_finished"))
    assert rig.names("sound") == ["cat/purr"]
    (purr,) = vector.sounds
    assert (purr.samples, purr.volume, purr.end) == (samples_of(rig, 0), 50, "played")
    assert vector.asked("control") == []


def test_killed_in_mid_purr_he_is_missed_retried_and_dressed_again(vector, start, caplog):
    rig = start("cat")
    vector.stalled = True
    stroke(vector, rig)
    until(lambda: vector.sound and vector.sound.samples)
    vector.kill()
    until(lambda: "The vector body is not working" in rig.warnings)
    state = httpx.get(f"{rig.robot.url}/api/state", trust_env=False)
    assert "Vector-A1B2" in str(state.json()["warnings"])
    assert state.json()["state"] == "idle"

    rig.robot.mode = "marvin"
    vector.stalled, vector.is_on = False, True
    until(lambda: vector.variables["ProcFace_Display"] == 3 and "not working" not in rig.warnings)
    rig.robot.play("cat/mew")
    until(lambda: [sound.end for sound in vector.sounds] == ["cancelled", "played"])
    assert vector.sounds[1].samples == samples_of(rig, 1).ljust(9600, b"\0")
    until(lambda: not rig.warnings)
    assert TOKEN not in caplog.text + state.text


def test_after_a_restart_of_his_the_mode_is_applied_again(vector, start):
    usual = dict(vector.variables)
    rig = start("hal")
    until(lambda: vector.asked("AppIntent"))
    worn = vector.variables
    vector.kill()
    until(lambda: rig.runtime.bodies.runners[0].lost)
    vector.variables, vector.is_on = usual, True
    until(lambda: len(vector.asked("AppIntent")) == 2)
    assert vector.variables == worn != usual
    rig.robot.close()
    assert (vector.variables, vector.color["enabled"]) == (usual, False)


def test_muting_cancels_the_clip(vector, start):
    rig = start("cat")
    vector.stalled = True
    rig.robot.play("purr")
    until(lambda: vector.sound)
    rig.robot.send("settings", mute=True)
    until(lambda: vector.sounds[0].end == "cancelled")


def test_the_cat_yawns_and_naps_on_docking(vector, start):
    rig = start("cat")
    vector.status = ON_CHARGER
    until(lambda: vector.asked("AppIntent") and vector.sounds)
    assert [request.intent for request in vector.asked("AppIntent")] == ["intent_system_sleep"]
    assert (rig.names("sound"), vector.asked("control")) == (["cat/yawn"], [])


def test_a_line_is_said_in_his_own_voice(vector, start):
    rig = start("vector")
    rig.robot.send("picked_up")
    until(lambda: rig.fields("sound_finished"))
    (line,) = [record["text"] for record in rig.trace if record["kind"] == "line"]
    assert " ".join(request.text for request in vector.asked("SayText")) == line
    assert (vector.sounds, vector.has_control) == ([], False)


@pytest.mark.parametrize("status", [CALM, ON_CHARGER])
def test_a_line_never_wakes_him_but_words_that_were_asked_for_do(vector, start, status):
    vector.status, vector.may_wake = status, True
    rig = start("vector")
    rig.robot.send("picked_up")
    until(lambda: rig.names("line"))
    vector.emit(robot_observed_face={})
    vector.emit(robot_observed_face={})
    until(lambda: rig.fields("face_seen"))
    assert rig.fields("sound_started") == []
    rig.robot.say("Up you get.", wait=True)
    assert [request.text for request in vector.asked("SayText")] == ["Up you get."]


def test_the_users_colour_is_worn_where_the_mode_has_none(vector, start):
    rig = start("cat", {"eye_color": "#00ff00"})
    until(lambda: vector.color.get("hue") == 0.3333)
    rig.robot.send("settings", eye_color="#0000ff")
    until(lambda: vector.color.get("hue") == 0.6667)
    rig.robot.mode = "vector"
    until(lambda: not vector.color["enabled"])


def test_a_look_that_is_tried_on_in_the_page_reaches_him(vector, start):
    rig = start("cat")
    with httpx.Client(base_url=f"{rig.robot.url}/api", trust_env=False) as client:
        client.put("/looks/cat", json={"eye_color": "#00ff00"})
        until(lambda: vector.color.get("hue") == 0.3333)
        client.put("/looks/cat", json={})
        until(lambda: not vector.color["enabled"])


def test_the_command_puts_his_eyes_back_after_being_killed_and_on_being_stopped(vector, home):
    def run(mode):
        arguments = f"-m mochiface run --body vector --mode {mode} --port 0 --no-open --no-brain"
        return subprocess.Popen([sys.executable, *arguments.split()], stderr=subprocess.PIPE)

    save_settings(home, {"vector.console": f"127.0.0.1:{vector.console_port}"})
    own = vector.settings["custom_eye_color"] = {"enabled": True, "hue": 0.5, "saturation": 0.5}
    usual = dict(vector.variables)
    for count, ending in enumerate((signal.SIGKILL, signal.SIGTERM), 1):
        with run("hal") as process:
            try:
                until(lambda count=count: len(vector.asked("AppIntent")) == count, 60)
                assert vector.color != own
            finally:
                process.send_signal(ending)
            errors = process.communicate()[1].decode()
    assert (process.returncode, vector.color, vector.variables) == (0, own, usual)
    assert errors.startswith("mochiface is at")
    assert errors.count("\n") == 1
