"""Fills an empty site through a release's own code, and prints what a visitor needs to know. `pin.py` runs it."""

import json
import os
import sys
import time
from datetime import UTC, datetime, timedelta
from unittest.mock import patch

import django
import time_machine

# Long ago, so that every run of the test already meets a site that has lain still for years.
MADE_AT = datetime(2020, 2, 20, 12, tzinfo=UTC)
CENTURY = 100 * 365 * 24 * 3600
NAMES = ["Ñandú", "Beto", "Cleo", "Dora", "Eva", "Fela", "Gil", "Lider", "Grosero", "Tramposo", "Moda"]
NEWCOMERS = ["Nueva", "Flojo", "Diaria", "Copión", "Lenta", "Avisada"]
CLUB = ["Uno", "Dos", "Tres", "Cuatro", "Cinco", "Seis"]


def sign_up():
    from allauth.account.models import EmailAddress
    from config.moderation.group import appoint

    from accounts.models import User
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
    from config.moderation import measures
    from config.moderation.reports import file_report

    from accounts.models import Suspicion

    moderator, cheat = players["Moda"], players["Tramposo"]
    handled = file_report(players["Cleo"], cheat, duels["annulled"].pk, "cheating", "Siempre saca Yatzy.")
    measures.settle_case(handled, measures.annul(moderator, "Trampas", duels["annulled"]))
    measures.shut_out(moderator, "Trampas repetidas", cheat)
    measures.rename(moderator, "Nombre ofensivo", players["Grosero"], "Amable")
    file_report(players["Eva"], players["Gil"], "", "pestering", "No deja de invitarme.")
    file_report(players["Fela"], None, duels["rematch_offered"].pk, "fixing", "Lo vi como espectadora.")
    Suspicion.objects.create(kind="feeding", player=players["Cleo"], partner=players["Dora"], figure=5, duels=6)


def play_daily(newcomers):
    """Yesterday's cards are finished, and one of today's is running. A card is reported."""
    from config.moderation.reports import file_report
    from django.utils import timezone

    from tests.support import daily
    from tests.support.coach import perfect
    from tests.support.duels import LOSING, WINNING

    today = timezone.localdate()
    yesterday = today - timedelta(days=1)
    duels = {
        "daily_finished": daily.card(newcomers["Diaria"], *LOSING, on=yesterday),
        "daily_copied": daily.card(newcomers["Copión"], *perfect(), on=yesterday),
        "daily_given_up": daily.card(newcomers["Lenta"], "roll", "close", on=yesterday),
        "daily_running": daily.card(newcomers["Lenta"], *WINNING[:20], on=today),
    }
    daily.card(newcomers["Diaria"], *WINNING, on=today)
    file_report(newcomers["Diaria"], None, duels["daily_copied"].pk, "cheating", "Son las jugadas de Ada.")
    return duels, {"dates": [yesterday.isoformat(), today.isoformat()]}


def hold_tournaments(club, organiser):
    """The finished one has a forfeit and a player who never rolled. The other is in its second round."""
    from duels.terms import Clock

    from duels.services.play import leave
    from lobby.tournaments.services import entries
    from tests.support import tournaments

    *present, absent = club.values()
    finished = tournaments.started([*present, absent], rounds=2, organiser=organiser, name="Copa de invierno")
    for duel in tournaments.duels_in_play(finished):
        if duel.seat_of(absent.pk):
            leave(duel, absent.pk)
        else:
            tournaments.win(duel, in_full=True)
    tournaments.play_out(tournaments.advanced(finished), in_full=True)

    running = tournaments.started(present[:4], rounds=2, organiser=organiser, name="Liga", clock=Clock.LONG)
    tournaments.start(tournaments.play_round(running, in_full=True))
    entries.pause(running.pk, present[0])
    return {"tournaments": {"finished": finished.pk, "running": running.pk}}


def train(newcomers):
    """Starting strengths from a good card and a thrown one, and positions that are new, missed, and a bot's."""
    from duels.coach import training
    from duels.rules.moves import parse_move
    from tests.support import coach
    from tests.support.duels import PLAIN

    nueva = newcomers["Nueva"]
    coach.against_a_bot(nueva, coach.perfect(noise=2.75))
    coach.against_a_bot(newcomers["Flojo"], PLAIN)
    coach.catch_up()
    own = training.next_for(nueva)
    training.answer(own, parse_move(own.move), 0)
    of_a_bot = training.next_for(newcomers["Avisada"])
    training.answer(of_a_bot, parse_move(of_a_bot.move), 0)
    assert training.due_for(nueva).exists()


def visit():
    """Somebody without an account has finished one duel against a bot, and is in the middle of another."""
    from django.test import Client

    from duels.selectors import load
    from tests.support.duels import PLAIN, moves

    client, duels = Client(SERVER_NAME="localhost"), {}
    for name, played in {"visitors_finished": PLAIN, "visitors_running": PLAIN[:4]}.items():
        duel = load(client.post("/bots/pip/").url.split("/")[2])
        duels[name] = moves(duel, duel.host, *played)
    return duels, client.cookies["sessionid"].value


def keep_in_touch(players, subscriber, session):
    """Follows, a browser that takes pushes, and a reset link that the mail server has not taken."""
    from accounts.push import devices, keys
    from django.core.mail import EmailMessage
    from django.test import Client

    from accounts import following
    from tests.support.push import Browser

    for name in ("Lider", "Beto"):
        following.follow(players["Ñandú"], players[name])
    browser = Browser("https://push.invalid")  # No such host can exist, so nothing is ever sent to a real one.
    devices.subscribe(subscriber, session, "es", **browser.subscription)
    with patch.object(EmailMessage, "send", side_effect=ConnectionRefusedError):
        Client(SERVER_NAME="localhost").post("/accounts/password/reset/", {"email": "nandu@example.org"})
    return {"push_key": keys.public_key()}


def log_in():
    """Through the forms, so that the sessions hold what real ones do. The moderator turns on a second factor."""
    from allauth.mfa.totp.internal.auth import format_hotp_value, hotp_value
    from django.test import Client

    from tests.support.players import PASSWORD

    names = ["Ñandú", "Beto", "Cleo", "Dora", "Gil", "Moda", "Nueva", "Lenta", "Avisada", *CLUB[:4]]
    clients = {name: Client(SERVER_NAME="localhost") for name in names}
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
    from tests.support.coach import catch_up
    from tests.support.duels import LOSING, WINNING
    from tests.support.players import make_player

    settings.SESSION_COOKIE_AGE = CENTURY
    setup_test_environment()  # It gives a response its `context`.
    database.migrate()
    database.adopt_site_key()
    static_files.collect()
    players = sign_up()
    duels = play(players)
    moderate(players, duels)
    newcomers, club = ({name: make_player(name) for name in names} for names in (NEWCOMERS, CLUB))
    daily_cards, facts = play_daily(newcomers)
    facts |= hold_tournaments(club, players["Lider"]) | log_in()
    train(newcomers)
    visitors_duels, facts["sessions"]["(visitor)"] = visit()
    facts |= keep_in_touch(players, newcomers["Avisada"], facts["sessions"]["Avisada"])
    catch_up()
    facts["duels"] = {name: duel.pk for name, duel in (duels | daily_cards | visitors_duels).items()}
    facts["moves_left"] = {"Ñandú": WINNING[20:], "Beto": LOSING[10:], "Lenta": WINNING[20:]}
    return facts | {"rows": {model._meta.label: model.objects.count() for model in apps.get_models()}}


if __name__ == "__main__":
    sys.path.insert(0, ".")  # The release's checkout, not this one.
    os.environ["DJANGO_SETTINGS_MODULE"] = "config.settings"
    with time_machine.travel(MADE_AT):
        django.setup()
        print(json.dumps(fill()))
