import shutil

import pytest
from django.db import connection
from playwright.sync_api import expect, sync_playwright

from tests.browser.visitor import Visitor

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic", "--disable-sync"]
# Chromium would start processes for its own address bar with each window, which doubles what a window costs.
UNUSED = "WebUIOmniboxPopup,WebUIOmniboxAimPopup,InitialWebUI,WebUIReloadButton,SpareRendererForSitePerProcess"
QUICK = ["--disable-gpu", "--mute-audio", f"--disable-features={UNUSED}"]
OWN_CERTIFICATES = ["--ignore-certificate-errors"]  # Playwright's own option does not reach a service worker.

expect.set_options(timeout=15_000)


@pytest.fixture(scope="module")
def launch_options():
    """A module may have its own."""
    return {}


@pytest.fixture(scope="module")
def browser(launch_options):
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if not chromium:
        pytest.skip("BROWSER TESTS NOT RUN: there is no `chromium` on PATH")
    with pytest.MonkeyPatch.context() as patch, sync_playwright() as playwright:
        # Playwright keeps an event loop running in the test's thread, which Django would take for async code.
        patch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "1")
        yield playwright.chromium.launch(
            executable_path=chromium, args=QUIET + QUICK + OWN_CERTIFICATES, **launch_options
        )
        # While Playwright's event loop runs, Django opens a second database connection for this thread.
        # If it stayed open, PostgreSQL would refuse to drop the test database at the end.
        connection.close()


@pytest.fixture
def visit(browser, site):
    """Opens a browser window of its own, logged in as the player if one is given."""
    visitors = []

    def open_window(player=None, path="/", **options):
        visitors.append(Visitor(browser, site, player, **options))
        return visitors[-1].go(path) if path else visitors[-1]

    yield open_window
    for visitor in visitors:
        visitor.context.close()
    errors = [error for visitor in visitors for error in visitor.errors]
    assert not errors, "\n".join(errors)
