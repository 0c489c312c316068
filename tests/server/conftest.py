from urllib.parse import urlsplit

import httpx
import pytest

from mochiface import Robot
from mochiface.packs.mode_import import import_mode
from mochiface.runtime.settings import save_settings
from tests.server.belongings import zipped
from tests.voice import servers


@pytest.fixture
def robot(silent_home):
    robot = Robot(port=0, seed=1, open_page=False)
    yield robot
    robot.close()


@pytest.fixture
def thinker(silent_home, monkeypatch):
    """A robot with its skills and a loopback language model, and that model. It has no voice."""
    monkeypatch.delenv("MOCHIFACE_MODELS", raising=False)
    with servers.language_model() as llm:
        absent = {f"{kind}.model": "none" for kind in ("voice", "hearing", "understanding")}
        save_settings(silent_home, {"llm.url": llm.url, "llm.key": "sesame"} | absent)
        with Robot(port=0, brain=True, seed=1, open_page=False) as robot:
            yield robot, llm


@pytest.fixture
def client(robot):
    with httpx.Client(base_url=robot.url, trust_env=False) as client:
        yield client


@pytest.fixture
def upload(client):
    """Uploads files, given by name, and returns what other routes know them by."""

    def send(files):
        batch = client.post("/api/uploads").json()["upload"]
        for name, data in files.items():
            client.put(f"/api/uploads/{batch}/{name}", content=data).raise_for_status()
        return batch

    return send


@pytest.fixture
def install(home, tmp_path):
    """Imports a zip of files, given by name."""

    def run(files, **options):
        (tmp_path / "owl.zip").write_bytes(zipped(files))
        return import_mode(home, tmp_path / "owl.zip", **options)

    return run


# While Playwright runs, this thread can start no asyncio loop, so it ends with each file.
@pytest.fixture(scope="module")
def browser(program):
    """It has a pretend microphone, and knows this machine as pi.test too."""
    from playwright.sync_api import expect, sync_playwright

    chromium = program("chromium")
    flags = ["--use-fake-device-for-media-stream", "--use-fake-ui-for-media-stream"]
    flags += ["--host-resolver-rules=MAP pi.test 127.0.0.1", "--no-proxy-server", "--disable-gpu"]
    expect.set_options(timeout=20_000)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=flags)
        yield browser
        browser.close()


@pytest.fixture
def visit(browser):
    """Opens a page. An error in its console, or a request to anywhere else, fails the test.

    Chromium logs every refusal as an error, so a test that provokes one lists it in `expected`.
    """
    contexts, trouble = [], []

    def open_page(url, expected=(), **options):
        contexts.append(browser.new_context(**{"reduced_motion": "reduce"} | options))
        page, site = contexts[-1].new_page(), urlsplit(url).netloc

        def hear(message):
            if message.type == "error" and not any(each in message.text for each in expected):
                trouble.append(f"{message.text} {message.location}")

        page.on("console", hear)
        page.on("pageerror", lambda error: trouble.append(error.stack))
        page.on("request", lambda r: site in r.url or trouble.append(r.url))
        # The 1-bit face is far cheaper to show, and one test is enough for the colour one.
        page.add_init_script("localStorage.view ??= 'panel'")
        page.goto(url)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert trouble == []


@pytest.fixture
def page(robot, visit):
    return visit(robot.url)
