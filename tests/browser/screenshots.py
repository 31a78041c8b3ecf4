"""`make screenshots`: the gallery at both sizes, in both languages and themes, into screenshots/."""

import pytest

from tests.browser import gallery
from tests.browser.test_accessibility import exhibition, violations  # noqa: F401 - a fixture
from tests.support.server import ROOT


@pytest.mark.parametrize(("locale", "theme"), [("es", "light"), ("en", "dark")])
@pytest.mark.parametrize("size", ["desktop", "phone"])
def test_photograph_and_check_every_page(visit, exhibition, size, locale, theme):  # noqa: F811
    scenes, sessions = exhibition
    me, found = visit(path=None, phone=size == "phone", locale=locale, reduced_motion="reduce"), {}
    for name, scene in scenes.items():
        me.page.emulate_media(color_scheme=theme)
        gallery.show(me, scene, sessions)
        me.page.wait_for_timeout(250)  # for the clocks and the lists that come by socket
        me.page.screenshot(path=ROOT / f"screenshots/{size}-{locale}/{name}.png", caret="initial")
        found[name] = violations(me.page)
    assert {name: faults for name, faults in found.items() if faults} == {}
