"""What a real browser stores, against what the privacy page says."""

import re
import time

import pytest
from playwright.sync_api import expect


def test_the_privacy_page_lists_the_cookies_that_a_browser_gets_with_their_lifetimes(visit, site):
    me, hosts = visit(path=None, locale="en"), set()
    me.context.on("request", lambda request: hosts.add(request.url.split("/")[2]) if "://" in request.url else None)
    me.go("/accounts/signup/").sign_up("Galleta")
    me.find("[data-bot=pip]").click()
    me.duel_id()
    me.wait_until(lambda: "styles=" in me.page.evaluate("document.cookie"))
    me.go("/local/")
    for field in ("first", "second"):
        me.page.fill(f"[name={field}]", field)
    me.page.keyboard.press("Enter")
    me.duel_id()
    me.go("/more/").find("#ask-options").click()
    me.find("label:has([name=theme][value=dark])").click()
    me.find("label:has([name=large_text])").click()
    with me.page.expect_navigation():
        me.find("#options [name=language][value=es]").click()
    me.go("/privacy/")
    expect(me.find("h1")).to_have_text("Privacidad")
    names, texts = me.find(".cookies dt").all_inner_texts(), me.find(".cookies dd").all_inner_texts()
    said = {
        name: int(days[1]) for name, text in zip(names, texts, strict=True) if (days := re.search(r"(\d+) días", text))
    }
    stored = {each["name"]: (each["expires"] - time.time()) / 86400 for each in me.context.cookies()}
    assert stored == pytest.approx(said, abs=1.1)
    assert hosts == {site.url.split("/")[2]}
