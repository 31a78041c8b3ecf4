"""`make screenshots`: the two pictures in the README."""

from io import BytesIO

from PIL import Image

from tests.browser import gallery
from tests.browser.test_accessibility import exhibition  # noqa: F401 - a fixture
from tests.support.server import ROOT

WIDTH, HEIGHT, GAP = 390, 664, 16
SAME_FALL = "let draws = 0; Math.random = () => [0.2, 0.15, 0.8, 0.9, 0.5, 0.75, 0.1, 0.3, 0.7, 0.1][draws++ % 10];"


def test_take_them(visit, exhibition):  # noqa: F811
    scenes, sessions = exhibition

    def photograph(names, **window):
        me = visit(path=None, locale="en", reduced_motion="reduce", **window)
        me.page.add_init_script(SAME_FALL)
        for name in names:
            gallery.show(me, scenes[name], sessions)
            yield Image.open(BytesIO(me.page.screenshot()))

    next(photograph(["table"])).save(ROOT / "docs/img/table.png", optimize=True)
    names = ["lobby", "table-joker", "result-bot", "review"]
    row = Image.new("RGB", (len(names) * (WIDTH + GAP) - GAP, HEIGHT), "white")
    for index, picture in enumerate(photograph(names, phone=True, viewport={"width": WIDTH, "height": HEIGHT})):
        row.paste(picture, (index * (WIDTH + GAP), 0))
    row.save(ROOT / "docs/img/phone.png", optimize=True)
