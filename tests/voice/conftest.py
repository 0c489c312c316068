from contextlib import closing
from functools import cache

import pytest

from mochiface.models.catalog import VOICE, find_model
from mochiface.models.samples import voiced
from mochiface.models.slots import BUSY
from mochiface.models.store import ready_file
from tests.driving import until
from tests.voice import servers
from tests.voice.rig import SMALLEST, USUAL_MODELS, Models, Rig, words


@pytest.fixture(scope="session")
def smallest(voice_extra, tmp_path_factory):
    """The smallest real models, loaded. Their voice plays the user's part."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("MOCHIFACE_MODELS", str(USUAL_MODELS))
        models = Models(tmp_path_factory.mktemp("models"), **SMALLEST)
        until(lambda: all(s.state not in BUSY or s.problem for s in models.slots.values()), 1800)
    with closing(models):
        assert [each.problem for each in models.slots.values() if each.problem] == []
        yield models


@pytest.fixture
def real_models(smallest, monkeypatch):
    """The settings of a robot that runs the smallest models."""
    monkeypatch.setenv("MOCHIFACE_MODELS", str(USUAL_MODELS))
    return {f"{kind}.model": name for kind, name in SMALLEST.items()}


@pytest.fixture(scope="session")
def spoken(smallest):
    """Says a text in the same way in every run, which Piper does not do by itself."""
    from piper import PiperVoice, SynthesisConfig

    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("MOCHIFACE_MODELS", str(USUAL_MODELS))
        piper = PiperVoice.load(ready_file(find_model(VOICE, SMALLEST[VOICE], USUAL_MODELS)))

    def take(text):
        chunks = piper.synthesize(text, SynthesisConfig(noise_scale=0, noise_w_scale=0))
        return b"".join(voiced(chunk.audio_float_array, chunk.sample_rate) for chunk in chunks)

    return cache(take)


@pytest.fixture
def clearly(smallest):
    """Says a text in different ways, until there is a take that Whisper gets right."""

    def take(text):
        pcm = smallest.synthesise(text)
        return words(smallest.transcribe(pcm)) == words(text) and pcm

    return lambda text: until(lambda: take(text), 90)


@pytest.fixture(autouse=True)
def own_models(monkeypatch):
    """Unless a test asks for the real ones, its models live in its own empty home."""
    monkeypatch.delenv("MOCHIFACE_MODELS", raising=False)


@pytest.fixture
def llm():
    with servers.language_model() as server:
        yield server


@pytest.fixture
def wyoming():
    with servers.wyoming_server() as server:
        yield server


@pytest.fixture
def hub(monkeypatch):
    with servers.hub() as server:
        monkeypatch.setenv("HF_ENDPOINT", server.url)
        yield server


@pytest.fixture
def start(home, llm, wyoming):
    """Starts a robot that leans on the loopback servers. A setting of None is left out."""
    rigs = []

    def start(settings=None, **options):
        usual = {"llm.url": llm.url, "understanding.model": "none", "quiet_hours": ""}
        usual |= {"voice.url": wyoming.url, "hearing.url": wyoming.url}
        rigs.append(Rig(home, usual | (settings or {}), **options))
        return rigs[-1]

    yield start
    for rig in rigs:
        rig.robot.close()
