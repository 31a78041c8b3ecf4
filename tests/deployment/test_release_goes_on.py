"""What was under way on a released site goes on after an upgrade that takes an hour.

The server's clock is set back to that day, since a server of today would prune the visitor and the waiting mail.
"""

from datetime import UTC, datetime, timedelta

import pytest

from tests.data.releases.fill import MADE_AT
from tests.support.databases import sql
from tests.support.duels import PLAIN
from tests.support.mail import MailServer
from tests.support.push import PushService
from tests.support.released import play
from tests.support.server import ROOT
from tests.support.services import free_port, wait_for
from tests.support.sockets import post
from tests.support.staged_site import STAGED
from tests.support.tournaments import NOT_SCORING, SCORING
from tests.support.upgraded import WAYS, Upgraded, tables_in

RELEASE = ROOT / "tests/data/releases/c442e94"


@pytest.fixture(scope="module", params=WAYS)
def old(request, tmp_path_factory):
    folder, port = tmp_path_factory.mktemp("released"), free_port()
    with MailServer() as mail_server, PushService() as push_service:
        mail = {
            "DUELO_PUBLIC_URL": f"http://127.0.0.1:{port}",
            "DUELO_EMAIL_URL": f"smtp://127.0.0.1:{mail_server.port}",
        }
        site = Upgraded(RELEASE, request.param, folder, **mail)
        site.mails, site.subscriber = mail_server.mails, push_service.browser()
        with site.database():
            at_our_service = "UPDATE accounts_device SET endpoint='{endpoint}', public_key='{p256dh}', secret='{auth}'"
            sql(site.env, at_our_service.format(**site.subscriber.subscription))
            (folder / "clock").write_text(str((MADE_AT + timedelta(hours=1) - datetime.now(UTC)).total_seconds()))
            with site.served(port=port, CLOCK_FILE=folder / "clock", **STAGED):
                yield site


def standings(old, which):
    tournament = old.get(f"/api/tournaments/{old.facts['tournaments'][which]}/").json()
    return tournament, {each["name"]: each["place"] for each in tournament["standings"]}


def test_the_waiting_mail_is_sent(old):
    wait_for(lambda: any("/accounts/password/reset/key/" in mail for mail in old.mails))
    wait_for(lambda: any(f"/duels/{old.duels['finished']}/" in mail for mail in old.mails))


def test_the_subscribed_browser_gets_a_push_that_is_signed_with_the_old_key(old):
    path = f"/duels/{old.duels['invited_to']}/invitations/new/"
    post(old.server, path, session=old.sessions["Dora"], invite="Avisada", status=200)
    (push,) = wait_for(lambda: old.subscriber.pushes)
    assert push.message["text"] == "Dora te invita a un duelo."
    assert f"k={old.facts['push_key']}" in push.headers["authorization"]


def test_the_visitor_finishes_their_duel(old):
    play(old.server, old.facts, "(visitor)", "visitors_running", *PLAIN[4:])
    for name in ("visitors_finished", "visitors_running"):
        seat = old.get(f"/duels/{old.duels[name]}/record.json").json()["seats"][0]
        assert (seat["player"], seat["moves"]) == ("(visitor)", PLAIN)


def test_the_running_daily_card_is_finished_and_ranked(old):
    play(old.server, old.facts, "Lenta", "daily_running", *old.facts["moves_left"]["Lenta"])
    path = f"/api/daily/{old.facts['dates'][1]}/"
    wait_for(lambda: old.get(path).json()["cards"] == 2)
    assert {each["name"]: each["total"] for each in old.get(path).json()["entries"]} == {"Diaria": 328, "Lenta": 328}


def test_the_running_tournament_is_played_to_its_end(old):
    for board in standings(old, "running")[0]["rounds"][1]:
        for name, moves in zip(board["players"], (SCORING, NOT_SCORING), strict=True):
            play(old.server, old.facts, name, board["duel"], *moves)
    wait_for(lambda: standings(old, "running")[0]["status"] == "finished")
    assert [standings(old, "running")[1][name] for name in ("Dos", "Uno")] == [1, 4]


def test_the_finished_tournament_is_counted_by_the_corrected_rules_without_notices(old):
    """Seis never rolled, and the release placed them above Cinco, who lost twice."""
    places = {"Uno": 1, "Dos": 1, "Tres": 3, "Cuatro": 3, "Cinco": 5, "Seis": None}
    assert standings(old, "finished")[1] == places
    players = "JOIN accounts_user ON accounts_user.id = player_id"
    stored = f"SELECT username, place FROM tournaments_entrant {players} WHERE tournament_id = 1"
    wait_for(lambda: dict(sql(old.env, stored)) == places)
    last_notice = max(tables_in(RELEASE / "site.backup")["accounts_notice"])
    told = sql(old.env, f"SELECT username FROM accounts_notice {players} WHERE accounts_notice.id > {last_notice}")
    assert {("Cinco",), ("Seis",)} & set(told) == set()


def test_follows_narrow_the_leaderboard(old):
    page = old.get("/leaderboard/?followed", "Ñandú").text
    assert ("/players/Lider/" in page, "/players/Eva/" in page) == (True, False)


def test_the_missed_position_is_served_again(old):
    puzzles = tables_in(RELEASE / "site.backup")["coach_puzzle"]
    (missed,) = (key for key, puzzle in puzzles.items() if puzzle["tries"] and puzzle["result_id"])
    assert f'data-puzzle="{missed}"' in old.get("/training/", "Nueva").text
