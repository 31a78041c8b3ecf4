import time

import pytest
from allauth.mfa.totp.internal.auth import format_hotp_value, hotp_value
from django.contrib.auth.models import Group
from django.db import connection
from django.test.utils import CaptureQueriesContext

from accounts.models import User
from duels.models import Rating
from duels.selectors.duels import load
from lobby.moderation import measures
from lobby.moderation.models import Suspicion
from lobby.moderation.views.reports import file_report
from tests.support.duels import EXAMPLE, WINNING, moves, quick_win, table
from tests.support.players import PASSWORD, client_of, make_player

LISTS = ["moderation/report", "moderation/suspicion", "accounts/user", "accounts/measure", "duels/duel"]


def test_the_group_exists_after_migration_with_just_its_rights(db):
    assert set(Group.objects.get(name="Moderators").permissions.values_list("codename", flat=True)) == {
        *(
            "view_report",
            "view_suspicion",
            "view_user",
            "view_duel",
            "view_tournament",
            "view_group",
            "view_challenge",
            "view_appeal",
            "view_measure",
            "add_measure",
        )
    }


def test_no_page_shows_a_live_seed_or_a_hidden_round_and_no_filter_probes_them(mod, ana, beto):
    duel = moves(table(ana, beto), ana, *WINNING)
    report, client = file_report(beto, ana, duel.pk, "cheating"), client_of(mod)
    for path in ["duels/duel", f"duels/duel/{duel.pk}", f"moderation/report/{report.pk}", f"accounts/user/{ana.pk}"]:
        page = client.get(f"/admin/{path}/").text
        assert "Ana" in page
        assert not [secret for secret in (EXAMPLE["seed"], "full_house", ">328", ana.password) if secret in page]
    for probe in [
        "duels/duel/?seed__startswith=0",
        "duels/duel/?host_moves__contains=r",
        "accounts/user/?password=x",
        "duels/duel/?status__exact=%00",
    ]:
        assert client.get(f"/admin/{probe}").status_code == 400


@pytest.mark.parametrize("is_superuser", [False, True])
def test_nothing_can_be_edited_by_hand(mod, ana, is_superuser):
    User.objects.filter(pk=mod.pk).update(is_superuser=is_superuser)
    duel, client = table(ana), client_of(mod)
    assert client.post(f"/admin/accounts/user/{ana.pk}/", {"is_staff": "on", "username": "Ana"}).status_code == 403
    assert client.post(f"/admin/duels/duel/{duel.pk}/", {"host_moves": "roll"}).status_code == 403
    for missing in ("auth/group/", "accounts/rating/", "mfa/authenticator/", "password_change/"):
        assert client.get(f"/admin/{missing}").status_code == 404
    assert (load(duel.pk).host_moves, Rating.objects.get(player=ana).mu) == ("", 1500)


def test_staff_outside_the_group_can_neither_read_nor_act(act, ana):
    clerk = make_player(is_staff=True)
    assert client_of(clerk).get("/admin/accounts/user/").status_code == 403
    assert act(ana, "ban", by=clerk).status_code == 403


def test_lists_take_a_fixed_number_of_queries_and_can_be_searched(mod):
    def grow():
        one, other = make_player(), make_player()
        file_report(one, other, quick_win(one, other).pk, "fixing")
        measures.warn(mod, "No", other)
        Suspicion.objects.create(kind="feeding", player=other, partner=one, figure=5, duels=6)
        return other

    def queries(path):
        with CaptureQueriesContext(connection) as captured:
            assert client.get(f"/admin/{path}/").status_code == 200
        return len(captured)

    client, wanted = client_of(mod), grow()
    few = [queries(path) for path in LISTS]
    for _ in range(4):
        grow()
    assert [queries(path) for path in LISTS] == few
    wanted.username = "Ñandú"
    wanted.save()
    for term, count in [("nan", 1), ("%", 0)]:
        assert [client.get(f"/admin/{path}/", {"q": term}).context["cl"].result_count for path in LISTS] == [count] * 5


def test_a_search_finds_a_former_name_and_the_measures_on_a_players_duels(mod, ana, beto, cleo):
    about_ana = {measures.rename(mod, "No", ana, "Otra"), measures.annul(mod, "Fed", quick_win(ana, beto))}
    measures.annul(mod, "Fed", quick_win(beto, cleo))
    for path, wanted in [("user", {ana}), ("measure", about_ana)]:
        assert set(client_of(mod).get(f"/admin/accounts/{path}/?q=ana").context["cl"].result_list) == wanted


def test_an_annulled_win_is_nowhere_shown_as_a_win_or_as_unrated(mod, ana, beto):
    duel, client = quick_win(ana, beto), client_of(mod)
    measures.annul(mod, "Fed", duel)
    assert "<strong>Annulled</strong>" in client.get(f"/admin/accounts/user/{ana.pk}/").text
    assert 'class="win"' not in client.get(duel.get_absolute_url()).text
    assert "Does not count" in client.get(ana.get_absolute_url()).text


def test_the_admins_login_is_the_sites_own(mod, client):
    answer = client.post("/admin/login/", {"username": "Moda", "password": PASSWORD})
    assert (answer.url.startswith("/accounts/login/"), "_auth_user_id" in client.session) == (True, False)


@pytest.mark.django_db(transaction=True)
def test_a_required_second_factor_is_set_up_and_then_asked_of_every_session(clock, mod, settings):
    settings.REQUIRE_SECOND_FACTOR = True
    guarded = ["/admin/", "/accounts/2fa/recovery-codes/", "/accounts/2fa/totp/deactivate/"]
    credentials = {"login": "Moda", "password": PASSWORD}
    earlier, client, later = (client_of(None) for _ in range(3))
    for session in (earlier, client):
        session.post("/accounts/login/", credentials)
    client.post("/accounts/reauthenticate/", {"password": PASSWORD})
    secret = client.get("/admin/", follow=True).context["form"].secret

    def code(step):
        return {"code": format_hotp_value(hotp_value(secret, int(time.time()) // 30 + step))}

    client.post("/accounts/2fa/totp/activate/", code(-1))
    assert [client.get(page).status_code for page in guarded] == [200] * 3
    assert earlier.get("/admin/").url.startswith("/accounts/login/")
    earlier.force_login(User.objects.get(pk=mod.pk))  # as an earlier version would have left it
    earlier.post("/accounts/reauthenticate/", {"password": PASSWORD})
    assert all(earlier.get(page).url.startswith("/accounts/2fa/reauthenticate/") for page in guarded)
    assert "Reports waiting" in earlier.post("/accounts/2fa/reauthenticate/?next=/admin/", code(0), follow=True).text
    assert later.post("/accounts/login/", credentials).url == "/accounts/2fa/authenticate/"
    assert later.get("/admin/").status_code == 302
    later.post("/accounts/2fa/authenticate/", code(1))
    assert later.get("/admin/").status_code == 200
