"""Firefox and WebKit, by Selenium: Playwright cannot drive Debian's builds of them."""

import os
import re
import subprocess
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil
import pytest
from selenium import webdriver
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.by import By

from tests.support.players import PASSWORD
from tests.support.services import program, wait_for

QUIET_FIREFOX = {
    "app.normandy.enabled": False,
    "app.update.auto": False,
    "browser.region.network.url": "",
    "browser.safebrowsing.downloads.enabled": False,
    "browser.safebrowsing.malware.enabled": False,
    "browser.safebrowsing.phishing.enabled": False,
    "datareporting.policy.dataSubmissionEnabled": False,
    "dom.push.connection.enabled": False,
    "extensions.update.enabled": False,
    "media.gmp-manager.updateEnabled": False,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "network.dns.disablePrefetch": True,
    "network.prefetch-next": False,
    "services.settings.server": "data:,#remote-settings-dummy/v1",
    "toolkit.telemetry.enabled": False,
}
# WebKit logs no errors under its driver, which runs nothing ahead of a page. But a new window keeps its listeners
# for the first page of its opener's origin, so they hear that page load.
OPEN_AND_WATCH = """
    const opened = open(arguments[0]), note = (error) => (window.errors ??= []).push(String(error));
    opened.addEventListener("error", (event) => note(event.message));
    opened.addEventListener("unhandledrejection", (event) => note(event.reason));
"""
CENTRE = """
    const element = document.querySelector(arguments[0]);
    if (!element || element.getAnimations().some((each) => each.effect.getComputedTiming().endTime < Infinity
        && each.playState === "running")) return null;
    element.scrollIntoView({block: "nearest", behavior: "instant"});
    const {x, y, width, height} = element.getBoundingClientRect();
    const centre = [Math.round(x + width / 2), Math.round(y + height / 2)];
    return width && (!arguments[1] || element.contains(document.elementFromPoint(...centre))) ? centre : null;
"""


@contextmanager
def firefox(log, env):
    options = webdriver.FirefoxOptions()
    options.binary_location = program("firefox-esr")
    options.add_argument("-headless")
    for name, value in QUIET_FIREFOX.items():
        options.set_preference(name, value)
    service = webdriver.FirefoxService(program("geckodriver"), log_output=str(log), env=env)
    with ended(webdriver.Firefox(options, service)) as driver:
        yield driver


@contextmanager
def webkit(log, env):
    options, path = webdriver.WebKitGTKOptions(), program("WebKitWebDriver")
    options.binary_location = program("MiniBrowser", *Path("/usr/lib").glob("*/webkit2gtk-4.*"))
    options.add_argument("--automation")
    options.add_argument("--javascript-can-open-windows-automatically=true")
    with screen() as display:
        env = env | {"DISPLAY": display, "GDK_BACKEND": "x11", "WEBKIT_DISABLE_COMPOSITING_MODE": "1"}
        service = webdriver.WebKitGTKService(path, log_output=str(log), env=env)
        with ended(webdriver.WebKitGTK(options, service)) as driver:
            yield driver


@contextmanager
def screen():
    """An X server's display. It picks a free one, and names it once it is ready."""
    command = [program("Xvfb"), "-displayfd", "1", "-screen", "0", "1400x1100x24", "-nolisten", "tcp"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            number = server.stdout.readline().strip()
            assert number, "Xvfb did not start"
            yield f":{number}"
        finally:
            server.terminate()


@contextmanager
def ended(driver):
    """A browser that hangs would outlive its driver."""
    try:
        yield driver
    finally:
        started = psutil.Process(driver.service.process.pid).children(recursive=True)
        try:
            driver.quit()
        finally:
            for process in started:
                with suppress(psutil.NoSuchProcess):
                    process.kill()


@contextmanager
def window(engine, site, folder):
    log = folder / "browser.log"
    # Caches and settings stay out of the home folder.
    env = os.environ | {f"XDG_{kind}_HOME": str(folder) for kind in ("CACHE", "CONFIG", "DATA")}
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SE_OFFLINE", "true")
        patch.setenv("SE_AVOID_STATS", "true")
        with engine(log, env) as driver:
            yield Window(driver, site, log)


class Window:
    """Finds an element anew for each act, since the page swaps its parts."""

    def __init__(self, driver, site, log):
        self.driver, self.site, self._log = driver, site, log
        self.run, self._opener = driver.execute_script, None
        if driver.name != "firefox":
            driver.get(site.url + "/rules/")
            self._opener = driver.current_window_handle

    def go(self, path):
        if self._opener:
            self._open_watched(path)
        else:
            self.driver.get(self.site.url + path)
        self.driver.set_window_size(1280, 1000)
        wait_for(lambda: self.run("return innerWidth > 1200 && innerHeight > 800"))  # The lobby moves until then.

    def _open_watched(self, path):
        if self.driver.current_window_handle != self._opener:
            self.driver.close()
            self.driver.switch_to.window(self._opener)
        before = set(self.driver.window_handles)
        self.run(OPEN_AND_WATCH, path)
        self.driver.switch_to.window(wait_for(lambda: set(self.driver.window_handles) - before).pop())
        wait_for(lambda: self.run("return location.protocol === 'http:' && document.readyState === 'complete'"))

    def has(self, selector):
        return bool(self.driver.find_elements(By.CSS_SELECTOR, selector))

    def wait_for(self, selector, seconds=15):
        wait_for(lambda: self.has(selector), seconds)

    def centre(self, selector, uncovered=True):
        """Once the element is shown and at rest."""
        return wait_for(lambda: self.run(CENTRE, selector, uncovered))

    def pointer_at(self, selector):
        actions = ActionChains(self.driver, duration=0)
        actions.w3c_actions.pointer_action.move_to_location(*self.centre(selector))
        return actions

    def click(self, selector):
        self.pointer_at(selector).click().perform()

    def double_click(self, selector):
        self.pointer_at(selector).double_click().perform()

    def drag(self, selector, to):
        (x, y), (to_x, to_y) = self.centre(selector), self.centre(to, uncovered=False)
        actions = self.pointer_at(selector).click_and_hold()
        for step in range(1, 5):
            actions.w3c_actions.pointer_action.move_to_location(x + (to_x - x) * step // 4, y + (to_y - y) * step // 4)
        actions.release().perform()

    def text(self, selector):
        return self.run("return document.querySelector(arguments[0]).textContent.trim()", selector)

    def selection(self):
        return self.run("return getSelection().toString()")

    def sign_up(self, name):
        self.go("/accounts/signup/")
        self.driver.find_element(By.NAME, "username").send_keys(name)
        self.driver.find_element(By.NAME, "password1").send_keys(PASSWORD, Keys.ENTER)
        wait_for(lambda: "signup" not in self.driver.current_url)
        self.go("/")

    def faces(self):
        return self.run("return [...document.querySelectorAll('[data-die]')].map((die) => Number(die.dataset.face))")

    def script_errors(self):
        if self._opener:
            return self.run("return opener.errors ?? []")
        return re.findall(r"^JavaScript error: http.*", self._log.read_text(), re.M)
