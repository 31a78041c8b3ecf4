"""A duel on one device belongs to no account, and is limited and deleted like a visitor's."""

import pytest
from django.contrib.sessions.models import Session
from django.test import Client

from accounts.models import Notice, User
from accounts.players.data import export_as_json
from config.operations import audit, status
from config.web import limits
from duels.coach.models import Puzzle, StartingCard
from duels.models import Duel, RatingChange, Result, Tally
from duels.services import visitors
from lobby.local import admission
from lobby.moderation import measures
from lobby.moderation.models import Suspicion
from tests.support import local
from tests.support.coach import catch_up
from tests.support.duels import LOSING, WINNING, moves
from tests.support.pages import words
from tests.support.players import PASSWORD, client_of, log_in

pytestmark = [pytest.mark.django_db, pytest.mark.scaled]
NAMES = {"first": "Zoe", "second": "Yago"}


def findings():
    return list(audit.findings(lambda *progress: None))


def is_playing(client, duel):
    return client.get(duel.get_absolute_url()).context["view"].playing


def test_it_leaves_no_trace_in_the_account_that_is_logged_in(ana):
    client = client_of(ana)
    duels = [local.played_out(client), local.at_the_curtain(client, card=WINNING[:5])]
    catch_up()
    for model in (Notice, RatingChange, Tally, StartingCard, Puzzle, Suspicion):
        assert not model.objects.exists()
    assert not Result.objects.filter(counts=True).exists()
    pages = [
        client.get(path).text for path in ("/", "/players/Ana/", "/players/Ana/duels/", "/leaderboard/", "/watch/")
    ]
    shown = "".join([*pages, *export_as_json(ana.pk, "en"), Client().get("/").text])
    assert not any(duel.pk in shown for duel in duels)


def test_signing_up_logging_out_and_logging_in_leave_the_duel_on_the_device(client, ana):
    client.post("/bots/pip/")  # This visitor's duel does move to the new account.
    duel = local.at_the_curtain(client, card=WINNING[:5])
    client.post("/accounts/signup/", {"username": "Nueva", "password1": PASSWORD})
    assert is_playing(client, duel)
    client.post("/accounts/logout/")
    assert is_playing(client, duel)
    log_in("Ana", client)
    assert is_playing(client, duel)
    assert list(Duel.objects.filter(host__is_visitor=False).values_list("kind", flat=True)) == ["bot"]


def test_the_same_account_on_another_device_only_watches(ana):
    assert not is_playing(client_of(ana), local.started(client_of(ana)))


def test_a_banned_player_cannot_start_one(ana, mod):
    client = client_of(ana)
    measures.shut_out(mod, "No", ana)
    assert (client.post("/local/", NAMES).status_code, Duel.objects.count()) == (403, 0)


def test_with_a_sign_up_code_the_logged_out_are_told_to_log_in_and_nothing_is_stored(client, settings):
    settings.SIGNUP_CODE = "club"
    for page in (client.get("/local/"), client.post("/local/", NAMES)):
        assert ("one of you must log in" in page.text, "/accounts/login/?next=/local/" in page.text) == (True, True)
    assert (Duel.objects.count(), Session.objects.count()) == (0, 0)


def test_with_a_sign_up_code_passing_and_playing_again_need_a_login_too(ana, settings):
    settings.SIGNUP_CODE = "club"
    client = client_of(ana)
    over, duel = local.played_out(client), local.at_the_curtain(client)
    client.post("/accounts/logout/")
    for path in (f"/duels/{over.pk}/again/", f"/duels/{duel.pk}/pass/"):
        assert "one of you must log in" in client.post(path, follow=True).text
    assert Duel.objects.filter(paired_at=None).get() == duel
    log_in("Ana", client)
    assert is_playing(client, local.passed(client, duel))


@pytest.mark.parametrize("limit", ["VISITORS", "VISITORS_DUELS"])
def test_it_shares_a_visitors_limits_even_with_a_login(ana, monkeypatch, limit):
    monkeypatch.setattr(limits, limit, limits.Limit("few", 1, 10**9))
    Client().post("/bots/pip/")
    page = client_of(ana).post("/local/", NAMES)
    assert ("Many duels have been started from here" in page.text, 'value="Zoe"' in page.text) == (True, True)


def test_unfinished_duels_are_limited_until_one_is_discarded(client, monkeypatch):
    monkeypatch.setattr(admission, "MAX_UNFINISHED", 1)
    over, unfinished = local.played_out(client), local.started(client)
    assert "Finish or discard one" in client.post("/local/", NAMES).text
    assert "Finish or discard one" in client.post(f"/duels/{over.pk}/again/", follow=True).text
    client.post(f"/duels/{unfinished.pk}/discard/")
    assert is_playing(client, local.again(client, over))


def test_each_duel_is_deleted_after_a_week_and_its_players_with_the_last(ana, clock):
    client = client_of(ana)
    first = local.played_out(client)
    local.at_the_curtain(client)
    clock.run(days=6)
    second = local.again(client, first)
    clock.run(days=1, seconds=1)
    visitors.forget_old()
    assert (list(Duel.objects.all()), User.objects.filter(is_visitor=True).count()) == ([second], 2)
    clock.run(days=6)
    visitors.forget_old()
    assert (Duel.objects.count(), list(User.objects.all())) == (0, [ana])
    assert "That duel is gone" in client.post(f"/duels/{second.pk}/pass/", follow=True).text


def test_the_audit_finds_nothing_at_any_stage_and_the_status_counts_them(client):
    local.started(client), local.at_the_curtain(client), local.played_out(client)
    client.post(f"/duels/{local.at_the_curtain(client).pk}/discard/")
    assert findings() == []
    assert status.counts()["one_device"] == {"playing": 2, "finished": 1}


def test_the_audit_finds_a_second_card_that_was_begun_too_early(client):
    duel = local.at_the_curtain(client)
    moves(duel, duel.guest, *LOSING[:2])
    assert findings() == [f"duel {duel.pk}: it is played on one device, but the second card was begun before its turn"]


def test_a_moderator_sees_numbers_and_can_close_the_table(client, mod):
    duel, moderator = local.at_the_curtain(client), client_of(mod)
    assert duel.pk in moderator.get("/admin/duels/duel/").text
    page = moderator.get(f"/admin/duels/duel/{duel.pk}/")
    assert "Player 1 ? : ? Player 2" in words(page)
    assert f"/admin/accounts/user/{duel.guest_id}/" not in page.text
    moderator.post(f"/admin/duels/duel/{duel.pk}/close-{duel.pk}/", {"reason": "Testing"})
    assert "A moderator closed this table" in client.get(duel.get_absolute_url()).text
    assert (findings(), Notice.objects.count()) == ([], 0)
