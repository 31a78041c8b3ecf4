"""A table's page over a slow link, in Chromium: with an empty cache, and with a warm one."""

import shutil
from statistics import median

from playwright.sync_api import sync_playwright

from tests.browser.conftest import QUICK, QUIET
from tests.support.server import Server, own_site
from tests.support.stage import stage

RUNS = 9
LINK = {"offline": False, "latency": 150, "downloadThroughput": 1_600_000 / 8, "uploadThroughput": 750_000 / 8}
PHONE = {"viewport": {"width": 390, "height": 664}, "has_touch": True, "is_mobile": True}
# The script draws the hand as soon as it can take a press.
WATCH = """new MutationObserver((_, observer) => {
    if (!document.querySelector("[data-die][aria-pressed]")) return;
    observer.disconnect();
    requestAnimationFrame(() => (window.playable = performance.now()));
}).observe(document, { attributes: true, subtree: true });"""
FIGURES = """() => {
    const [paint] = performance.getEntriesByName("first-contentful-paint");
    const sizes = performance.getEntries().map((each) => each.transferSize).filter(Boolean);
    const isDone = paint && window.playable && document.fonts.status === "loaded";
    return isDone && [paint.startTime, playable, sizes.length, sizes.reduce((sum, each) => sum + each) / 1000];
}"""


def compare(folder):
    env = own_site(folder, with_static_files=False)
    (pair,) = stage(env, pairs=1, head_start=True)["pairs"]
    with Server(**env) as server, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET + QUICK)
        runs = [_twice(browser, server, pair) for _ in range(RUNS + 1)][1:]  # the first warms the server
    cold, warm = ([median(figure) for figure in zip(*loads, strict=True)] for loads in zip(*runs, strict=True))
    yield "first paint", f"{cold[0]:.0f} / {warm[0]:.0f} ms = {cold[0] / warm[0]:.2f} (target 2)"
    yield "ready to roll", f"{cold[1]:.0f} / {warm[1]:.0f} ms = {cold[1] / warm[1]:.2f}"
    yield "first load", f"{cold[2]:.0f} requests, {cold[3]:.0f} kB (target 150)"


def _twice(browser, server, pair):
    with browser.new_context(**PHONE) as context:
        context.add_cookies([{"name": "sessionid", "value": pair["sessions"][0], "url": server.url}])
        page, loads = context.new_page(), []
        page.add_init_script(WATCH)
        devtools = context.new_cdp_session(page)
        devtools.send("Network.enable")
        devtools.send("Network.emulateNetworkConditions", LINK)
        for _ in range(2):
            page.goto(f"{server.url}/healthz")  # It loads nothing, and spares the first visit a new process.
            page.goto(f"{server.url}/duels/{pair['duels'][0]['id']}/", wait_until="networkidle")
            loads.append(page.wait_for_function(FIGURES).json_value())
    return loads
