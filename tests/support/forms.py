"""Every form and button of the site: how to send it successfully, and what a bad value in each field must get.

To add a form, write a function that returns it filled in, and name the kind of each field in its `@form` line. The
route walk in `test_access.py` fails on a form that is missing here, and `test_forms.py` on a field that is.
"""

from enum import Enum
from itertools import count
from typing import NamedTuple

from allauth.account.models import EmailConfirmationHMAC
from django.http import HttpRequest
from django.middleware.csrf import get_token
from django.test import Client
from django.utils.timezone import localdate

from accounts.login.passkeys import passkeys_of
from accounts.players import following
from duels.services.bots import BOTS
from lobby.moderation import measures
from lobby.moderation.appeals import file_appeal
from lobby.moderation.models import Suspicion
from lobby.moderation.views.reports import file_report
from lobby.services import departures, invitations, rematches
from lobby.tournaments.services import organising
from tests.support import coach, daily, local, passkeys, tournaments
from tests.support.challenges import challenge
from tests.support.duels import finished, moves, quick_win, table
from tests.support.groups import founded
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
from tests.support.programs import make_program
from tests.support.resets import ask_for_a_reset_link

DUEL = "duels/<duel_id>/"
TOURNAMENT = "tournaments/<tournament_id>/"
GROUP = "groups/<group_id>/"
NEW_PASSWORD = {"password1": "another-long-secret", "password2": "another-long-secret"}
FORMS = {}
EXPECTATIONS = {}
_numbers = count()

# Every field that a person fills in is sent these four values.
EMPTY = ""
HUGE = "9" * 5000  # This is too long for a text, and has more digits than Python's `int` reads.
NUL = "a\0b"  # PostgreSQL cannot store this character, or search for it.
MARKUP = "http://[<b>bold</b>"  # No page may show this unescaped, and `urlsplit` raises an error on it.


class Outcome(Enum):
    ACCEPTED = "The form does its work, and leads to an address on this site."
    STORED = "It is accepted, the database holds the text exactly as it was typed, and the next page shows no markup."
    LEADS_HOME = "It is accepted, and leads to the lobby."
    IGNORED = "The page is shown as it stands, with no error, and nothing is stored."
    FORBIDDEN = "The answer is 403, and nothing is stored."


ACCEPTED, STORED, LEADS_HOME, IGNORED, FORBIDDEN = Outcome


class OnThePage(str):
    """A refusal that is shown above the form or as a toast. A plain string is one that is shown beside its field."""

    __slots__ = ()


def always(expected):
    return dict.fromkeys([EMPTY, HUGE, NUL, MARKUP], expected)


# A kind of field maps each value to an `Outcome`, or to words from its refusal. It may add values of its own.
REQUIRED = {EMPTY: "This field is required."}
OPTIONAL = {EMPTY: ACCEPTED}
NO_NUL = {NUL: "Null characters are not allowed."}


def at_most(length):
    return dict.fromkeys([HUGE, "x" * (length + 1)], f"at most {length} characters")


def text(longest):
    return REQUIRED | NO_NUL | at_most(longest) | {MARKUP: STORED}


def number(lowest, highest):
    too_low, too_high = f"greater than or equal to {lowest}.", f"less than or equal to {highest}."
    return always("Enter a whole number.") | REQUIRED | {str(lowest - 1): too_low, str(highest + 1): too_high}


CHOICE = always("Select a valid choice.") | REQUIRED
OPTIONAL_CHOICE = CHOICE | OPTIONAL
SWITCH = always(ACCEPTED)  # A checkbox or a button's name means the same whatever value it carries.
# A bad address for the next page gives way to the lobby's. The value with a NUL is a well-formed relative address.
NEXT_PAGE = always(LEADS_HOME) | {"https://elsewhere.invalid/": LEADS_HOME, NUL: ACCEPTED}
NAME = text(20) | dict.fromkeys([MARKUP, "ab"], "Use 3 to 20 Latin letters")
PLAYER = text(40) | {MARKUP: "No player has that name."}
ADDRESS = always("Enter a valid email address.") | REQUIRED | {f"{'x' * 60}@{'y' * 60 + '.y' * 70}.org": "at most 254"}
OWN_PASSWORD = always("That is not your password.") | REQUIRED | NO_NUL
PASSWORD_TO_SET = REQUIRED | NO_NUL | {HUGE: "needs more than digits", MARKUP: ACCEPTED, "x7-kq2z": "too short"}
PASSWORD_AGAIN = always("You must type the same password each time.") | REQUIRED | NO_NUL
CODE = always("That code is wrong") | REQUIRED | NO_NUL
TOURNAMENT_NAME = text(60) | {NUL: "That name has invisible characters."}
REASON = text(300)
TERMS = {
    "max_strength": number(0, 9999) | OPTIONAL,
    "rated": OPTIONAL_CHOICE,
    "clock": OPTIONAL_CHOICE,
    "bonus_from": OPTIONAL_CHOICE,
    "jokers": OPTIONAL_CHOICE,
    "blind": SWITCH,
}
REPORT = {"reason": CHOICE, "details": text(1000) | OPTIONAL}


class Form(NamedTuple):
    client: Client
    path: str
    fields: dict = {}

    def with_token(self):
        """Gives the form a CSRF token and the browser its cookie, as a page would, without the cost of drawing one."""
        request = HttpRequest()
        if cookie := self.client.cookies.get("csrftoken"):
            request.META["CSRF_COOKIE"] = cookie.value
        token = get_token(request)
        self.client.cookies["csrftoken"] = request.META["CSRF_COOKIE"]
        return self._replace(fields=self.fields | {"csrfmiddlewaretoken": token})

    def send(self, **changes):
        """Sends from a copy of the browser, because a second click leaves before the first is answered."""
        return copy_of(self.client, enforce_csrf_checks=True).post(self.path, self.fields | changes)


def form(route, variant="", **kinds):
    def register(set_up):
        FORMS[route, variant] = set_up
        EXPECTATIONS[route, variant] = {"csrfmiddlewaretoken": {EMPTY: FORBIDDEN}} | kinds

    return register


@form("accounts/signup/", username=NAME, email=ADDRESS | OPTIONAL, password1=PASSWORD_TO_SET, next=NEXT_PAGE)
def _():
    name = f"nueva{next(_numbers)}"
    fields = {"username": name, "email": f"{name}@example.org", "password1": PASSWORD, "next": "/"}
    return Form(Client(), "/accounts/signup/", fields)


# The refusal does not say which of the two was wrong.
_NO_MATCH = OnThePage("That name and password do not match.")


@form(
    "accounts/login/",
    login=text(100) | {MARKUP: _NO_MATCH},
    password=always(_NO_MATCH) | REQUIRED | NO_NUL,
    next=NEXT_PAGE,
)
def _():
    return Form(Client(), "/accounts/login/", {"login": make_player().username, "password": PASSWORD, "next": "/"})


@form("accounts/2fa/authenticate/", code=CODE)
def _():
    client = log_in(with_second_factor(make_player()).username).client
    return Form(client, "/accounts/2fa/authenticate/", {"code": code_of()})


@form("accounts/logout/", next=NEXT_PAGE, csrfmiddlewaretoken=always(FORBIDDEN))
def _():
    return Form(client_of(make_player()), "/accounts/logout/", {"next": "/"})


@form("accounts/reauthenticate/", password=OWN_PASSWORD, next=NEXT_PAGE)
def _():
    return Form(client_of(make_player()), "/accounts/reauthenticate/", {"password": PASSWORD, "next": "/"})


@form("accounts/2fa/reauthenticate/", code=CODE)
def _():
    return Form(client_of(with_second_factor(make_player())), "/accounts/2fa/reauthenticate/", {"code": code_of()})


@form("accounts/passkeys/", "add", credential=always(OnThePage("The passkey was not added.")))
def _():
    client = proven_client_of(make_player())
    return Form(client, passkeys.PAGE, {"credential": passkeys.Device().create(client)})


@form("accounts/passkeys/", "remove", remove=always(OnThePage("That passkey has been removed already.")))
def _():
    player = make_player()
    passkeys.device_of(player)
    return Form(proven_client_of(player), passkeys.PAGE, {"remove": passkeys_of(player).get().pk})


for _path in (passkeys.LOGIN, passkeys.PROOF):

    @form(_path[1:], credential=always(OnThePage("That passkey did not work.")))
    def _(path=_path):
        player = make_player()
        client = client_of(player if path == passkeys.PROOF else None)
        return Form(client, path, {"credential": passkeys.device_of(player).sign(client, path)})


@form("appeals/<measure_id>/", text=text(1000))
def _():
    player = make_player()
    client, ban = client_of(player), measures.shut_out(make_moderator(), "No", player)
    return Form(client, f"/appeals/{ban.pk}/", {"text": "Why"})


@form("admin/moderation/appeal/<object_id>/<key>/", reason=REASON)
def _():
    player = make_player()
    return _measure(file_appeal(player, measures.shut_out(make_moderator(), "No", player), "Why"), "answer")


@form("accounts/2fa/totp/activate/", code=CODE)
def _():
    client, path = proven_client_of(with_address(make_player())), "/accounts/2fa/totp/activate/"
    return Form(client, path, {"code": code_of(client.get(path).context["form"].secret)})


for _route in ("accounts/2fa/totp/deactivate/", "accounts/2fa/recovery-codes/generate/"):

    @form(_route)
    def _(route=_route):
        return Form(proven_client_of(with_second_factor(with_address(make_player()))), f"/{route}")


@form("accounts/email/", "add", email=ADDRESS, action_add=SWITCH)
def _():
    fields = {"email": f"new{next(_numbers)}@example.org", "action_add": ""}
    return Form(proven_client_of(make_player()), "/accounts/email/", fields)


for _action in ("action_send", "action_remove"):
    # The address is a hidden field here. If it is not the player's, the page shows which ones are.
    @form("accounts/email/", _action, email=always(IGNORED), **{_action: SWITCH})
    def _(action=_action):
        player = with_address(make_player(), verified=False)
        return Form(proven_client_of(player), "/accounts/email/", {"email": f"{player}@example.org", action: ""})


@form("accounts/confirm-email/<key>/")
def _():
    player = with_address(make_player(), verified=False)
    return Form(
        client_of(player), f"/accounts/confirm-email/{EmailConfirmationHMAC(player.emailaddress_set.get()).key}/"
    )


@form("accounts/password/change/", oldpassword=OWN_PASSWORD, password1=PASSWORD_TO_SET, password2=PASSWORD_AGAIN)
def _():
    fields = {"oldpassword": PASSWORD, **NEW_PASSWORD}
    return Form(client_of(with_address(make_player())), "/accounts/password/change/", fields)


@form("accounts/password/reset/", email=ADDRESS)
def _():
    return Form(Client(), "/accounts/password/reset/", {"email": f"{with_address(make_player())}@example.org"})


@form("accounts/password/reset/key/<uidb36>-<key>/", password1=PASSWORD_TO_SET, password2=PASSWORD_AGAIN)
def _():
    client = Client()
    return Form(client, client.get(ask_for_a_reset_link(with_address(make_player()))).url, NEW_PASSWORD)


@form("account/", language=OPTIONAL_CHOICE, time_zone=OPTIONAL_CHOICE, wants_mail=SWITCH)
def _():
    return Form(
        client_of(with_address(make_player())), "/account/", {"language": "es", "time_zone": "UTC", "wants_mail": "on"}
    )


@form("account/face/", face=always(OnThePage("That is not one of the faces.")) | OPTIONAL)
def _():
    return Form(client_of(make_player(face="owl")), "/account/face/", {"face": "fox"})


@form("account/programs/", name=NAME)
def _():
    return Form(client_of(make_player()), "/account/programs/", {"name": f"robot{next(_numbers)}"})


for _action in ("token", "challenges", "delete"):

    @form(f"account/programs/<program_id>/{_action}/")
    def _(action=_action):
        program = make_program()
        return Form(client_of(program.owner), f"/account/programs/{program.pk}/{action}/")


@form("account/delete/", password=OWN_PASSWORD, code=CODE)
def _():
    return Form(
        client_of(with_second_factor(make_player())), "/account/delete/", {"password": PASSWORD, "code": code_of()}
    )


@form("language/", language=always(IGNORED), next=NEXT_PAGE)
def _():
    return Form(client_of(make_player()), "/language/", {"language": "es", "next": "/"})


# The key is a hidden field, so a player could not correct it.
@form("tables/", **TERMS, against=OPTIONAL_CHOICE, request_key=always(ACCEPTED))
def _():
    terms = {"max_strength": 1600, "rated": "True", "clock": 300, "bonus_from": 63, "jokers": 0}
    return Form(client_of(make_player()), "/tables/", terms | {"against": "anyone", "request_key": "a"})


@form("tables/", "player", against={}, opponent=PLAYER | {EMPTY: "Type the name"}, request_key={})
def _():
    fields = {"against": "player", "opponent": make_player().username, "request_key": "a"}
    return Form(client_of(make_player()), "/tables/", fields)


@form("tables/", "link", against={}, request_key={})
def _():
    return Form(client_of(make_player()), "/tables/", {"against": "link", "request_key": "a"})


@form("players/<name>/challenge/send/", **TERMS | {"max_strength": {}}, request_key=always(ACCEPTED))
def _():
    return Form(client_of(make_player()), f"/players/{make_player()}/challenge/send/", {"request_key": "a"})


for _answer in ("accept", "cancel"):

    @form(f"challenges/<challenge_id>/{_answer}/")
    def _(answer=_answer):
        sent = challenge(make_player(), make_player())
        return Form(client_of(sent.opponent), f"/challenges/{sent.pk}/{answer}/")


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


@form(f"{DUEL}invitations/new/", invite={value: OnThePage(words) for value, words in PLAYER.items()})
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


@form(f"{DUEL}rematch/agree/")
def _():
    duel = quick_win(make_player(), make_player())
    rematches.offer(duel, duel.host)
    return _at(duel, "guest", "rematch/agree")


@form(f"{DUEL}report/", **REPORT)
def _():
    return _at(table(make_player(), make_player()), "host", "report", reason="other", details="Why")


@form("players/<name>/report/", **REPORT)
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


@form("daily/play/", date=always(OnThePage("That is not a date of the daily duel.")))
def _():
    daily.card(make_player())  # the first card also deals the date
    return Form(client_of(make_player()), "/daily/play/", {"date": localdate()})


@form("daily/<day>/practice/")
def _():
    client_of(make_player()).post("/daily/2026-01-01/practice/")
    return Form(client_of(make_player()), "/daily/2026-01-01/practice/")


@form(
    "tournaments/new/",
    name=TOURNAMENT_NAME,
    rounds=number(1, 11),
    starts_at=always("Enter a valid date/time.") | OPTIONAL | {"2020-01-01T20:00": "within the next 90 days"},
    **TERMS,
)
def _():
    fields = {"name": "Club night", "rounds": 3, "starts_at": "", "clock": 300, "max_strength": 1600, "blind": "on"}
    return Form(client_of(make_player()), "/tournaments/new/", fields)


@form(f"{TOURNAMENT}join/")
def _():
    return Form(client_of(make_player()), f"/tournaments/{tournaments.opened().pk}/join/")


@form(f"{TOURNAMENT}report/", **REPORT)
def _():
    return Form(client_of(make_player()), f"/tournaments/{tournaments.opened().pk}/report/", {"reason": "name"})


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


@form("admin/tournaments/tournament/<object_id>/<key>/", "retitle", reason=REASON, name=TOURNAMENT_NAME)
def _():
    return _measure(tournaments.opened(), "retitle", name="Tuesday")


@form("admin/tournaments/tournament/<object_id>/<key>/", "cancel", reason=REASON)
def _():
    return _measure(tournaments.opened(), "cancel")


@form("groups/new/", name=TOURNAMENT_NAME)
def _():
    return Form(client_of(make_player()), "/groups/new/", {"name": "La oficina"})


@form("groups/join/<code>/")
def _():
    return Form(client_of(make_player()), founded(make_player()).invitation_path)


def _in_a_group(action, **fields):
    """Sent by the admin of a group, about its other member."""
    admin, other = make_player(), make_player()
    path = founded(admin, other).get_absolute_url() + action.replace("<player_id>", str(other.pk))
    return Form(client_of(admin), path, fields)


@form(f"{GROUP}members/", name=TOURNAMENT_NAME, time_zone=CHOICE)
def _():
    return _in_a_group("members/", name="La oficina", time_zone="Europe/Paris")


@form(f"{GROUP}report/", **REPORT)
def _():
    return _in_a_group("report/", reason="name")


@form(f"{GROUP}tournaments/new/", name=TOURNAMENT_NAME, rounds=number(1, 11))
def _():
    return _in_a_group("tournaments/new/", name="Club night", rounds=3)


for _action in ("leave/", "replace-link/", "members/<player_id>/remove/", "members/<player_id>/make-admin/"):

    @form(GROUP + _action)
    def _(action=_action):
        return _in_a_group(action)


@form("admin/groups/group/<object_id>/<key>/", "relabel", reason=REASON, name=TOURNAMENT_NAME)
def _():
    return _measure(founded(make_player()), "relabel", name="La oficina")


@form("admin/groups/group/<object_id>/<key>/", "disband", reason=REASON)
def _():
    return _measure(founded(make_player()), "disband")


@form("mail/resume/")
def _():
    return Form(client_of(make_player()), "/mail/resume/")


@form("push/off/")
def _():
    return Form(client_of(make_player()), "/push/off/")


for _kind in ("warn", "ban"):

    @form("admin/accounts/user/<object_id>/<key>/", _kind, reason=REASON)
    def _(kind=_kind):
        return _measure(make_player(), kind)


@form("admin/accounts/user/<object_id>/<key>/", "suspend", reason=REASON, days=number(1, 365))
def _():
    return _measure(make_player(), "suspend", days=2)


@form("admin/accounts/user/<object_id>/<key>/", "rename", reason=REASON, name=NAME)
def _():
    return _measure(make_player(), "rename", name=f"otra{next(_numbers)}")


@form("bots/<bot>/", "practice", practice=SWITCH)
def _():
    BOTS["pip"].player()  # or only the first duel would make it
    return Form(client_of(make_player()), "/bots/pip/", {"practice": "on"})


# A count of moves that does not match means that the page is behind, so the panel is drawn afresh.
@form(f"{DUEL}take-back/", seen=always(IGNORED))
def _():
    return _at(coach.practice(make_player(), "roll", "roll", "roll"), "host", "take-back", seen="3")


@form(f"{DUEL}train/<number>/")
def _():
    return _at(finished(make_player(), make_player()), "guest", "train/19")


@form("admin/duels/duel/<object_id>/<key>/", "close", reason=REASON)
def _():
    return _measure(table(make_player(), make_player()), "close")


@form("admin/duels/duel/<object_id>/<key>/", "annul", reason=REASON)
def _():
    return _measure(quick_win(make_player(), make_player()), "annul")


@form("admin/accounts/measure/<object_id>/<key>/", reason=REASON)
def _():
    return _measure(measures.shut_out(make_moderator(), "No", make_player()), "undo")


@form("admin/moderation/report/<object_id>/<key>/", reason=REASON)
def _():
    return _measure(file_report(make_player(), make_player(), "", "name"), "dismiss")


@form("admin/moderation/suspicion/<object_id>/<key>/", reason=REASON)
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


TYPED_NAME = text(30) | {MARKUP: ACCEPTED}  # It is never stored.


@form("local/", first=TYPED_NAME, second=TYPED_NAME)
def _():
    return Form(Client(), "/local/", {"first": "Zoe", "second": "Yago"})


@form(f"{DUEL}pass/")
def _():
    client = Client()
    return Form(client, f"/duels/{local.at_the_curtain(client).pk}/pass/")


@form(f"{DUEL}again/")
def _():
    client = Client()
    return Form(client, f"/duels/{local.played_out(client).pk}/again/")


@form(f"{DUEL}discard/")
def _():
    client = Client()
    return Form(client, f"/duels/{local.at_the_curtain(client).pk}/discard/")
