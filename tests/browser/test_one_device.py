"""Two people play on one phone, and the second learns nothing of the first card."""

import re

import pytest
from playwright.sync_api import expect

from duels.rules.scoring import BOXES
from duels.selectors.duels import load
from tests.browser.visitor import PHONE

SMALLEST_PHONE = PHONE | {"viewport": {"width": 320, "height": 548}}
FILLED_BOX = r'data-seat=\\?"{seat}\\?" data-box=\\?"\w+\\?" data-state=\\?"(scored|struck)'
# This runs before the page's own scripts, so it sees a page from the back/forward cache exactly as it comes back.
WATCH = """
addEventListener("pageshow", ({persisted}) => {
  if (persisted) sessionStorage.thawed = (sessionStorage.thawed ?? "") + document.body.innerHTML;
});
"""


@pytest.fixture(scope="module")
def launch_options():
    return {"ignore_default_args": ["--disable-back-forward-cache"]}


def play(phone, boxes):
    for box in boxes:
        phone.roll()
        phone.score(box)


def shows_a_card(html, seat=r"\w+"):
    return re.search(FILLED_BOX.format(seat=seat) + rf'|data-seat=\\?"{seat}\\?" data-total=\\?"[1-9]', html)


def go_back(phone):
    """By script, because Playwright's own way waits for a load that a cached page does not have."""
    phone.page.evaluate("() => { delete document.documentElement.dataset.ready; setTimeout(() => history.back()) }")
    phone.page.wait_for_selector("html[data-ready] main")


def test_a_whole_duel_with_a_reload_and_the_back_button_at_the_curtain_and_then_again(visit):
    phone, frames = visit(path=None, reduced_motion="reduce", **SMALLEST_PHONE), []
    phone.context.add_init_script(WATCH)
    phone.page.on("websocket", lambda socket: socket.on("framereceived", lambda frame: frames.append(frame)))
    phone.go("/local/")
    phone.page.fill("[name=first]", "Zoe <b>")
    phone.page.fill("[name=second]", "Íñigo 🎲")
    phone.page.keyboard.press("Enter")
    duel_id, curtain = phone.duel_id(), phone.find("[data-action=pass]")

    # Opening the table from another page leaves an entry in the history that had the first card on it.
    play(phone, BOXES[::-1][:2])
    phone.go("/rules/").go(f"/duels/{duel_id}/")
    other_tab = phone.context.new_page()
    other_tab.goto(phone.page.url)
    phone.page.bring_to_front()
    play(phone, BOXES[::-1][2:])
    first_total = load(duel_id).seats[0].card.total
    assert (phone.total(), bool(shows_a_card("".join(frames)))) == (first_total, True)
    expect(curtain).to_be_in_viewport(ratio=1)
    expect(other_tab.locator("[data-action=pass]")).to_be_visible()
    other_tab.close()

    frames.clear()
    phone.page.reload()
    expect(phone.find("h1")).to_have_text("Pásale el dispositivo a Íñigo 🎲")
    assert not shows_a_card(phone.page.content())
    go_back(phone), go_back(phone)
    expect(curtain).to_be_visible()
    assert not shows_a_card(phone.page.content() + phone.page.evaluate("sessionStorage.thawed ?? ''"))

    curtain.click()
    expect(phone.find("#own-plaque")).to_contain_text("Íñigo 🎲")
    assert (phone.faces(), phone.kept()) == ([0] * 5, [])
    play(phone, BOXES[:-1])
    phone.roll()
    expect(phone.cells("hidden", "other")).to_have_count(len(BOXES))
    assert not shows_a_card(phone.page.content() + "".join(frames), "other")

    phone.score(BOXES[-1])
    expect(phone.find("[data-seat=other][data-total]")).to_have_text(str(first_total))
    lead = first_total - phone.total()
    verdict = "Empate" if not lead else "Gana Zoe <b>" if lead > 0 else "Gana Íñigo 🎲"
    expect(phone.find("#verdict")).to_have_text(verdict)
    expect(phone.find("[data-running-score]")).to_have_text(f"Íñigo 🎲 {int(lead < 0)} : {int(lead > 0)} Zoe <b>")

    phone.find("#play-again").click()
    expect(phone.find("[data-action=roll]")).to_be_in_viewport(ratio=1)
    assert phone.duel_id() != duel_id
    expect(phone.find("#own-plaque")).to_contain_text("Íñigo 🎲")
    assert load(phone.duel_id()).host_id == load(duel_id).guest_id


def test_the_first_card_is_hidden_in_a_tab_that_is_out_of_view_or_frozen_and_giving_up_leads_to_the_curtain(visit):
    phone = visit(path="/local/", phone=True)
    phone.page.fill("[name=first]", "Zoe")
    phone.page.fill("[name=second]", "Yago")
    phone.page.keyboard.press("Enter")
    play(phone, ["chance"])
    set_hidden = """hidden => {
      Object.defineProperty(document, "hidden", {value: hidden, configurable: true});
      document.dispatchEvent(new Event("visibilitychange"));
    }"""
    phone.page.evaluate(set_hidden, True)
    expect(phone.cell("chance")).to_be_hidden()
    phone.page.evaluate(set_hidden, False)
    expect(phone.cell("chance")).to_be_visible()

    # Chromium does not freeze a table for the Back button, but other browsers do, and send this event first.
    phone.page.evaluate("dispatchEvent(new PageTransitionEvent('pagehide', {persisted: true}))")
    assert not shows_a_card(phone.page.content())
    phone.page.reload()

    phone.from_the_menu("Rendirse")
    phone.button("Rendirse", "dialog[open]").click()
    expect(phone.find("[data-action=pass]")).to_be_visible()
