"""On every page no text is under 12 px, and at no size of text does anything overlap or get cut off."""

import pytest

from tests.browser import gallery
from tests.browser.test_accessibility import exhibition  # noqa: F401 - a fixture
from tests.browser.windows import ENLARGED, FAULTS, PREFERENCE, Findings

WINDOWS = [(320, 548), (640, 360), (1280, 800)]
WHAT_IS_ON_TOP = "['dialog[open]', '.menu[open] > div', 'body'].find((each) => document.querySelector(each))"


# Spanish has the longer texts, so it is the language that is more likely not to fit.
@pytest.mark.parametrize("locale", ["es", pytest.param("en", marks=pytest.mark.release)])
def test_every_page_at_every_size_of_text(visit, exhibition, locale):  # noqa: F811
    scenes, sessions = exhibition
    me, found = visit(path=None, locale=locale, has_touch=True, reduced_motion="reduce"), Findings()
    for name, scene in scenes.items():
        me.page.set_viewport_size({"width": 1280, "height": 800})
        gallery.show(me, scene, sessions)
        options = {"within": me.page.evaluate(WHAT_IS_ON_TOP)}
        for size in ("", *ENLARGED, PREFERENCE):
            found.look(me, WINDOWS, size, lambda *_, options=options: me.page.evaluate(FAULTS, options), f"{name}: ")
    found.check()
