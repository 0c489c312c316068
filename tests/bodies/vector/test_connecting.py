import shutil
import subprocess
import sys

import pytest

from mochiface import MochifaceError, Robot
from mochiface.bodies.vector.identity import read_identity
from mochiface.bodies.vector.settings import VectorSettings
from mochiface.doctor import examine
from mochiface.runtime.settings import save_settings
from tests.bodies.vector.firmware import TOKEN
from tests.bodies.vector.stand_in import NAME, SERIAL, credentials
from tests.driving import until

OTHER = "[0dd1a2b3]\ncert = x.cert\nip = 127.0.0.1\nname = Vector-Z9Y8\nguid = other\n"


@pytest.mark.parametrize(
    "change",
    [
        lambda text: "\ufeff" + text.replace("\n", "\r\n"),
        lambda text: text.replace("\n", "  \n  "),
        lambda text: text.replace("guid =", "GUID =").replace(" = ", "="),
        lambda text: text.replace("127.0.0.1", '"127.0.0.1:443" # on the desk'),
        lambda text: text.replace(SERIAL + "]", SERIAL.upper() + "]").replace(
            "= Vector-", "= Vector "
        ),
        lambda text: text.replace("127.0.0.1", "127.0.0.9") + text,
    ],
)
def test_the_file_is_read_however_it_was_saved(configure, change):
    path = configure(cert="/home/pi/.anki_vector/" + f"{NAME}-{SERIAL}.cert")
    path.write_bytes(change(path.read_text()).encode())
    identity = read_identity(VectorSettings())
    assert (identity.serial, identity.name, identity.address) == (SERIAL, NAME, "127.0.0.1:443")
    assert (identity.token, identity.certificate) == (TOKEN, credentials()[0].decode())
    assert TOKEN not in repr(identity)


@pytest.mark.parametrize(
    "stale", ["/root/.anki_vector/his.cert", r"C:\Users\Zoë\.anki_vector\his.cert", "~pi/his.cert"]
)
def test_a_certificate_is_found_beside_a_copied_file(configure, sdk_folder, tmp_path, stale):
    configure(cert=stale)
    copy = shutil.move(sdk_folder, tmp_path / "copied")
    next(copy.glob("*.cert")).rename(copy / "his.cert")
    assert read_identity(VectorSettings(config=str(copy))).certificate_path == copy / "his.cert"


@pytest.mark.parametrize("robot", [SERIAL.upper(), "vector-a1b2", "Vector A1B2"])
def test_one_of_several_robots_is_chosen_by_serial_or_name(configure, robot):
    path = configure()
    path.write_text(OTHER + path.read_text())
    assert read_identity(VectorSettings(robot=robot)).token == TOKEN
    with pytest.raises(MochifaceError, match=rf"several.*0dd1a2b3 \(Vector-Z9Y8\), {SERIAL}"):
        read_identity(VectorSettings())
    with pytest.raises(MochifaceError, match="has no robot 'Cozmo'"):
        read_identity(VectorSettings(robot="Cozmo"))


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (None, "There is no .*sdk_config.ini. Copy it"),
        ("", "lists no robot"),
        (f"guid = {TOKEN}", "Line 1 cannot be read"),
        (f"[a]\n{TOKEN[:-2]}", "Line 2 cannot be read"),
        (f"[a]\nguid = {TOKEN}", "has no ip or name"),
        (OTHER, "The certificate x.cert is missing"),
        (OTHER.replace("x.cert", "sdk_config.ini"), "is not a certificate"),
        (OTHER.replace("other", f"{TOKEN} é"), "token .* is damaged"),
        (OTHER.replace("127.0.0.1", "on my desk"), "address .* should be like"),
        (OTHER + "port = 99999", "port should be"),
        (OTHER.encode("utf-16"), "not UTF-8"),
    ],
)
def test_a_bad_file_is_explained_without_quoting_the_token(sdk_folder, content, words):
    if content is not None:
        data = content if isinstance(content, bytes) else content.encode()
        (sdk_folder / "sdk_config.ini").write_bytes(data)
    with pytest.raises(MochifaceError, match=words) as error:
        read_identity(VectorSettings())
    assert TOKEN[:8] not in str(error.value)


@pytest.mark.parametrize(
    ("wrong", "words"),
    [
        ("certificate", "The certificate .*other.cert does not fit"),
        ("token", r"refused the token \(guid\)"),
        ("name", f"The name Vector-Z9Y8 is wrong: .* is {NAME}"),
        ("address", "does not answer at the address 127.0.0.1:"),
        ("machine", "at the address .* is not a Vector"),
    ],
)
def test_what_is_wrong_is_named(vector, configure, connect, sdk_folder, home, wrong, words, capfd):
    (sdk_folder / "other.cert").write_bytes(credentials(issue=1)[0])
    changes = {
        "certificate": {"cert": "other.cert"},
        "token": {"guid": TOKEN + "old"},
        "name": {"name": "Vector-Z9Y8"},
        "address": {"port": vector.closed_port},
        "machine": {"port": vector.console_port},
    }[wrong]
    configure(**{"port": vector.port} | changes)
    with pytest.raises(MochifaceError, match=words) as error:
        connect()
    (fault,) = [each for each in examine(home, ["vector"]) if each.verdict == "fault"]
    assert f"{fault.text} {fault.fix}" == str(error.value)
    assert TOKEN not in str(error.value) + "".join(capfd.readouterr())


def test_a_robot_that_falls_silent_is_lost(vector, connect, monkeypatch):
    def outlast():
        body = connect()
        vector.is_mute = True
        until(body.check)

    monkeypatch.setattr("mochiface.bodies.vector.event_stream._SILENCE_SECONDS", 0.5)
    with pytest.raises(MochifaceError, match="has stopped answering"):
        outlast()


@pytest.mark.parametrize(
    ("is_development", "shape"), [(True, "modes can change"), (False, "modes cannot change")]
)
def test_doctor_says_how_far_his_eyes_can_change(vector, home, command, is_development, shape):
    port = vector.console_port if is_development else vector.closed_port
    save_settings(home, {"vector.console": f"127.0.0.1:{port}", "speaker.device": "none"})
    before = dict(vector.variables)
    doctor = command("doctor", "--body", "vector")
    assert doctor.code == 0
    for words in ("firmware 2.0.1.6076", "Colour: modes can", f"Shape: {shape}", "Face: his own"):
        assert words in doctor.out
    assert (vector.colors, vector.variables) == ([], before)
    assert [name for name, _ in vector.calls] == ["VersionState"]


@pytest.mark.parametrize(
    ("version", "more", "words"),
    [
        ("1.6.0.3331", {}, "cannot change it. It needs firmware 1.8 or later, and he has 1.6.0"),
        ("1.8.1.6051ep", {}, "can change it"),
        ("1.10.0", {}, "can change it"),
        ("1.0.0", {"custom_eye_color": {"enabled": False}}, "can change it"),
    ],
)
def test_doctor_knows_which_firmware_has_no_colour(vector, home, version, more, words):
    save_settings(home, {"vector.console": f"127.0.0.1:{vector.console_port}"})
    vector.version, vector.settings = version, vector.settings | more
    assert any(f"Colour: modes {words}" in each.text for each in examine(home, ["vector"]))


def test_a_mistyped_console_is_only_a_warning(vector, home):
    save_settings(home, {"vector.console": "127.0..1:8889"})
    assert any("serves no console" in each.text for each in examine(home, ["vector"]))


def test_doctor_tells_of_eyes_that_were_not_put_back(vector, body, modes, home):
    save_settings(home, {"vector.console": f"127.0.0.1:{vector.console_port}"})
    body.wear(modes["hal"])
    assert any("--mode vector" in each.fix for each in examine(home, ["vector"]))


def test_a_missing_extra_is_named_with_its_install_command(monkeypatch, home):
    monkeypatch.setitem(sys.modules, "anki_vector", None)
    with pytest.raises(MochifaceError, match=r'pip install "mochiface\[vector\]"'):
        Robot(body="vector")
    assert [each.verdict for each in examine(home, ["vector"])].count("fault") == 1


def test_the_server_the_doctor_and_the_endpoint_need_no_extra():
    code = (
        "import sys, mochiface.server.app, mochiface.doctor\n"
        "print('mochiface.bridges.wire_pod' in sys.modules)\n"
        "import mochiface.bridges.wire_pod\n"
        "print({'grpc', 'anki_vector'} & set(sys.modules))"
    )
    run = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    assert run.stdout == "False\nset()\n"
