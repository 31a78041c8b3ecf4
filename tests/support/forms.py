"""Every form and button of the site, each set up to succeed. The route walk fails on one that is missing."""

import re
from itertools import count
from typing import NamedTuple

from allauth.account.models import EmailConfirmationHMAC
from django.test import Client

from accounts.players import following
from duels.services.bots import BOTS
from lobby.moderation import measures
from lobby.moderation.models import Suspicion
from lobby.moderation.views import file_report
from lobby.services import departures, invitations, rematches
from lobby.tournaments.services import organising
from tests.support import coach, daily, tournaments
from tests.support.duels import moves, quick_win, table
from tests.support.players import (
    PASSWORD,
    client_of,
    code_of,
    copy_of,
    log_in,
    make_moderator,
    make_player,
    proven_client_of,
    with_address,
    with_second_factor,
)
from tests.support.resets import ask_for_a_reset_link

DUEL = "duels/<duel_id>/"
TOURNAMENT = "tournaments/<tournament_id>/"
NEW_PASSWORD = {"password1": "another-long-secret", "password2": "another-long-secret"}
FORMS = {}
_numbers = count()


class Form(NamedTuple):
    client: Client
    path: str
    fields: dict = {}

    def with_token(self):
        """As a page would have it."""
        page = self.client.get("/rules/").text
        token = re.search(r'name="csrfmiddlewaretoken" value="(\w+)"', page)[1]
        return self._replace(fields=self.fields | {"csrfmiddlewaretoken": token})

    def send(self, **changes):
        """From a copy of the browser, as a second click leaves before the first is answered."""
        return copy_of(self.client, enforce_csrf_checks=True).post(self.path, self.fields | changes)


def form(route, variant=""):
    def register(set_up):
        FORMS[route, variant] = set_up

    return register


@form("accounts/signup/")
def _():
    name = f"nueva{next(_numbers)}"
    return Form(
        Client(), "/accounts/signup/", {"username": name, "email": f"{name}@example.org", "next": "/", **NEW_PASSWORD}
    )


@form("accounts/login/")
def _():
    return Form(Client(), "/accounts/login/", {"login": make_player().username, "password": PASSWORD, "next": "/"})


@form("accounts/2fa/authenticate/")
def _():
    client = log_in(with_second_factor(make_player()).username).client
    return Form(client, "/accounts/2fa/authenticate/", {"code": code_of()})


@form("accounts/logout/")
def _():
    return Form(client_of(make_player()), "/accounts/logout/", {"next": "/"})


@form("accounts/reauthenticate/")
def _():
    return Form(client_of(make_player()), "/accounts/reauthenticate/", {"password": PASSWORD, "next": "/"})


@form("accounts/2fa/reauthenticate/")
def _():
    return Form(client_of(with_second_factor(make_player())), "/accounts/2fa/reauthenticate/", {"code": code_of()})


@form("accounts/2fa/totp/activate/")
def _():
    client, path = proven_client_of(with_address(make_player())), "/accounts/2fa/totp/activate/"
    return Form(client, path, {"code": code_of(client.get(path).context["form"].secret)})


for _route in ("accounts/2fa/totp/deactivate/", "accounts/2fa/recovery-codes/generate/"):

    @form(_route)
    def _(route=_route):
        return Form(proven_client_of(with_second_factor(with_address(make_player()))), f"/{route}")


@form("accounts/email/", "add")
def _():
    fields = {"email": f"new{next(_numbers)}@example.org", "action_add": ""}
    return Form(proven_client_of(make_player()), "/accounts/email/", fields)


for _action in ("action_send", "action_remove"):

    @form("accounts/email/", _action)
    def _(action=_action):
        player = with_address(make_player(), verified=False)
        return Form(proven_client_of(player), "/accounts/email/", {"email": f"{player}@example.org", action: ""})


@form("accounts/confirm-email/<key>/")
def _():
    player = with_address(make_player(), verified=False)
    return Form(
        client_of(player), f"/accounts/confirm-email/{EmailConfirmationHMAC(player.emailaddress_set.get()).key}/"
    )


@form("accounts/password/change/")
def _():
    fields = {"oldpassword": PASSWORD, **NEW_PASSWORD}
    return Form(client_of(with_address(make_player())), "/accounts/password/change/", fields)


@form("accounts/password/reset/")
def _():
    return Form(Client(), "/accounts/password/reset/", {"email": f"{with_address(make_player())}@example.org"})


@form("accounts/password/reset/key/<uidb36>-<key>/")
def _():
    client = Client()
    return Form(client, client.get(ask_for_a_reset_link(with_address(make_player()))).url, NEW_PASSWORD)


@form("account/")
def _():
    return Form(
        client_of(with_address(make_player())), "/account/", {"language": "es", "time_zone": "UTC", "wants_mail": "on"}
    )


@form("account/delete/")
def _():
    return Form(
        client_of(with_second_factor(make_player())), "/account/delete/", {"password": PASSWORD, "code": code_of()}
    )


@form("language/")
def _():
    return Form(client_of(make_player()), "/language/", {"language": "es", "next": "/"})


@form("tables/")
def _():
    terms = {"max_strength": 1600, "rated": "True", "clock": 300, "bonus_from": 63, "jokers": 0}
    return Form(client_of(make_player()), "/tables/", terms | {"invite": make_player().username, "request_key": "a"})


@form("tables/quick/")
def _():
    table(make_player())
    return Form(client_of(make_player()), "/tables/quick/")


@form("bots/<bot>/")
def _():
    client_of(make_player()).post("/bots/pip/")  # the first duel also makes the bot's account
    return Form(client_of(make_player()), "/bots/pip/")


@form("bots/<bot>/", "as a visitor")
def _():
    client_of(make_player()).post("/bots/pip/")
    return Form(Client(), "/bots/pip/")


@form(f"{DUEL}bots/<bot>/")
def _():
    client_of(make_player()).post("/bots/pip/")
    return _at(table(make_player()), "host", "bots/pip")


@form(f"{DUEL}join/")
def _():
    return Form(client_of(make_player()), f"/duels/{table(make_player()).pk}/join/")


@form(f"{DUEL}leave/")
def _():
    return _at(table(make_player(), make_player()), "guest", "leave")


@form(f"{DUEL}give-up/")
def _():
    duel = table(make_player(), make_player())
    return _at(moves(moves(duel, duel.guest, "roll", "close"), duel.host, "roll"), "host", "give-up")


@form(f"{DUEL}invitations/new/")
def _():
    return _at(table(make_player()), "host", "invitations/new", invite=make_player().username)


@form(f"{DUEL}invitations/<invitee_id>/withdraw/")
def _():
    duel, invitee = _invited()
    return _at(duel, "host", f"invitations/{invitee.pk}/withdraw")


for _answer in ("accept", "decline"):

    @form(f"{DUEL}invitation/{_answer}/")
    def _(answer=_answer):
        duel, invitee = _invited()
        return Form(client_of(invitee), f"/duels/{duel.pk}/invitation/{answer}/")


@form(f"{DUEL}rematch/agree/", "offer")
def _():
    return _at(quick_win(make_player(), make_player()), "host", "rematch/agree")


for _answer in ("agree", "cancel"):

    @form(f"{DUEL}rematch/{_answer}/")
    def _(answer=_answer):
        duel = quick_win(make_player(), make_player())
        rematches.agree(duel, duel.host)
        return _at(duel, "guest", f"rematch/{answer}", accepting="")


@form(f"{DUEL}report/")
def _():
    return _at(table(make_player(), make_player()), "host", "report", reason="other", details="Why")


@form("players/<name>/report/")
def _():
    return Form(client_of(make_player()), f"/players/{make_player()}/report/", {"reason": "other", "details": "Why"})


@form("players/<name>/block/")
def _():
    return Form(client_of(make_player()), f"/players/{make_player()}/block/")


@form("players/<name>/unblock/")
def _():
    player, other = make_player(), make_player()
    departures.block(player, other)
    return Form(client_of(player), f"/players/{other}/unblock/")


@form("players/<name>/follow/")
def _():
    return Form(client_of(make_player()), f"/players/{make_player()}/follow/")


@form("players/<name>/unfollow/")
def _():
    player, other = make_player(), make_player()
    following.follow(player, other)
    return Form(client_of(player), f"/players/{other}/unfollow/")


@form("daily/play/")
def _():
    daily.card(make_player())  # the first card also deals the date
    return Form(client_of(make_player()), "/daily/play/")


@form("daily/<day>/practice/")
def _():
    client_of(make_player()).post("/daily/2026-01-01/practice/")
    return Form(client_of(make_player()), "/daily/2026-01-01/practice/")


@form("tournaments/new/")
def _():
    fields = {"name": "Club night", "rounds": 3, "starts_at": "", "clock": 300, "max_strength": 1600, "blind": "on"}
    return Form(client_of(make_player()), "/tournaments/new/", fields)


for _action in ("join", "report"):

    @form(f"{TOURNAMENT}{_action}/")
    def _(action=_action):
        return Form(client_of(make_player()), f"/tournaments/{tournaments.opened().pk}/{action}/", {"reason": "name"})


for _action in (
    "pause",
    "leave",
    "start",
    "hold",
    "release",
    "end",
    *(f"players/<player_id>/{each}" for each in ("remove", "readmit")),
):

    @form(f"{TOURNAMENT}{_action}/")
    def _(action=_action):
        organiser, other = make_player(), make_player()
        tournament = tournaments.opened([organiser, other], organiser=organiser)
        organising.set_removed(tournament.pk, organiser, other.pk, "readmit" in action)
        return Form(
            client_of(organiser), f"/tournaments/{tournament.pk}/{action.replace('<player_id>', str(other.pk))}/"
        )


for _kind in ("retitle", "cancel"):

    @form("admin/tournaments/tournament/<object_id>/<key>/", _kind)
    def _(kind=_kind):
        return _measure(tournaments.opened(), kind, name="Tuesday")


@form("mail/resume/")
def _():
    return Form(client_of(make_player()), "/mail/resume/")


@form("push/off/")
def _():
    return Form(client_of(make_player()), "/push/off/")


for _kind in ("warn", "suspend", "ban", "rename"):

    @form("admin/accounts/user/<object_id>/<key>/", _kind)
    def _(kind=_kind):
        return _measure(make_player(), kind, days=2, name=f"otra{next(_numbers)}")


@form("bots/<bot>/", "practice")
def _():
    BOTS["pip"].player()  # or only the first duel would make it
    return Form(client_of(make_player()), "/bots/pip/", {"practice": "on"})


@form(f"{DUEL}take-back/")
def _():
    return _at(coach.practice(make_player(), "roll", "roll", "roll"), "host", "take-back", seen="3")


@form("admin/duels/duel/<object_id>/<key>/", "close")
def _():
    return _measure(table(make_player(), make_player()), "close")


@form("admin/duels/duel/<object_id>/<key>/", "annul")
def _():
    return _measure(quick_win(make_player(), make_player()), "annul")


@form("admin/accounts/measure/<object_id>/<key>/")
def _():
    return _measure(measures.shut_out(make_moderator(), "No", make_player()), "undo")


@form("admin/moderation/report/<object_id>/<key>/")
def _():
    return _measure(file_report(make_player(), make_player(), "", "name"), "dismiss")


@form("admin/moderation/suspicion/<object_id>/<key>/")
def _():
    return _measure(Suspicion.objects.create(kind="perfect", player=make_player(), figure=1, duels=20), "dismiss")


def _at(duel, side, action, **fields):
    return Form(client_of(getattr(duel, side)), f"/duels/{duel.pk}/{action}/", fields)


def _invited():
    duel, invitee = table(make_player()), make_player()
    invitations.invite(duel, duel.host, invitee)
    return duel, invitee


def _measure(row, kind, **fields):
    path = f"/admin/{row._meta.app_label}/{row._meta.model_name}/{row.pk}/{kind}-{row.pk}/"
    return Form(client_of(make_moderator()), path, {"reason": "Why", **fields})
