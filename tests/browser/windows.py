"""The windows and the sizes of text that layouts are tried in."""

from collections import defaultdict
from contextlib import contextmanager
from pathlib import Path
from random import Random

FAULTS = (Path(__file__).parent / "layout.js").read_text().strip().removesuffix(";")
PHONES = [(320, 548), (375, 553), (360, 640), (390, 664), (412, 780), (430, 932), (320, 640), (768, 1024), (1024, 1366)]
DESKTOPS = [(1280, 800), (1366, 650), (1920, 1000), (2560, 1300), (1280, 320), (1280, 548)]
# Each side of where the table's layout changes.
EDGES = [(548, 548), (602, 548), (604, 548), (959, 592), (960, 591), (960, 592), (960, 783), (960, 784), (960, 873)]
_rng = Random(12)
ANY = [(_rng.randrange(320, 1400), _rng.randrange(548, 1100)) for _ in range(10)]
WINDOWS = [*PHONES, *DESKTOPS, *EDGES, *ANY, *((height, width) for width, height in PHONES)]
A_FEW = [(320, 548), (390, 664), (548, 320), (768, 1024), (1280, 800)]

# A browser's setting for text also changes what media queries see. A style on the page, as an extension adds, does not.
ENLARGED = ["browser 150%", "browser 200%", "style 200%"]
PREFERENCE = "large text"


@contextmanager
def text_size(me, size):
    """Gives the open page one of `ENLARGED`, or `PREFERENCE`, or with an empty string its usual text."""
    way, _, amount = size.partition(" ")
    devtools = me.context.new_cdp_session(me.page)

    def apply(pixels=16, style="", preference="normal"):
        devtools.send("Page.setFontSizes", {"fontSizes": {"standard": pixels}})
        me.page.locator("html").evaluate(
            "(html, [style, size]) => { html.style.fontSize = style; html.dataset.textSize = size }",
            [style, preference],
        )

    if way == "browser":
        apply(pixels=16 * int(amount[:-1]) // 100)
    elif size:
        apply(**{"style": amount} if way == "style" else {"preference": "large"})
    yield
    apply()
    devtools.detach()


class Findings(defaultdict):
    """Each fault, with the windows that have it."""

    def __init__(self):
        super().__init__(list)

    def look(self, me, windows, size, faults_in, label=""):
        """`faults_in` takes a window's width and height, once the page has that size."""
        with text_size(me, size):
            for width, height in windows:
                me.page.set_viewport_size({"width": width, "height": height})
                for fault in faults_in(width, height):
                    self[f"{label}{fault}"].append(f"{width}x{height} {size}".strip())

    def check(self):
        assert not self, "".join(f"\n{fault}: {', '.join(windows)}" for fault, windows in self.items())
