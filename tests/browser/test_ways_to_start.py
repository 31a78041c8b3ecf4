"""What a Django developer types first, and what a hosting platform runs."""

import pytest
from playwright.sync_api import expect

from tests.browser.visitor import Visitor
from tests.support.server import OtherServer, migrated_site


@pytest.mark.parametrize("name", ["runserver", "daphne"])
def test_a_newcomer_plays_a_round(browser, tmp_path, name):
    env = migrated_site(tmp_path, with_static_files=name == "daphne")  # `runserver` needs no `collectstatic`.
    with OtherServer(name, **env) as server:
        me = Visitor(browser, server).go("/accounts/signup/")
        me.sign_up("Novata")
        me.find("[data-bot=pip]").click()
        me.roll()
        points = sum(me.faces())
        me.score("chance")
        expect(me.find("#other-dice")).to_contain_text("Bot Pip en la ronda 1")
        assert (me.total(), me.errors) == (points, [])
        me.context.close()
    assert "Traceback" not in server.log
