"""A person at a browser."""

import re

from playwright.sync_api import expect

from tests.support.players import PASSWORD
from tests.support.services import wait_for
from tests.support.sockets import session_of

DESKTOP = {"viewport": {"width": 1280, "height": 800}}
PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True, "is_mobile": True}
SIDEWAYS = PHONE | {"viewport": {"width": 740, "height": 360}}
TABLET = PHONE | {"viewport": {"width": 768, "height": 1024}}


class Visitor:
    def __init__(self, browser, site, player=None, *, phone=False, locale="es", **options):
        self.site, self.locale = site, locale
        self.errors = []
        self.context = browser.new_context(locale=locale, **(PHONE if phone else DESKTOP) | options)
        if player:
            self.context.add_cookies([{"name": "sessionid", "value": session_of(player), "url": site.url}])
        self.page = self.context.new_page()
        self.page.on("pageerror", lambda error: self.errors.append(str(error)))
        self.page.on("console", self._note)

    def _note(self, message):
        # The browser itself reports a server that a test has stopped, and a page's 4xx status.
        is_probe = message.location["url"].endswith("webmanifest")  # which is how a page asks whether the site is back
        if (
            message.type == "error"
            and not is_probe
            and not re.search("WebSocket conn|ERR_CONNECTION_|status of 4", message.text)
        ):
            self.errors.append(f"{message.location['url'] or self.page.url}: {message.text}")

    def go(self, path):
        self.page.goto(self.site.url + str(path))
        return self

    def find(self, selector):
        return self.page.locator(selector)

    def button(self, name, within="body"):
        return self.find(within).get_by_role("button", name=name, exact=True)

    def link(self, name, within="main"):
        return self.find(within).get_by_role("link", name=name, exact=True)

    def wait_until(self, condition, seconds=15):
        """Playwright hears of nothing during a plain sleep."""
        wait_for(lambda: self.page.wait_for_timeout(1) or condition(), seconds)

    def sign_up(self, name):
        for field, value in {"username": name, "password1": PASSWORD}.items():
            self.page.fill(f"[name={field}]", value)
        self.find("main [type=submit]").click()
        expect(self.find("header")).to_contain_text(name)

    def double_click(self, button):
        """The second click comes before the first is answered. Returns how many forms were sent."""
        sent = []
        self.page.on("request", lambda request: request.method == "POST" and sent.append(request))
        # By script, since Playwright would wait for the first answer before it clicked again.
        with self.page.expect_navigation():
            button.evaluate("button => { button.click(); setTimeout(() => button.click(), 5) }")
        return len(sent)

    def new_game(self, max_strength=""):
        """Returns the duel's id."""
        self.button("Nuevo juego").click()
        self.page.fill("dialog [name=max_strength]", str(max_strength))
        self.find("dialog[open] [type=submit]").click()
        return self.duel_id()

    def join(self, duel_id):
        self.button("Jugar", f'[data-table="{duel_id}"]').click()
        assert self.duel_id() == duel_id

    def duel_id(self):
        expect(self.find("#table")).to_be_visible()
        return self.page.url.split("/")[-2]

    def from_the_menu(self, name):
        self.find("#ask-menu").click()
        self.find("#table-menu").get_by_text(name, exact=True).click()

    def die(self, place):
        return self.find(f'[data-die="{place}"]')

    def cell(self, box, seat="own"):
        return self.find(f'[data-seat="{seat}"][data-box="{box}"]')

    def cells(self, state, seat="own"):
        return self.find(f'[data-seat="{seat}"][data-state="{state}"]')

    def faces(self):
        return self.find("[data-die]").evaluate_all("dice => dice.map(die => Number(die.dataset.face))")

    def kept(self):
        return self.find("[data-kept=true]").evaluate_all("dice => dice.map(die => Number(die.dataset.die))")

    def total(self, seat="own"):
        return int(self.find(f'[data-seat="{seat}"][data-total]').inner_text())

    def roll(self):
        self.find("[data-action=roll]").click()
        self.wait_for_dice()

    def wait_for_dice(self):
        expect(self.find(".shaking, [data-die][data-face='0']")).to_have_count(0)

    def score(self, box):
        """Scores a box, or strikes it, confirming if that is asked."""
        self.cell(box).click()
        if self.find("[data-armed]").count():
            self.cell(box).click()
        self.wait_for_box(box)

    def wait_for_box(self, box):
        expect(self.cell(box)).to_have_attribute("data-state", re.compile("scored|struck"))

    def centre(self, locator):
        expect(self.find(".dragged")).to_have_count(0)
        locator.evaluate("die => Promise.allSettled(die.getAnimations().map(slide => slide.finished))")
        box = wait_for(locator.bounding_box)  # there is none at the moment when a live list is replaced
        return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2

    def drag(self, place, to):
        self.page.mouse.move(*self.centre(self.die(place)))
        self.page.mouse.down()
        self.page.mouse.move(*to, steps=3)
        self.page.mouse.up()

    def flick(self, place, to):
        """A quick drag by finger."""
        finger, (x, y) = self.context.new_cdp_session(self.page), self.centre(self.die(place))
        for step in range(6):
            points = [{"x": x + (to[0] - x) * step / 5, "y": y + (to[1] - y) * step / 5}]
            finger.send(
                "Input.dispatchTouchEvent", {"type": "touchMove" if step else "touchStart", "touchPoints": points}
            )
        finger.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})

    def slot(self, index):
        box = self.find(f'[data-slot="{index}"]').bounding_box()
        return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
