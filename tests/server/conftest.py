import httpx
import pytest

from mochiface import Robot


@pytest.fixture
def robot(silent_home):
    robot = Robot(port=0, seed=1, open_page=False)
    yield robot
    robot.close()


@pytest.fixture
def client(robot):
    with httpx.Client(base_url=robot.url, trust_env=False) as client:
        yield client


@pytest.fixture(scope="session")
def browser(program):
    from playwright.sync_api import sync_playwright

    chromium = program("chromium")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium)
        yield browser
        browser.close()


@pytest.fixture
def page(browser, robot):
    """The robot's page. An error in its console, or a request to anywhere else, fails the test."""
    context = browser.new_context()
    page, trouble = context.new_page(), []
    page.on("console", lambda message: message.type == "error" and trouble.append(message.text))
    page.on("pageerror", lambda error: trouble.append(error))
    page.on(
        "request", lambda r: robot.url in r.url or r.url[:5] == "data:" or trouble.append(r.url)
    )
    page.goto(robot.url)
    yield page
    context.close()
    assert trouble == []
