"""The manual's bot, against a real server."""

import re
import signal
import time
from types import SimpleNamespace

from playwright.sync_api import expect

from duels.models import Duel
from duels.rules.scoring import BOXES
from tests.support.players import make_player
from tests.support.programs import SAMPLE_BOT, sample_bot


def test_the_manual_starts_with_that_very_file():
    manual, bot = SAMPLE_BOT.with_name("api.md").read_text(), SAMPLE_BOT.read_text()
    assert (re.search(r"```python\n(.*?)```", manual, re.S)[1], len(bot.splitlines()) < 60) == (bot, True)


def step(bot):
    """Lets it run for a moment. Left alone, it would finish its card before the server could be stopped."""
    bot.send_signal(signal.SIGCONT)
    time.sleep(0.02)
    bot.send_signal(signal.SIGSTOP)


def test_the_sample_bot_plays_a_sites_bot_and_a_person_through_a_restart(visit, site, tmp_path):
    owner, output = visit(make_player(), "/account/programs/"), tmp_path / "output"
    owner.page.fill("[name=name]", "Muestra")
    assert owner.double_click(owner.button("Crear el programa")) in (1, 2)
    program = SimpleNamespace(token=owner.find("[data-token]").inner_text())
    me = visit(person := make_player(), phone=True)

    def bots_moves():
        return Duel.objects.filter(host=person).values_list("guest_moves", flat=True).first() or ""

    with sample_bot(site, program, output, "Bot Pip") as bot:
        me.wait_until(lambda: "against Bot Pip" in output.read_text(), 60)
        expect(me.find("#bots [data-program=Muestra]")).to_contain_text("BOT")
        bot.send_signal(signal.SIGSTOP)
        me.find("[data-program=Muestra] button").click()
        me.wait_until(lambda: step(bot) or bots_moves().count(",") > 3, 60)
        duel_id = me.duel_id()
        me.roll()
        me.score(BOXES[0])
        assert bots_moves().count("score") < len(BOXES)
        site.stop(signal.SIGKILL)
        bot.send_signal(signal.SIGCONT)
        site.start()
        for box in BOXES[1:]:
            me.roll()
            me.score(box)
        expect(me.find("[data-result]")).to_contain_text("Muestra")
        me.wait_until(lambda: f"against {person}" in output.read_text(), 60)
        assert f"against {person}: {me.total('other')} points" in output.read_text()

        me.find("#result").get_by_role("button", name="Revancha").click()
        me.wait_until(lambda: duel_id not in me.page.url)
        expect(me.find("#other-seat-player .tag")).to_be_visible()
        me.page.go_back()
        expect(me.find("#result").get_by_role("link", name="revancha")).to_be_visible()
        assert duel_id in me.page.url

        owner.page.reload()
        expect(owner.find("[data-token]")).to_have_count(0)
        owner.button("Cambiar el token").click()
        owner.find("#confirmed").click()
        expect(owner.find("[data-token]")).not_to_have_text(program.token)
        me.wait_until(lambda: bot.poll() is not None, 90)
    assert "No program has that token." in output.read_text().splitlines()[-1]
