"""The two ways to install, each into a new environment."""

import subprocess
import sys

import pytest
from playwright.sync_api import expect

from tests.browser.visitor import Visitor
from tests.support.server import ROOT, Server


def run(*command):
    subprocess.run(command, check=True, timeout=900)


@pytest.mark.parametrize("source", ["wheel", pytest.param("git", marks=pytest.mark.release)])
def test_the_installed_command_serves_the_whole_site_from_any_folder(source, tmp_path, browser):
    wanted = f"git+file://{ROOT}"
    if source == "wheel":
        run(sys.executable, "-m", "build", "--wheel", "--outdir", tmp_path, ROOT)
        (wanted,) = tmp_path.glob("*.whl")
    run(sys.executable, "-m", "venv", tmp_path / "venv")
    install = [tmp_path / "venv/bin/pip", "install", "--quiet", "--no-compile"]
    run(*install, "--constraint", ROOT / "requirements/run.txt", wanted)
    env = {"HOME": tmp_path, "DUELO_DATA_DIR": "", "DATABASE_URL": "", "REDIS_URL": ""}
    with Server(command=[tmp_path / "venv/bin/duelo"], **env) as server:
        me = Visitor(browser, server).go("/accounts/signup/")
        me.sign_up("Íñigo")
        me.new_game()
        me.roll()
        points = sum(me.faces())
        me.score("chance")
        expect(me.find("#card")).to_contain_text("Oportunidad")
        assert (me.total(), me.errors) == (points, [])
    assert (tmp_path / ".local/share/duelo/duelo.sqlite3").exists()
