"""Fills an empty site through a release's own code, and prints what a visitor needs to know. `pin.py` runs it."""

import json
import os
import sys
import time
from datetime import UTC, datetime

import django
import time_machine

# Long ago, so that every run of the test already meets a site that has lain still for years.
MADE_AT = datetime(2020, 2, 20, 12, tzinfo=UTC)
CENTURY = 100 * 365 * 24 * 3600
NAMES = ["Ñandú", "Beto", "Cleo", "Dora", "Eva", "Fela", "Gil", "Lider", "Grosero", "Tramposo", "Moda"]


def sign_up():
    from allauth.account.models import EmailAddress

    from accounts.models import User
    from config.moderation.group import appoint
    from tests.support.players import make_player

    addresses = {"Ñandú": "nandu@example.org", "Beto": "beto@example.org"}
    for name in NAMES:
        player = make_player(name, email=addresses.get(name, ""), wants_mail=name == "Ñandú")
        if player.email:
            EmailAddress.objects.create(user=player, email=player.email, primary=True, verified=player.wants_mail)
    appoint(player)
    return {name: User.objects.get(username=name) for name in NAMES}


def play(players):
    from duels.services.reviews import review_backlog
    from lobby.services import departures, invitations, rematches
    from tests.support.duels import LOSING, WINNING, finished, moves, quick_win, table

    nandu, beto, cleo, dora, eva, fela, gil, leader, _, cheat, _ = players.values()
    duels = {
        "finished": finished(nandu, beto),
        "drawn": moves(moves(table(nandu, cleo), nandu, *LOSING), cleo, *LOSING),
        "annulled": quick_win(cheat, cleo),
        "rematch_offered": quick_win(cleo, dora),
        "half_played": moves(moves(table(nandu, beto), nandu, *WINNING[:20]), beto, *LOSING[:10]),
        "waiting": moves(table(eva), eva, *WINNING),
        "invited_to": table(dora),
        "guest_has_not_rolled": moves(table(fela, gil, max_strength=1800), fela, *LOSING[:4]),
        "host_is_banned": moves(table(cheat), cheat, *WINNING),
    }
    for number in range(12):  # Enough for a place on the leaderboard.
        finished(leader, (eva, fela, gil)[number % 3])
    invitations.invite(duels["invited_to"], dora, nandu)
    rematches.agree(duels["rematch_offered"], dora)
    departures.block(eva, gil)
    review_backlog()
    return duels


def moderate(players, duels):
    from accounts.models import Suspicion
    from config.moderation import measures
    from config.moderation.reports import file_report

    moderator, cheat = players["Moda"], players["Tramposo"]
    handled = file_report(players["Cleo"], cheat, duels["annulled"].pk, "cheating", "Siempre saca Yatzy.")
    measures.settle_case(handled, measures.annul(moderator, "Trampas", duels["annulled"]))
    measures.shut_out(moderator, "Trampas repetidas", cheat)
    measures.rename(moderator, "Nombre ofensivo", players["Grosero"], "Amable")
    file_report(players["Eva"], players["Gil"], "", "pestering", "No deja de invitarme.")
    file_report(players["Fela"], None, duels["rematch_offered"].pk, "fixing", "Lo vi como espectadora.")
    Suspicion.objects.create(kind="feeding", player=players["Cleo"], partner=players["Dora"], figure=5, duels=6)


def log_in():
    """Through the forms, so that the sessions hold what real ones do. The moderator turns on a second factor."""
    from allauth.mfa.totp.internal.auth import format_hotp_value, hotp_value
    from django.test import Client

    from tests.support.players import PASSWORD

    clients = {name: Client(SERVER_NAME="localhost") for name in ("Ñandú", "Beto", "Cleo", "Dora", "Gil", "Moda")}
    for name, client in clients.items():
        assert client.post("/accounts/login/", {"login": name, "password": PASSWORD}).status_code == 302
    clients["Moda"].post("/accounts/reauthenticate/", {"password": PASSWORD})
    secret = clients["Moda"].get("/accounts/2fa/totp/activate/").context["form"].secret
    code = format_hotp_value(hotp_value(secret, int(time.time()) // 30))
    assert clients["Moda"].post("/accounts/2fa/totp/activate/", {"code": code}).status_code == 302
    sessions = {name: client.cookies["sessionid"].value for name, client in clients.items()}
    return {"password": PASSWORD, "totp_secret": secret, "sessions": sessions}


def fill():
    from django.apps import apps
    from django.conf import settings
    from django.test.utils import setup_test_environment

    from config import static_files
    from config.operations import database
    from tests.support.duels import LOSING, WINNING

    settings.SESSION_COOKIE_AGE = CENTURY
    setup_test_environment()  # It gives a response its `context`.
    database.migrate()
    database.adopt_site_key()
    static_files.collect()
    players = sign_up()
    duels = play(players)
    moderate(players, duels)
    facts = log_in() | {"duels": {name: duel.pk for name, duel in duels.items()}}
    facts["moves_left"] = {"Ñandú": WINNING[20:], "Beto": LOSING[10:]}
    return facts | {"rows": {model._meta.label: model.objects.count() for model in apps.get_models()}}


if __name__ == "__main__":
    sys.path.insert(0, ".")  # The release's checkout, not this one.
    os.environ["DJANGO_SETTINGS_MODULE"] = "config.settings"
    with time_machine.travel(MADE_AT):
        django.setup()
        print(json.dumps(fill()))
