"""Every page and the main jobs, in Firefox. Playwright drives only its own build, so not that."""

import pytest
from selenium import webdriver
from selenium.common.exceptions import (
    ElementClickInterceptedException,
    ElementNotInteractableException,
    StaleElementReferenceException,
)
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.by import By
from selenium.webdriver.support.select import Select
from selenium.webdriver.support.wait import WebDriverWait

from mochiface.runtime.settings import load_settings
from tests.driving import until
from tests.server.pages import ADDRESSES, IS_SHOWN
from tests.voice import servers

pytestmark = pytest.mark.timeout(300)

PREFERENCES = {
    "media.navigator.streams.fake": True,
    "media.navigator.permission.disabled": True,
    "network.proxy.type": 0,
    "ui.prefersReducedMotion": 1,
    "browser.download.folderList": 2,
}
NOT_YET = (
    ElementClickInterceptedException,
    ElementNotInteractableException,
    StaleElementReferenceException,
)
LIT = """() => document.querySelector("#face").getContext("2d").getImageData(0, 0, 640, 320)
  .data.some((value, index) => index % 4 === 1 && value > 128)"""


class Firefox:
    def __init__(self, driver, downloads):
        self.driver, self.downloads, self.errors = driver, downloads, []
        driver.script.add_javascript_error_handler(lambda error: self.errors.append(error.text))

    def wait(self, condition):
        waiting = WebDriverWait(self.driver, 40, 0.1, NOT_YET)
        return waiting.until(lambda _: condition())

    def run(self, function):
        return self.driver.execute_script(f"return ({function})()")

    def find(self, path):
        def visible():
            found = self.driver.find_elements(By.XPATH, path)
            return next((each for each in found if each.is_displayed()), None)

        return self.wait(visible)

    def field(self, label):
        named = f"starts-with(normalize-space(), '{label}')"
        return self.find(f"//*[@id=//label[{named}]/@for or starts-with(@aria-label, '{label}')]")

    def press(self, name):
        path = f"//button[not(@disabled)][normalize-space()='{name}' or @aria-label='{name}']"
        self.wait(lambda: self.find(path).click() or True)

    def sees(self, text):
        self.wait(lambda: text in self.driver.find_element(By.TAG_NAME, "body").text)


@pytest.fixture(scope="module")
def started(program, tmp_path_factory):
    options, downloads = webdriver.FirefoxOptions(), tmp_path_factory.mktemp("downloads")
    options.binary_location, options.enable_bidi = program("firefox-esr"), True
    options.add_argument("--headless")
    for name, value in (PREFERENCES | {"browser.download.dir": str(downloads)}).items():
        options.set_preference(name, value)
    with webdriver.Firefox(options, webdriver.FirefoxService(program("geckodriver"))) as driver:
        driver.set_window_size(1280, 1000)
        yield Firefox(driver, downloads)


@pytest.fixture
def firefox(thinker, started):
    started.errors.clear()
    started.driver.get(thinker[0].url)
    yield started
    errors = list(started.errors)
    started.driver.get("about:blank")
    assert errors == []


def test_every_page_opens_and_the_face_is_drawn(thinker, firefox):
    firefox.wait(lambda: firefox.run(LIT))
    seen = []
    while unseen := [each for each in firefox.run(ADDRESSES) if each not in seen]:
        seen.append(unseen[0])
        firefox.driver.get(f"{thinker[0].url}/{unseen[0]}")
        firefox.wait(lambda: firefox.run(IS_SHOWN))
        assert firefox.run("() => document.documentElement.scrollWidth <= innerWidth")
        assert firefox.run("() => document.querySelector('.toast.bad')?.textContent") is None
    assert {"#live", "#inspect", "#settings/brain"} <= set(seen)


def test_talking_by_keyboard_and_by_microphone(thinker, firefox, monkeypatch):
    robot, llm = thinker
    firefox.field("A question").send_keys("Set a timer for an hour", Keys.ENTER)
    firefox.press("Cancel the timer")
    firefox.sees("None just now")
    robot.say("A long speech. " * 30)
    firefox.press("Stop")
    until(lambda: robot.state == "idle")

    monkeypatch.setattr("mochiface.voice.hearing.has_speech", any)
    with servers.wyoming_server() as wyoming:
        robot._runtime.settings_store.save({"hearing.url": wyoming.url})
        wyoming.transcript, llm.usual = "Tell me about owls", ["They hoot."]
        talk = firefox.find("//button[contains(@class, 'talk')][not(@disabled)]")
        ActionChains(firefox.driver).click_and_hold(talk).perform()
        firefox.sees("Listening…")
        ActionChains(firefox.driver).pause(1.5).release().perform()
        firefox.sees("They hoot.")
    firefox.driver.refresh()
    firefox.sees("Tell me about owls")


def test_a_mode_a_setting_and_an_export(thinker, firefox, home):
    robot = thinker[0]
    firefox.find("//a[@href='#settings']").click()
    firefox.field("What the robot is called").send_keys(Keys.END, " II", Keys.ENTER)
    until(lambda: load_settings(home).character["name"] == "Mochi II")
    Select(firefox.find("//section[contains(@class, 'knobs')]//select")).select_by_value("cat")
    until(lambda: robot.mode == "cat")

    firefox.find("//a[@href='#exports']").click()
    for label, value in (("Screen size", "32x32"), ("Frames a second", "2")):
        firefox.field(label).clear()
        firefox.field(label).send_keys(value)
    Select(firefox.field("Animations")).select_by_value("states")
    firefox.press("Make and download")
    firefox.wait(lambda: [each for each in firefox.downloads.glob("*.zip") if each.stat().st_size])
