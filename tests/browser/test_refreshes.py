"""A part of a page that reloads itself ends up with the latest news, whenever that comes."""

import pytest
from playwright.sync_api import expect

from lobby.models import Challenge
from tests.support.duels import quick_win
from tests.support.players import make_player
from tests.support.sockets import post

COUNT_NEWS = "window.news = 0; addEventListener('duelo:news', () => window.news++, true)"


@pytest.mark.parametrize("part", ["#notices", "#rematch"])
def test_news_that_overtakes_an_answer_is_still_shown(visit, part):
    winner, loser = make_player(), make_player()
    over = quick_win(winner, loser).get_absolute_url()
    me, held = visit(loser, "/inbox/" if part == "#notices" else over), []
    post(me.site, f"{over}rematch/agree/", winner)
    expect(me.button("Aceptar", part)).to_be_visible()

    def hold_one_without_the_offer(route):
        answer = route.fetch()
        if held or "Aceptar" in answer.text():
            route.fulfill(response=answer)
        else:
            held.append(lambda: route.fulfill(response=answer))

    me.page.route(f"**{me.find(part).get_attribute('hx-get').split('?')[0]}*", hold_one_without_the_offer)
    post(me.site, f"/challenges/{Challenge.objects.get(challenger=winner).pk}/cancel/", winner)
    me.wait_until(lambda: held)
    me.page.evaluate(COUNT_NEWS)
    post(me.site, f"{over}rematch/agree/", winner)
    me.wait_until(lambda: me.page.evaluate("window.news"))
    shown = me.find(part).element_handle()
    held[0]()
    shown.wait_for_element_state("hidden")
    expect(me.button("Aceptar", part)).to_be_visible()
    me.page.unroute_all(behavior="ignoreErrors")


def test_a_part_hears_news_from_the_moment_that_it_is_shown(visit):
    me = visit(make_player(), "/inbox/")
    is_asking = me.page.evaluate("""() => new Promise(resolve => {
        const tell = () => document.body.dispatchEvent(new Event("duelo:news"));
        const look = () => { tell(); resolve(document.querySelector("#notices").matches(".htmx-request")) };
        addEventListener("htmx:afterSwap", () => queueMicrotask(look), { once: true });
        tell();
    })""")
    assert is_asking
