"""Playing a bot without an account."""

from datetime import timedelta

import pytest
from django.contrib.sessions.models import Session
from django.test import Client

from accounts.models import Notice, User
from accounts.players.visitors import HandOver
from config.operations import audit, status
from config.web import limits
from duels.coach.models import StartingCard
from duels.coach.services import starting_strength
from duels.models import Duel, Result, Status
from duels.ratings.statistics import tally_of
from duels.selectors.duels import load
from duels.services import visitors
from duels.services.bots import BOTS
from lobby.admission import checks as admission
from lobby.moderation import measures
from lobby.services import bots
from tests.support.coach import catch_up, perfect
from tests.support.duels import PLAIN, moves, quick_win, table
from tests.support.players import PASSWORD, client_of, code_of, log_in, make_player, with_second_factor
from tests.support.races import together

pytestmark = [pytest.mark.django_db, pytest.mark.scaled]


def play(client, *played, bot="pip", **options):
    duel = load(client.post(f"/bots/{bot}/", **options).url.split("/")[-2])
    return moves(duel, duel.host, *played)


def sign_up(client):
    assert client.post("/accounts/signup/", {"username": "Nueva", "password1": PASSWORD}).status_code == 302
    return User.objects.get(username="Nueva")


def findings():
    return list(audit.findings(lambda *progress: None))


def test_one_press_seats_a_visitor_who_can_finish_and_review(client):
    duel = play(client, "roll")
    assert client.get(duel.get_absolute_url()).context["view"].playing
    assert duel.pk in client.get("/").text
    client.post(f"/duels/{duel.pk}/give-up/")
    assert (duel.pk in client.get("/").text, "Annulled" in client.get("/").text) == (True, False)
    assert "Your costliest mistakes" in client.get(f"/duels/{duel.pk}/replay/").text
    assert client.get(f"/duels/{duel.pk}/record.json").json()["seats"][0]["player"] == "(visitor)"
    assert findings() == []


def test_a_second_bot_makes_no_second_visitor_and_another_browser_has_no_seat(client):
    first, second = play(client, "roll"), play(client, bot="ada")
    other = Client()
    play(other)
    other.post(f"/duels/{first.pk}/give-up/")
    assert (first.host, load(first.pk).is_live) == (second.host, True)
    assert not other.get(first.get_absolute_url()).context["view"].seated


def test_no_get_makes_a_visitor(client):
    for path in ("/", "/bots/pip/", "/players/Bot Pip/"):
        client.get(path)
    assert (User.objects.count(), Session.objects.count()) == (0, 0)


def test_a_club_has_no_visitors(client, settings):
    settings.SIGNUP_CODE = "club"
    assert client.post("/bots/pip/").url.startswith("/accounts/signup/")
    assert ("No account needed" in client.get("/").text, User.objects.count()) == (False, 0)


def test_an_address_gets_only_so_many_visitors_and_then_an_account_is_the_way(clock, monkeypatch):
    monkeypatch.setattr(limits, "VISITORS", limits.Limit("visitors", 2, 3600))
    first, third = Client(), Client()
    play(first, "roll"), play(Client())
    page = third.post("/bots/pip/", follow=True).text
    assert ("Create one to go on" in page, "you play Bot Pip" in page) == (True, True)
    play(first), play(third, REMOTE_ADDR="192.0.2.7")
    assert User.objects.filter(is_visitor=True).count() == 3


def test_a_visitor_is_in_no_list_or_count(client, ana, mod):
    duel = play(client, *PLAIN)
    name, me = duel.host.username, client_of(ana)
    for path in ("/", "/leaderboard/", "/players/Bot Pip/", "/players/Bot Pip/duels/", "/names/all/?opponent=~"):
        page = me.get(path).text
        assert (name in page, duel.pk in page, "Visitor" in page) == (False, False, False), path
    for path in (f"/players/{name}/", f"/api/players/{name}/", f"/duels/{duel.pk}/report/"):
        assert me.get(path).status_code == 404
    assert name not in client_of(mod).get("/admin/accounts/user/").text + me.get(duel.get_absolute_url()).text
    assert f"/admin/accounts/user/{duel.host_id}/" not in client_of(mod).get(f"/admin/duels/duel/{duel.pk}/").text
    assert (status.counts()["players"]["total"], tally_of(duel.guest).duels, Notice.objects.count()) == (2, 0, 0)


def test_signing_up_keeps_finished_and_running_duels(client, clock):
    over, running = play(client, *PLAIN), play(client, "roll", bot="max")
    player = sign_up(client)
    assert client.get(running.get_absolute_url()).context["view"].playing
    assert over.pk in client.get("/players/Nueva/duels/").text
    assert (tally_of(player).duels, tally_of(over.guest).duels, findings()) == (1, 1, [])
    clock.run(days=8)
    visitors.forget_old()
    assert (player.results.count(), User.objects.filter(is_visitor=True).count(), findings()) == (2, 0, [])


def test_logging_in_keeps_finished_and_running_duels(client, ana):
    over, running = play(client, *PLAIN), play(client, "roll", bot="max")
    page = client.get(log_in("Ana", client, next=running.get_absolute_url()).url)
    assert (page.context["view"].playing, "kept in your account" in page.text) == (True, True)
    assert over.pk in client.get("/players/Ana/duels/").text
    assert (tally_of(ana).duels, tally_of(over.guest).duels, findings()) == (1, 1, [])
    client.post("/accounts/logout/")
    assert not client.get(running.get_absolute_url()).context["view"].seated


def test_with_a_second_factor_the_duel_moves_once_the_code_is_given(client, ana):
    with_second_factor(ana)
    duel = play(client, "roll")
    log_in("Ana", client)
    assert load(duel.pk).host.is_visitor
    client.post("/accounts/2fa/authenticate/", {"code": code_of()})
    assert load(duel.pk).host == ana


def test_a_suspended_player_gets_no_duel_by_logging_in(client, ana, mod):
    measures.shut_out(mod, "No", ana, timedelta(days=1))
    duels = play(client, *PLAIN), play(client, "roll")
    assert "kept in your account" not in log_in("Ana", client).text + client.get("/").text
    assert ([load(duel.pk).host.is_visitor for duel in duels], findings()) == ([True, True], [])


def test_a_player_at_the_limit_keeps_the_duel_but_cannot_collect_duels_without_end(ana, monkeypatch):
    monkeypatch.setattr(admission, "MAX_BOT_DUELS", 1)
    monkeypatch.setattr(visitors, "MOST_UNFINISHED", 2)
    play(client_of(ana), "roll")
    first, second = Client(), Client()
    kept, over, left = play(first, "roll"), play(second, *PLAIN), play(second, "roll")
    log_in("Ana", first), log_in("Ana", second)
    assert [load(duel.pk).host == ana for duel in (kept, left, over)] == [True, False, True]
    assert "1 unfinished duel was not moved" in second.get("/").text


def rate_one_duel(player):
    quick_win(player, make_player())


def play_well(duel):
    return moves(duel, duel.host, *perfect(bytes.fromhex(duel.seed)))


def play_two_cards(player):
    for _ in range(2):
        play_well(bots.start(player, BOTS["ada"]))
    catch_up()


@pytest.mark.parametrize(("before", "counted"), [(play_two_cards, 1), (rate_one_duel, 0), (table, 0)])
def test_a_visitors_cards_take_only_the_places_that_are_left_for_a_starting_strength(client, ana, before, counted):
    duels = [play_well(play(client)).pk for _ in range(2)]
    before(ana)
    log_in("Ana", client)
    assert {load(pk).host for pk in duels} == {ana}
    catch_up()
    entered = StartingCard.objects.filter(duel__in=duels, is_entered=True)
    assert list(entered.values_list("player", "duel")) == [(ana.pk, duels[0])][:counted]
    assert (starting_strength.backlog().count(), findings()) == (0, [])


def test_the_review_offers_a_visitor_an_account_and_leads_back_to_itself(client, ana):
    review = f"/duels/{play(client, *PLAIN).pk}/replay/"
    offer = f'href="/accounts/signup/?next={review}">Create an account to keep your duels'
    assert [offer in each.get(review).text for each in (client, Client(), client_of(ana))] == [True, False, False]


def test_each_duel_goes_after_seven_days_and_the_visitor_with_the_last(client, clock):
    play(client, *PLAIN)
    clock.run(days=6, hours=23)
    late = play(client, "roll")
    visitors.forget_old()
    assert Duel.objects.count() == 2
    clock.run(hours=2)
    visitors.forget_old()
    assert [(each.pk, each.status) for each in Duel.objects.all()] == [(late.pk, Status.PLAYING)]
    clock.run(days=7)
    visitors.forget_old()
    assert (Duel.objects.count(), Result.objects.count(), User.objects.filter(is_bot=False).count()) == (0, 0, 0)
    assert (play(client).host.is_visitor, findings()) == (True, [])


@pytest.mark.django_db(transaction=True)
def test_a_duel_that_ends_during_the_sign_up_is_counted_once():
    for _ in range(5):
        duel, player = play(Client(), *PLAIN[:-1]), make_player()
        duels = HandOver(duel.host, player)
        together(lambda: moves(duel, duel.host, PLAIN[-1]), *[lambda: visitors.move_duels(duels)] * 2)  # noqa: B023
        assert tally_of(player).duels == (load(duel.pk).status == Status.FINISHED)
    assert findings() == []
