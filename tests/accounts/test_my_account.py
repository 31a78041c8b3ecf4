import re

import pytest
from allauth.account.models import EmailAddress
from django.apps import apps
from django.core import serializers

from accounts.models import User
from accounts.notices.mail.channel import MAIL
from config.db import paging
from duels.models import Duel, Status
from duels.player_data import export_duels
from duels.selectors.duels import load
from duels.services.play import leave
from lobby.services.invitations import invite
from tests.support.duels import EXAMPLE, PLAIN, finished, moves, table
from tests.support.players import PASSWORD, client_of, make_player, proven_client_of
from tests.support.services import free_port, wait_for


def test_notices_are_mailed_once_in_the_players_language_only_to_a_verified_address(ana, beto, mailoutbox):
    for player, verified in ((ana, True), (beto, False)):
        EmailAddress.objects.create(user=player, email=f"{player}@example.org".lower(), verified=verified)
        client_of(player).post("/account/", {"language": "es", "wants_mail": "on"})
    duel = finished(ana, beto)
    MAIL.send_due()
    MAIL.send_due()
    [mail] = mailoutbox
    assert (mail.to, mail.subject) == (["ana@example.org"], "[Duelo] Le ganaste a Beto por 328 a 300.")
    assert duel.get_absolute_url() in mail.body


def test_the_inbox_lists_and_counts_what_is_unread(ana, beto):
    finished(ana, beto)
    client = client_of(beto)
    assert 'data-unread="1"' in client.get("/").text
    assert "You lost to Ana, 300 to 328." in client.get("/inbox/").text


def test_times_are_shown_in_my_time_zone(clock, ana, beto):
    ended = finished(ana, beto).ended_at
    client = client_of(ana)
    assert client.post("/account/", {"time_zone": "Mars/Base"}).context["form"].has_error("time_zone")
    client.post("/account/", {"time_zone": "Etc/GMT-3", "language": "es"})
    assert f" {(ended.hour + 3) % 24:02}:{ended.minute:02}" in client.get("/players/Ana/duels/").text


def test_my_data_has_my_moves_but_no_live_seed_and_no_hidden_round(ana, beto):
    moves(moves(table(ana, beto), beto, "roll", "roll", "score yatzy"), ana, "roll")
    client = proven_client_of(ana)
    text = client.get("/account/data.json").text
    assert EXAMPLE["seed"] not in text
    assert "yatzy" not in text
    finished(ana, beto)
    data = client.get("/account/data.json").json()
    assert (data["account"]["username"], data["duels"][0]["moves"], data["duels"][1]["seed"]) == (
        "Ana",
        ["roll"],
        EXAMPLE["seed"],
    )


@pytest.mark.parametrize("path", ["/rules/", "/leaderboard/", "/players/Ana/", "/accounts/2fa/", "/no-such-page/"])
def test_no_browser_stores_a_page_that_was_made_for_me(ana, client, path):
    assert "no-store" in client_of(ana).get(path).get("Cache-Control", "")
    assert ("no-store" in client.get(path).get("Cache-Control", "")) == path.startswith("/accounts/")


def test_deleting_needs_the_password(ana):
    assert "not your password" in client_of(ana).post("/account/delete/", {"password": "wrong"}).text
    assert User.objects.named("Ana").exists()


def test_a_deleted_name_is_gone_everywhere_and_opponents_keep_their_history(beto, cleo):
    gone = make_player("Zacarías", email="zac@example.org")
    EmailAddress.objects.create(user=gone, email=gone.email, verified=True)
    over, unrolled, waiting = finished(gone, beto), table(beto, gone), table(gone)
    started = moves(moves(table(gone, beto), gone, "roll"), beto, *PLAIN)
    invite(waiting, gone, cleo)
    client_of(gone).post("/account/delete/", {"password": PASSWORD})

    everything = serializers.serialize("json", [row for model in apps.get_models() for row in model.objects.all()])
    assert not re.search("zacar|zac@", everything, re.IGNORECASE)
    assert [load(duel.pk).status for duel in (started, unrolled, waiting)] == [
        Status.FINISHED,
        Status.WAITING,
        Status.GONE,
    ]
    client = client_of(beto)
    for path in (
        "/players/Beto/",
        "/inbox/",
        "/players/Beto/duels/",
        over.get_absolute_url(),
        f"/duels/{over.pk}/replay/",
    ):
        assert "Deleted player" in client.get(path).text, path
    assert client.get(f"/duels/{over.pk}/record.json").json()["seats"][0]["player"] == "(deleted)"
    assert client.get("/players/Zacarías/").status_code == client.get(f"/players/~{gone.pk}/").status_code == 404
    assert make_player("Zacarías").rating.strength == 1500


def test_a_mail_server_that_is_down_does_not_spoil_a_sign_up(db, client, settings, caplog):
    settings.EMAIL_BACKEND = "django.core.mail.backends.smtp.EmailBackend"
    settings.EMAIL_HOST, settings.EMAIL_PORT = "127.0.0.1", free_port()
    form = {"username": "Nueva", "password1": PASSWORD, "email": "nueva@example.org"}
    assert client.post("/accounts/signup/", form).status_code == 302
    wait_for(lambda: "A mail was not sent" in caplog.text)


@pytest.mark.parametrize(
    ("password", "why"),
    [
        ("x7q", "too short"),
        ("password", "too common"),
        ("90817263545", "more than digits"),
        ("Valentina-x9", "too like"),
    ],
)
def test_a_weak_password_is_refused_with_one_reason(db, client, password, why):
    form = {"username": "Valentina", "password1": password}
    assert why in client.post("/accounts/signup/", form).text


def test_the_eleventh_download_says_why_not(clock, ana):
    client = proven_client_of(ana)
    assert " download>" not in client.get("/account/").text, "a browser would save the refusal, or show nothing"
    assert "10 times in an hour" in [client.get("/account/data.json") for _ in range(11)][-1].text


@pytest.mark.parametrize(("chosen", "word"), [("es", "Guardado."), ("", "Saved.")])
def test_saved_comes_in_the_new_language(db, chosen, word):
    client = client_of(make_player(language="en" if chosen else "es"))
    assert word in client.post("/account/", {"language": chosen}, follow=True).text


def test_an_address_too_long_for_its_column_is_refused(db, client):
    address = f"{'x' * 60}@{'y' * 60}.{'y' * 60}.{'y' * 60}.{'y' * 20}.org"
    form = {"username": "Larga", "password1": PASSWORD, "email": address}
    assert "at most 254" in client.post("/accounts/signup/", form).text
    assert "at most 254" in proven_client_of(make_player()).post("/accounts/email/", form | {"action_add": ""}).text


def test_the_language_follows_the_browser_until_it_is_switched(ana):
    client, english = client_of(ana), {"Accept-Language": "en-GB"}
    page = client.get("/", headers=english).text
    assert ("New game" in page, 'value="es"' in page) == (True, True)
    client.post("/language/", {"language": "es", "next": "/"}, headers=english)
    assert "Nuevo juego" in client.get("/", headers=english).text


def test_a_damaged_duel_costs_a_download_nothing_else(ana, beto):
    damaged, sound = finished(ana, beto), finished(ana, beto)
    Duel.objects.filter(pk=damaged.pk).update(guest_moves="nonsense")
    first, second = proven_client_of(ana).get("/account/data.json").json()["duels"]
    assert (first["moves"], second["id"], second["seed"]) == (EXAMPLE["seats"][0]["moves"], sound.pk, EXAMPLE["seed"])


def test_a_table_that_is_left_during_a_download_is_passed_over(monkeypatch, ana, beto):
    monkeypatch.setattr(paging, "_ROWS_AT_ONCE", 1)
    monkeypatch.setattr("duels.player_data._RECORDS_AT_ONCE", 1)
    over, left = finished(ana, beto), table(beto, ana)
    duels = export_duels(ana)
    first = next(duels)
    leave(left, ana.pk)
    assert [each["id"] for each in (first, *duels)] == [over.pk]
