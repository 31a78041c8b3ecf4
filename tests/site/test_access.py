"""Every route and socket, as each kind of person. A route that is not listed here fails the test."""

import re

import pytest
from django.db import transaction
from django.urls import URLResolver, get_resolver
from websockets.exceptions import ConnectionClosed

from config.routing import websocket_urlpatterns
from duels.selectors.duels import load
from lobby.groups.models import Group
from lobby.models import Challenge
from lobby.moderation import measures
from lobby.moderation.appeals import file_appeal
from lobby.moderation.models import Suspicion
from lobby.moderation.views.reports import file_report
from tests.support.challenges import challenge
from tests.support.duels import WINNING, moves, table
from tests.support.forms import FORMS
from tests.support.groups import founded
from tests.support.players import client_of, make_moderator, make_player
from tests.support.sockets import Socket
from tests.support.tournaments import opened

ROLES = ["logged out", "other", "owner", "moderator", "banned"]
# What each role gets: a page, the login, a redirect elsewhere, the reason for the ban, or a status.
OPEN = "page page page page banned"
PRIVATE = "login page page page banned"
BUTTON = "login redirect redirect redirect banned"
ENTRANCE = "page redirect redirect redirect banned"
ADMIN = "login 403 403 page banned"
ADMIN_REDIRECT = "login 403 403 redirect banned"
MISSING = "404 404 404 404 banned"
ALWAYS_REDIRECT = "redirect redirect redirect redirect banned"
NO_TOKEN = "401 401 401 401 401"
DUEL = "duels/<duel_id>/"
CASES = ["moderation/report", "moderation/suspicion", "accounts/user", "accounts/measure", "duels/duel"]
CASES += ["tournaments/tournament", "groups/group", "moderation/appeal"]
GROUP = "groups/<group_id>/"
TOURNAMENT = "tournaments/<tournament_id>/"
SOCKETS = ["ws/", "ws/lobby/", "ws/watch/", "ws/duels/<slug:duel_id>/", "ws/tournaments/<int:tournament_id>/"]
TRAINING = "ws/training/<int:puzzle_id>/<int:tries>/"  # it knows no duel; tests/coach says who gets in

GETS = {
    OPEN: [
        *(
            "",
            DUEL,
            "fairness/",
            "rules/",
            *("leaderboard/", "leaderboard/wins/", "leaderboard/accuracy/", "watch/", "more/"),
            "players/<name>/",
            "players/<name>/duels/",
        ),
        *("daily/", "daily/panel/", "daily/<day>/", "players/<name>/following/"),
        *("tournaments/", "tournaments/new/length/", "api/docs/"),
        *(TOURNAMENT, f"{TOURNAMENT}projector/", f"{TOURNAMENT}standings.csv"),
        *("challenges/<challenge_id>/", "push/", "tables/all/", "names/all/", "names/check/", "local/", "groups/"),
        *("preview.png", f"{DUEL}preview.png", "players/<name>/preview.png"),
        *("accounts/inactive/", "accounts/confirm-email/", "accounts/confirm-email/<key>/"),
        *("accounts/password/reset/", "accounts/password/reset/done/", "accounts/password/reset/key/done/"),
        "accounts/password/reset/key/<uidb36>-<key>/",
    ],
    "page page page page page": [
        "manifest.webmanifest",
        "service-worker.js",
        "offline/",
        *("privacy/", "terms/", "fair-play/", "contact/"),
        *("api/leaderboard/", "api/players/<name>/", "api/players/<name>/duels/"),  # The API reads no cookie.
        *("api/daily/<day>/", f"api/{TOURNAMENT}", "api/openapi.json"),
    ],
    NO_TOKEN: ["api/events/", "api/program/", f"api/{DUEL}", "api/challenges/<challenge_id>/"],
    "login 404 404 404 redirect": ["appeals/<measure_id>/"],  # The banned player has appealed already.
    PRIVATE: [
        *("account/", "inbox/", "names/", "players/<name>/report/", "tournaments/new/", f"{TOURNAMENT}report/"),
        *(f"{DUEL}invitation/", f"{DUEL}invitations/", f"{DUEL}rematch/", f"{DUEL}report/"),
        *("training/", "tables/limit/", f"{DUEL}others-waiting/"),
        *("people/", "tables/opponent/", "players/<name>/challenge/"),
        *("groups/new/", "account/programs/"),
        *("accounts/email/", "accounts/password/change/", "accounts/2fa/"),
    ],
    "login 404 page 404 banned": [  # only the owner is a member
        *(GROUP + page for page in ("", "standings.csv", "members/", "members/<player_id>/", "tournaments/new/")),
        f"{GROUP}report/",
    ],
    "page page redirect page banned": ["groups/join/<code>/"],
    # A banned player can still take their data and go.
    "login page page page page": ["account/delete/", "accounts/reauthenticate/"],
    "login redirect redirect redirect redirect": [
        "account/data/",
        "account/data.json",
        "accounts/2fa/reauthenticate/",
        "accounts/passkeys/confirm/",
    ],  # proof comes first
    BUTTON: [
        "accounts/2fa/authenticate/",
        "accounts/login/code/confirm/",
        "accounts/password/set/",
        "accounts/2fa/totp/activate/",
        "accounts/passkeys/",
        "accounts/passkeys/login/",
        "accounts/2fa/recovery-codes/generate/",
    ],
    "login 404 404 404 banned": [  # nobody here has a second factor
        *(f"accounts/2fa/{page}/" for page in ("totp/deactivate", "recovery-codes", "recovery-codes/download")),
        f"{DUEL}coach/",  # and the duel is no practice
    ],
    ALWAYS_REDIRECT: [f"{DUEL}replay/", "training/habits/"],
    "204 204 204 204 banned": [f"{DUEL}chance/"],  # nobody has finished a card
    "login 403 403 403 banned": [
        "accounts/reauthenticate/code/",
        "accounts/reauthenticate/code/confirm/",
    ],  # turned off
    ENTRANCE: ["accounts/login/", "accounts/signup/"],
    "redirect page page page page": ["accounts/logout/"],
    MISSING: [
        f"{DUEL}score/",
        *(f"{DUEL}record.json", f"{DUEL}verdict/", f"{DUEL}retry/<side>/<number>/"),  # the duel is unfinished
        *(f"{DUEL}place/", f"{DUEL}ranking/", "daily/<day>/cards/<name>/"),  # and no daily card
        *(f"{DUEL}tournament/", f"{DUEL}round/", f"{TOURNAMENT}rounds/<number>/"),  # nor a tournament's, which is open
        f"{DUEL}running-score/",  # nor on one device
    ],
    ADMIN: [
        *("admin/", "admin/jsi18n/", "admin/lobby/challenge/"),
        *(f"admin/{case}/{page}" for case in CASES for page in ("", "<object_id>/", "<object_id>/<key>/")),
    ],
    ADMIN_REDIRECT: ["admin/login/"],
    "503 503 503 503 503": ["healthz"],  # this process is no server
    "404 404 404 404 404": ["metrics", "mail/unsubscribe/", "api/", f"api/{DUEL}review/"],  # The first two need tokens.
}
POSTS = {
    BUTTON: [
        *("mail/resume/", "account/face/", "players/<name>/challenge/send/", "challenges/<challenge_id>/cancel/"),
        *("tables/quick/", "players/<name>/block/", "players/<name>/unblock/"),
        *(f"{DUEL}{action}/" for action in ("join", "leave", "give-up", "bots/<bot>")),
        *(f"{DUEL}{action}/" for action in ("invitation/accept", "invitation/decline", "rematch/agree")),
        *("tables/", "daily/play/", "daily/<day>/practice/", "players/<name>/follow/", "players/<name>/unfollow/"),
        *(f"{TOURNAMENT}{action}/" for action in ("pause", "leave", "start", "hold", "release", "end")),
        *(f"{TOURNAMENT}players/<player_id>/{action}/" for action in ("remove", "readmit")),
        *(f"account/programs/<program_id>/{action}/" for action in ("token", "challenges", "delete")),
        *(f"{GROUP}{action}/" for action in ("leave", "replace-link")),
        *(f"{GROUP}members/<player_id>/{action}/" for action in ("remove", "make-admin")),
    ],
    NO_TOKEN: [
        *("api/challenges/", "api/challenges/<challenge_id>/accept/", "api/challenges/<challenge_id>/decline/"),
        *(f"api/{DUEL}moves/", f"api/{DUEL}give-up/"),
    ],
    PRIVATE: ["push/off/", f"{DUEL}invitations/new/", f"{DUEL}invitations/<invitee_id>/withdraw/"],
    "login 404 404 404 banned": [f"{DUEL}take-back/"],
    "login 404 redirect 404 banned": [f"{DUEL}train/<number>/"],
    ALWAYS_REDIRECT: [
        "bots/<bot>/",
        "challenges/<challenge_id>/accept/",
        f"{TOURNAMENT}join/",
        f"{DUEL}pass/",
        f"{DUEL}again/",
        f"{DUEL}discard/",
    ],
    "redirect redirect redirect redirect redirect": ["language/"],
}
ROUTES = {route: ("get", outcome) for outcome, routes in GETS.items() for route in routes}
ROUTES |= {route: ("post", outcome) for outcome, routes in POSTS.items() for route in routes}


def routes_of(resolver, prefix=""):
    for entry in resolver.url_patterns:
        route = prefix + re.sub(r"\(\?P(<\w+>)[^)]*\)|<\w+:(\w+)>|[$^]", _parameter, str(entry.pattern))
        yield from routes_of(entry, route) if isinstance(entry, URLResolver) else [route]


def _parameter(found):
    return found[1] or (f"<{found[2]}>" if found[2] else "")


@pytest.fixture(scope="module")
def scene(site):
    people = {"logged out": None, "moderator": make_moderator()} | {
        role: make_player() for role in ("other", "owner", "banned")
    }
    clients = {role: client_of(player) for role, player in people.items()}
    owner = people["owner"]
    duel = moves(table(owner, make_player()), owner, *WINNING[:6])
    challenge(owner)
    ban = measures.shut_out(people["moderator"], "No", people["banned"])
    report = file_report(duel.guest, owner, duel.pk, "other")
    noted = Suspicion.objects.create(kind="perfect", player=owner, figure=1, duels=20)
    rows = [report, noted, owner, ban, duel, opened(2, organiser=owner), founded(owner)]
    rows += [file_appeal(people["banned"], ban, "Why")]
    cases = zip(CASES, rows, ["dismiss", "dismiss", "ban", "undo", "close", "cancel", "disband", "answer"], strict=True)
    return clients, duel, {case: (row.pk, f"{kind}-{row.pk}") for case, row, kind in cases}


def outcome_of(response):
    if response.status_code == 302:
        return "login" if response.url.startswith("/accounts/login/") else "redirect"
    if response.status_code == 403 and "is banned" in response.text:
        return "banned"
    return "page" if response.status_code == 200 else str(response.status_code)


def text_of(response):
    return "" if response.streaming else response.content.decode(errors="replace")


def has_a_form(response):
    """One of its own, which posts to the page itself."""
    own = rf'<form (class="\w+" )?method="post"( action="{re.escape(response.wsgi_request.path)}")?>'
    return re.search(own, text_of(response))


def state_of(duel):
    """Not its version, which the server raises too, when it gives back a pause."""
    return duel.status, duel.player_ids, duel.host_moves, duel.guest_moves, duel.invited


def path_of(route, duel, rows):
    object_id, key = next((row for case, row in rows.items() if case in route), ("", "key"))
    values = {"duel_id": duel.pk, "name": duel.host, "bot": "pip", "side": "host", "object_id": object_id, "key": key}
    values["challenge_id"] = Challenge.objects.get(challenger=duel.host).pk
    values |= {"day": "2026-01-01", "player_id": duel.host_id, "tournament_id": rows["tournaments/tournament"][0]}
    group = Group.objects.get(pk=rows["groups/group"][0])
    values |= {"group_id": group.pk, "code": group.code, "measure_id": rows["accounts/measure"][0]}
    return "/" + re.sub(r"<(\w+)>", lambda found: str(values.get(found[1], 2)), route)


def test_every_route_is_listed():
    assert set(routes_of(get_resolver())) == ROUTES.keys()


@pytest.mark.parametrize("route", ROUTES)
@pytest.mark.scaled
def test_each_person_gets_what_is_theirs_and_only_the_owner_changes_the_duel(scene, route):
    (clients, duel, rows), (method, expected) = scene, ROUTES[route]
    path, outcomes = path_of(route, duel, rows), []
    for role in ROLES:
        with transaction.atomic():
            response = getattr(clients[role], method)(path)
            assert role == "owner" or state_of(load(duel.pk)) == state_of(duel)
            transaction.set_rollback(True)
        assert duel.seed not in text_of(response)
        outcomes.append(outcome_of(response))
        if (method == "post" or has_a_form(response)) and not route.startswith("api/"):
            assert route in {each for each, _ in FORMS}, "add it to tests/support/forms.py"
    assert outcomes == expected.split()


@pytest.mark.slow
@pytest.mark.parametrize("route", ROUTES)
def test_a_visitor_with_duels_of_their_own_gets_no_more_than_a_stranger(scene, route):
    (clients, duel, rows), method = scene, ROUTES[route][0]
    with transaction.atomic():
        visitor = client_of(None)
        visitor.post("/bots/pip/")
        got, strangers = (
            outcome_of(getattr(each, method)(path_of(route, duel, rows))) for each in (visitor, clients["logged out"])
        )
        assert state_of(load(duel.pk)) == state_of(duel)
        transaction.set_rollback(True)
    about_their_seat = {f"{DUEL}leave/": "redirect", f"{DUEL}give-up/": "redirect", f"{DUEL}rematch/": "page"}
    assert got == about_their_seat.get(route, strangers)


def test_every_socket_is_listed():
    assert {str(route.pattern) for route in websocket_urlpatterns} == {*SOCKETS, TRAINING}


@pytest.mark.parametrize("route", SOCKETS)
@pytest.mark.parametrize("role", ROLES)
def test_on_a_socket_only_the_owner_sees_and_moves_the_card(site, scene, route, role):
    clients, duel, rows = scene
    cookie, path = clients[role].cookies.get("sessionid"), "/" + route.replace("<slug:duel_id>", duel.pk)
    path = path.replace("<int:tournament_id>", str(rows["tournaments/tournament"][0]))
    is_seated = role == "owner" and "duels" in route
    with Socket(site, path, session=cookie and cookie.value) as socket:
        socket.send(type="move", move="score full_house", seen=6)
        code = socket.next("error")["code"]
    assert code == ("box_taken" if is_seated else "not_seated" if "duels" in route else "malformed")
    assert ('data-state="scored"' in socket.html, duel.seed in socket.html) == (is_seated, False)
    if role == "banned":
        with (
            Socket(site, path, session=cookie.value, query="&player=1") as page,
            pytest.raises(ConnectionClosed, match="4401"),
        ):
            page.next("never")
