"""axe-core on every page, in both themes."""

from pathlib import Path

import axe_playwright_python
import pytest

from tests.browser import gallery

AXE = (Path(axe_playwright_python.__file__).parent / "axe.min.js").read_text()
CHECK = """async (rules) => {
    const { violations } = await axe.run({ runOnly: rules, resultTypes: ["violations"], preload: false });
    return violations.map(({ id, nodes }) => `${id}: ${nodes.map((node) => node.target).slice(0, 3).join(", ")}`);
}"""
WCAG_22_AA = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"]
# A theme changes only colours, so only these can differ.
ABOUT_COLOUR = {"type": "rule", "values": ["color-contrast", "link-in-text-block"]}


@pytest.fixture(scope="module")
def exhibition(site):
    return gallery.set_up()


def violations(page):
    page.evaluate(AXE)
    page.emulate_media(color_scheme="light")
    found = page.evaluate(CHECK, WCAG_22_AA)
    page.emulate_media(color_scheme="dark")
    found += [f"dark {each}" for each in page.evaluate(CHECK, ABOUT_COLOUR)]
    return found + ["scrolls sideways"] * page.evaluate("document.documentElement.scrollWidth > screen.width")


def test_no_page_has_a_violation_in_either_theme(visit, exhibition):
    scenes, sessions = exhibition
    me, found = visit(path=None, phone=True, reduced_motion="reduce"), {}
    for name, scene in scenes.items():
        gallery.show(me, scene, sessions)
        found[name] = violations(me.page)
    assert {name: faults for name, faults in found.items() if faults} == {}

    me.page.evaluate("document.querySelector('main').append(document.createElement('button'))")
    assert any("button-name" in fault for fault in violations(me.page))
