"""Making a program, its token, and what becomes of it with its owner."""

import re
from datetime import timedelta
from functools import partial
from types import SimpleNamespace

import pytest
from django.core.management import CommandError, call_command
from django.db import connection

from accounts.models import Block, ProgramAccess, User
from accounts.players.data import erase
from accounts.players.sanctions import end_served_suspensions
from accounts.programs import services
from config.operations.audit import findings
from duels.models import Duel
from duels.selectors.duels import load
from lobby.models import Challenge
from lobby.moderation import measures
from lobby.moderation.models import Report
from lobby.moderation.views.reports import file_report
from lobby.services import departures
from tests.support.challenges import challenge
from tests.support.downloads import export
from tests.support.duels import PLAIN, moves, refused
from tests.support.pages import button_on, words
from tests.support.players import PASSWORD, client_of, log_in, make_player
from tests.support.programs import Api, duel_with, make_program, refusal_of
from tests.support.races import together

PAGE = "/account/programs/"


def token_on(page):
    return "".join(re.findall(r'data-token="([^"]+)"', page.text))


def with_token(token):
    return Api(SimpleNamespace(token=token))


def everything_stored():
    with connection.cursor() as cursor:
        rows = []
        for table in connection.introspection.table_names():
            cursor.execute(f"SELECT * FROM {table}")
            rows += cursor.fetchall()
    return repr(rows)


def test_a_token_is_shown_once_works_and_is_stored_nowhere(ana):
    client = client_of(ana)
    token = token_on(client.post(PAGE, {"name": "Robí"}, follow=True))
    assert with_token(token).get("program/").json() == {"name": "Robí", "owner": "Ana", "takes_challenges": True}
    assert token_on(client.get(PAGE)) == ""
    stored = everything_stored()
    assert ("Robí" in stored, token in stored) == (True, False)


def test_a_token_on_its_way_is_not_shown_to_the_browsers_next_player(ana, beto):
    client = client_of(ana)
    client.post(PAGE, {"name": "Robi"})
    make_program(owner=beto)
    client.force_login(beto)
    assert "duelo_" not in client.get(PAGE).text


def test_replacing_a_token_ends_the_old_one(ana, robi, api):
    token = token_on(client_of(ana).post(f"{PAGE}{robi.pk}/token/", follow=True))
    assert refusal_of(api.get("program/")) == (401, "bad_token")
    assert with_token(token).get("program/").status_code == 200


@pytest.mark.parametrize("action", ["token", "challenges", "delete"])
def test_only_its_owner_manages_a_program(beto, robi, api, action):
    page = client_of(beto).post(f"{PAGE}{robi.pk}/{action}/", follow=True)
    assert ("You have no such program" in page.text, token_on(page)) == (True, "")
    assert api.get("program/").json()["takes_challenges"]


@pytest.mark.parametrize(("name", "error"), [("ÁNA", "That name is taken"), ("Bot Pip", "Use 3 to 20 Latin letters")])
def test_a_name_follows_the_rules_for_players(ana, name, error):
    assert error in client_of(ana).post(PAGE, {"name": name}).text


def test_a_player_owns_three_programs_and_deleting_one_makes_room(ana):
    first, *_ = (make_program(owner=ana) for _ in range(3))
    assert "You have 3 programs" in client_of(ana).post(PAGE, {"name": "Fourth"}).text
    services.delete(first)
    assert token_on(client_of(ana).post(PAGE, {"name": "Fourth"}, follow=True))


@pytest.mark.django_db(transaction=True)
def test_requests_at_once_do_not_pass_the_limit():
    owner = make_player()
    together(*(lambda name=f"racer{number}": services.create(owner, name) for number in range(6)))
    assert owner.programs.count() == 3


@pytest.mark.usefixtures("clock")
def test_a_player_makes_at_most_ten_programs_a_day(ana):
    for _ in range(10):
        services.delete(make_program(owner=ana))
    with refused("too_many_new_programs"):
        make_program(owner=ana)


@pytest.mark.scaled
def test_deleting_a_program_lifts_no_block_until_the_blocker_does(ana, beto, robi):
    assert "and so are its owner" in client_of(beto).post("/players/Robi/block/", follow=True).text
    services.delete(robi)
    again = make_program("Robi", ana)
    with refused("unavailable_player"):
        challenge(again, beto)
    assert challenge(ana, beto).is_pending
    assert "This covers every program of Ana." in client_of(beto).get("/account/").text
    button_on(client_of(beto), "/account/", f"/players/~{robi.pk}/unblock/")()
    assert challenge(again, beto).is_pending


def test_a_programs_record_with_the_moderators_stays_until_its_owner_goes(ana, beto, mod, robi):
    report = file_report(beto, robi, "", "other", "It pesters me")
    measures.rename(mod, "Rude name", robi, "Polite")
    departures.block(beto, robi)
    services.delete(robi)
    assert "Robi" in client_of(mod).get(f"/admin/moderation/report/{report.pk}/").text
    assert "That name is taken" in client_of(ana).post(PAGE, {"name": "Robi"}).text
    measures.shut_out(mod, "No", ana)
    assert not Report.objects.waiting().exists()
    erase(ana)
    assert (re.findall("(?i)robi|polite|rude name", everything_stored()), Block.objects.count()) == ([], 0)


@pytest.mark.django_db(transaction=True)
def test_blocking_an_owner_does_not_deadlock_with_their_programs_challenge(caplog):
    for _ in range(5):
        program, person = make_program(), make_player()
        challenge(program, person)
        together(partial(departures.block, person, program.owner), partial(challenge, program, person, blind=True))
        assert not Challenge.objects.pending().filter(opponent=person).exists()
    assert "is tried again" not in caplog.text


def test_a_program_has_no_password_and_cannot_be_given_one(robi):
    with pytest.raises(CommandError, match="has no password"):
        call_command("changepassword", "robi")
    robi.set_password(PASSWORD)
    robi.save()
    assert "do not match" in log_in("Robi").text
    assert client_of(robi).get("/account/").url.startswith("/accounts/login/")


def test_a_token_opens_no_page_and_a_login_does_not_play_through_the_api(ana, api):
    assert [api.client.get(path).url[:16] for path in ("/account/", PAGE)] == ["/accounts/login/"] * 2
    answer = client_of(ana).post("/api/challenges/", {"opponent": "Bot Pip"}, content_type="application/json")
    assert (refusal_of(answer), answer["WWW-Authenticate"]) == ((401, "no_token"), "Bearer")


def test_it_is_suspended_with_its_owner_and_comes_back_with_them(
    clock, django_capture_on_commit_callbacks, ana, beto, cleo, mod, robi, api
):
    duel, pending = moves(duel_with(robi, beto), robi, "roll"), challenge(cleo, robi)
    with django_capture_on_commit_callbacks(execute=True):
        measures.shut_out(mod, "No", ana, timedelta(days=1))
    assert refusal_of(api.get("program/")) == (403, "shut_out")
    assert (load(duel.pk).status, Challenge.objects.get(pk=pending.pk).state) == ("void", "withdrawn")
    with refused("unavailable_player"):
        challenge(cleo, robi)
    with refused("inactive"):
        make_program(owner=ana)
    clock.run(days=1)
    end_served_suspensions()
    assert api.get("program/").status_code == 200


def test_undoing_a_ban_brings_back_a_program_but_not_a_deleted_one(ana, mod, api):
    services.delete(gone := make_program(owner=ana))
    measures.undo(mod, "Sorry", measures.shut_out(mod, "No", ana))
    assert (api.get("program/").status_code, User.objects.get(pk=gone.pk).is_active) == (200, False)


def test_it_is_deleted_with_its_owner_and_its_duels_stay_marked(ana, beto, cleo, robi, api):
    duel, pending = moves(moves(duel_with(robi, beto), robi, "roll"), beto, *PLAIN), challenge(cleo, robi)
    assert "Your programs are deleted too." in client_of(ana).get("/account/delete/").text
    client_of(ana).post("/account/delete/", {"password": PASSWORD})
    assert refusal_of(api.get("program/")) == (401, "bad_token")
    assert (load(duel.pk).status, Challenge.objects.get(pk=pending.pk).state) == ("finished", "withdrawn")
    assert not re.search("(?i)robi", everything_stored())
    assert "Deleted player BOT" in words(client_of(beto).get("/players/Beto/duels/"))
    assert list(findings(lambda *_: None)) == []


def test_the_owners_download_lists_their_programs_without_tokens(ana, robi):
    assert export(ana)["programs"] == [{"name": "Robi", "made_at": robi.date_joined, "takes_challenges": True}]


def test_the_audit_finds_a_program_that_is_out_of_step(ana, beto, robi):
    duel = duel_with(robi, beto)
    Duel.objects.filter(pk=duel.pk).update(rated=True)
    User.objects.filter(pk=ana.pk).update(is_active=False)
    ProgramAccess.objects.all().delete()
    assert sum("program" in finding for finding in findings(lambda *_: None)) == 3
