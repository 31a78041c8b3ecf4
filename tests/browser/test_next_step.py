"""The lobby has one gold button, on a small phone's first screen."""

from playwright.sync_api import expect

from tests.support.duels import table
from tests.support.players import make_player
from tests.support.sockets import post

IS_THE_ONE = """(selector) => {
  const probe = document.body.appendChild(document.createElement("i"));
  probe.style.backgroundColor = "var(--gold)";
  const fill = (element) => getComputedStyle(element).backgroundColor;
  const gold = [...document.querySelectorAll("main .button:not(dialog *)")].filter((one) => fill(one) === fill(probe));
  probe.remove();
  return gold.length === 1 && gold[0] === document.querySelector(selector);
}"""
PHONE = {"phone": True, "viewport": {"width": 375, "height": 553}}


def check_next_step(me, selector):
    me.wait_until(lambda: me.page.evaluate(IS_THE_ONE, selector))
    expect(me.find(selector).first).to_be_in_viewport(ratio=0.5)


def test_it_follows_a_player_from_their_first_visit(site, visit):
    player, host = make_player(), make_player()
    table(host)  # whose tile has a button too
    check_next_step(visit(**PHONE), "#first-roll")
    me = visit(player, **PHONE)
    check_next_step(me, "#ask-new-game")
    for bot in ("pip", "lola"):
        post(site, f"/bots/{bot}/", player)
    check_next_step(me, "#waiting-for-me .button")
    post(site, f"/duels/{table(host).pk}/invitations/new/", host, status=200, invite=player.username)
    check_next_step(me, ".request .button")
