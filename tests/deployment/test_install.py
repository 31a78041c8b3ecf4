"""The two ways to install, each into a new environment."""

import pytest
from playwright.sync_api import expect

from tests.browser.visitor import Visitor
from tests.support.installed import installed_once, pip_install
from tests.support.server import ROOT, Server


@pytest.mark.parametrize("source", ["wheel", pytest.param("git", marks=pytest.mark.release)])
def test_the_installed_command_serves_the_whole_site_from_any_folder(source, tmp_path, browser):
    duelo = installed_once() if source == "wheel" else pip_install(f"git+file://{ROOT}", tmp_path / "opt/duelo")
    env = {"HOME": tmp_path, "DUELO_DATA_DIR": "", "DATABASE_URL": "", "REDIS_URL": ""}
    with Server(command=[duelo], **env) as server:
        me = Visitor(browser, server).go("/accounts/signup/")
        me.sign_up("Íñigo")
        me.new_game()
        me.roll()
        points = sum(me.faces())
        me.score("chance")
        expect(me.find("#card")).to_contain_text("Oportunidad")
        assert (me.total(), me.errors) == (points, [])
    assert (tmp_path / ".local/share/duelo/duelo.sqlite3").exists()
