"""What a Django developer types first, and what a hosting platform runs."""

import pytest
from playwright.sync_api import expect

from tests.browser.visitor import Visitor
from tests.support.server import OtherServer, manage, own_site


@pytest.mark.slow
@pytest.mark.parametrize(("name", "steps"), [("runserver", ["migrate"]), ("daphne", ["migrate", "collectstatic"])])
def test_a_newcomer_plays_a_round(browser, tmp_path, name, steps):
    env = own_site(tmp_path, with_static_files=False)
    for step in steps:
        assert manage(step, "--noinput", **env).returncode == 0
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
