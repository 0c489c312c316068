import pytest

from mochiface.bodies.vector.body import Vector
from mochiface.bodies.vector.settings import VectorSettings
from tests.bodies.vector.firmware import TOKEN
from tests.bodies.vector.stand_in import NAME, SERIAL, StandIn, credentials
from tests.voice.rig import Rig
from tests.voice.servers import language_model


@pytest.fixture(autouse=True)
def sdk_folder(tmp_path, monkeypatch):
    """An empty ~/.anki_vector, so that no test sees a real robot's."""
    folder = tmp_path / "user" / ".anki_vector"
    folder.mkdir(parents=True)
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(folder.parent))
    return folder


@pytest.fixture(autouse=True)
def quick_checks(monkeypatch):
    monkeypatch.setattr("mochiface.runtime.body_runner.CHECK_SECONDS", 0.05)
    monkeypatch.setattr("mochiface.runtime.body_runner.FIRST_RETRY_SECONDS", 0.05)


@pytest.fixture
def configure(sdk_folder):
    """Writes sdk_config.ini and the certificate as wire-pod does."""

    def write(**changes):
        certificate = sdk_folder / f"{NAME}-{SERIAL}.cert"
        certificate.write_bytes(credentials()[0])
        values = {"cert": certificate, "ip": "127.0.0.1", "name": NAME, "guid": TOKEN} | changes
        lines = "".join(f"{key} = {value}\n" for key, value in values.items())
        (sdk_folder / "sdk_config.ini").write_text(f"[{SERIAL}]\n{lines}")
        return sdk_folder / "sdk_config.ini"

    return write


@pytest.fixture
def vector(tmp_path, configure):
    """The stand-in. A rule of the firmware's that was broken fails the test."""
    stand_in = StandIn(tmp_path)
    configure(port=stand_in.port)
    yield stand_in
    stand_in.close()
    assert stand_in.broken == []


@pytest.fixture
def connect(vector, home):
    """Opens a body by itself. Its `events` are the names that it has posted."""
    bodies = []

    def connect(console_port=None, kind=Vector, **settings):
        console = f"127.0.0.1:{console_port or vector.console_port}"
        bodies.append(body := kind(VectorSettings(console=console, **settings), home))
        body.events = []
        body.open(lambda event, **_: body.events.append(event))
        return body

    yield connect
    for body in bodies:
        body.close()


@pytest.fixture
def body(connect):
    return connect()


@pytest.fixture
def modes(packs):
    return packs.library.modes


@pytest.fixture
def llm():
    with language_model() as server:
        yield server


@pytest.fixture
def start(vector, home, llm):
    """Starts a whole robot on the stand-in, with a language model and no other."""
    rigs = []

    def start(mode, settings=None, **options):
        usual = {"vector.console": f"127.0.0.1:{vector.console_port}", "quiet_hours": ""}
        usual |= {"llm.url": llm.url, "llm.lines": False, "hearing.listen": False}
        usual |= {"voice.model": "none", "hearing.model": "none"}
        options = {"brain": False, "serve": True} | options
        rigs.append(Rig(home, usual | (settings or {}), "vector", mode=mode, **options))
        return rigs[-1]

    yield start
    for rig in rigs:
        rig.robot.close()
