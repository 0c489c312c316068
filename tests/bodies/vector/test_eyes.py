import json
from dataclasses import replace

import pytest

from mochiface.bodies.vector.body import VectorWithFace
from mochiface.core.model.frames import Frame, Palette
from tests.bodies.vector.firmware import CALM
from tests.bodies.vector.stand_in import SERIAL
from tests.driving import until

PURPLE = {"enabled": True, "hue": 0.8, "saturation": 0.6}
GREEN = {"enabled": True, "hue": 0.33, "saturation": 1}
RED = {"enabled": True, "hue": 0.0082, "saturation": 0.8784}


@pytest.fixture
def kept(home):
    return home / "vector" / f"{SERIAL}.json"


@pytest.fixture
def own(vector):
    """He has a colour and a shape of his owner's choosing."""
    vector.settings["custom_eye_color"] = PURPLE
    vector.variables |= {"ProcFace_NominalEyeSpacing": 83, "Left_UpperLidY": 0.125}
    return dict(vector.settings), dict(vector.variables)


def crash(vector, body):
    """The body gets no chance to put anything back."""
    vector.kill()
    until(lambda: body._connection.link.lost)
    body.close()
    vector.is_on = True


@pytest.mark.parametrize("way_back", ["mode", "quit"])
def test_every_mode_is_worn_and_his_own_eyes_come_back(vector, own, body, modes, kept, way_back):
    for mode in [*modes.values(), modes["hal"]]:
        body.wear(mode)
    assert vector.color == RED
    assert vector.variables["ProcFace_Display"] == 3
    assert vector.variables["Right_UpperLidY"] == pytest.approx(0.42, abs=0.01)
    body.wear(modes["vector"]) if way_back == "mode" else body.close()
    assert (vector.settings, vector.variables) == own
    assert not kept.exists()


def test_nothing_of_the_last_mode_stays(vector, own, body, modes):
    body.wear(modes["glados"])
    worn = vector.variables
    assert (worn["Left_EyeAngle"], worn["Right_EyeAngle"]) == (-13, 13)
    assert worn["ProcFace_ScaleY"] == pytest.approx(0.55, abs=0.01)
    assert worn["Left_UpperOuterRadiusX"] == pytest.approx(0.45, abs=0.01)
    assert worn["ProcFace_NominalEyeSpacing"] * worn["ProcFace_ScaleX"] == pytest.approx(86, abs=1)
    body.wear(modes["hal"])
    changed = {name for name, value in vector.variables.items() if value != own[1][name]}
    assert changed == {"ProcFace_Display", "Left_UpperLidY", "Right_UpperLidY"}
    body.wear(modes["cat"])
    assert (vector.settings, vector.variables) == own


def test_a_preset_colour_comes_back_as_the_preset(vector, body, modes):
    body.wear(modes["hal"])
    body.close()
    assert (vector.color["enabled"], vector.settings["eye_color"]) == (False, 4)


@pytest.mark.parametrize("next_mode", ["hal", "marvin", "vector"])
def test_his_own_eyes_survive_crashes(vector, own, connect, modes, next_mode):
    for name in ("hal", "hal", next_mode):
        (body := connect()).wear(modes[name])
        crash(vector, body)
    connect().wear(modes["vector"])
    assert (vector.settings, vector.variables) == own


def test_a_colour_that_his_owner_chose_meanwhile_is_the_one_kept(vector, own, body, modes):
    body.wear(modes["hal"])
    vector.settings["custom_eye_color"] = GREEN
    body.wear(replace(modes["hal"], eye_color=0x0000FF))
    assert vector.color["hue"] == pytest.approx(2 / 3, abs=0.001)
    body.close()
    assert vector.color == GREEN


def test_each_robot_has_its_own_keepsake(vector, own, connect, modes, kept):
    kept.parent.mkdir()
    other = kept.with_name("0dd1a2b3.json")
    other.write_text(json.dumps({"color": GREEN, "ours": [RED]}))
    (body := connect()).wear(modes["hal"])
    assert json.loads(kept.read_text())["color"] == PURPLE
    body.close()
    assert vector.color == PURPLE
    assert json.loads(other.read_text())["color"] == GREEN


@pytest.mark.parametrize("settings", ["", "{}", "<html>", '{"eye_color":1,"custom_eye_color":7}'])
def test_a_colour_that_cannot_be_read_is_not_destroyed(vector, body, modes, settings, caplog):
    vector.settings = settings
    body.wear(modes["hal"])
    assert vector.colors == []
    assert vector.variables["ProcFace_Display"] == 3
    assert "does not say what it is" in caplog.text


@pytest.mark.parametrize("trouble", ["damaged", "unwritable"])
def test_nothing_changes_unless_the_way_back_is_on_disk(
    vector, own, body, modes, kept, trouble, caplog
):
    if trouble == "damaged":
        kept.parent.mkdir()
    blocker = kept if trouble == "damaged" else kept.parent
    blocker.write_text('{"color": {"hue')
    body.wear(modes["hal"])
    body.close()
    assert (vector.settings, vector.variables, vector.colors) == (*own, [])
    assert blocker.read_text() == '{"color": {"hue'
    assert str(kept) in caplog.text


def test_a_restore_that_he_refuses_is_kept_and_tried_again(vector, own, body, modes, monkeypatch):
    monkeypatch.setattr("mochiface.bodies.vector.body._RETRY_SECONDS", 0)
    body.wear(modes["hal"])
    vector.settings_status = 500
    body.wear(modes["vector"])
    assert vector.color == RED
    vector.settings_status = 200
    body.check()
    assert vector.color == PURPLE


def test_production_firmware_gets_the_colour_and_one_warning(vector, connect, modes, caplog):
    body = connect(vector.closed_port)
    body.wear(modes["marvin"])
    body.wear(modes["hal"])
    assert vector.color == RED
    assert caplog.text.count("Only development firmware") == 1


def test_firmware_before_custom_colours_is_left_alone(vector, connect, modes, kept, caplog):
    vector.version = "1.7.0.3412"
    (body := connect()).wear(modes["hal"])
    body.close()
    assert (vector.colors, kept.exists()) == ([], False)
    assert "needs firmware 1.8 or later" in caplog.text


def test_a_console_that_lacks_a_variable_gets_no_half_style(vector, body, modes, caplog):
    del vector.variables["Right_EyeAngle"]
    before = dict(vector.variables)
    body.wear(modes["marvin"])
    assert vector.variables == before
    assert "Variable not found" in caplog.text


@pytest.mark.parametrize(("model", "pixels"), [(1, 184 * 96), (2, 160 * 80)])
def test_our_face_is_streamed_in_his_format_and_renewed(vector, connect, modes, model, pixels):
    body = connect(kind=VectorWithFace, model=model)
    body.wear(modes["cat"])
    body.show(Frame([], [], Palette(background=0xFF0008)))
    until(lambda: len(vector.asked("DisplayFaceImageRGB")) > 1)
    for request in vector.asked("DisplayFaceImageRGB"):
        assert request.face_data == (b"\xf8\x01" * pixels).ljust(35_328, b"\0")
        assert request.interrupt_running
    assert vector.asked("control") == []


@pytest.mark.parametrize(("mode", "status"), [("vector", 0), ("cat", CALM)])
def test_his_own_mode_and_his_sleep_keep_his_own_face(vector, connect, modes, mode, status):
    vector.status = status
    body = connect(kind=VectorWithFace)
    body.wear(modes[mode])
    body.show(Frame([], [], Palette()))
    body.play(b"", 0.5, lambda _: True)
    assert vector.asked("DisplayFaceImageRGB") == []
