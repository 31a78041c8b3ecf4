"""A page shows no button that can only fail, and tells nothing that is not so."""

import re

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from accounts.models import Notice
from duels.models import Duel
from duels.selectors.duels import load
from duels.services.bots import BOTS
from duels.services.play import leave
from lobby.models import Invitation
from lobby.moderation import measures
from lobby.moderation.jobs import prune_withdrawn
from lobby.services import bots, rematches
from lobby.services.departures import block
from lobby.services.invitations import invite
from lobby.services.tables import join
from tests.support.challenges import challenge
from tests.support.duels import PLAIN, finished, moves, quick_win, table
from tests.support.pages import words
from tests.support.players import client_of, make_player

pytestmark = pytest.mark.scaled


@pytest.mark.parametrize(
    ("obstacle", "why"),
    [
        (lambda duel, me: Duel.objects.update(max_strength=1400), "up to 1400, and yours is 1500"),
        (lambda duel, me: leave(join(duel, me), me.pk), "You left that table"),
        (lambda duel, me: block(duel.host, me), "You cannot play with Ana"),
        (lambda duel, me: [table(me) for _ in range(10)], "10 unfinished cards"),
    ],
)
def test_a_table_shows_why_i_cannot_sit_in_place_of_the_button(ana, beto, obstacle, why):
    duel, client = table(ana), client_of(beto)
    pages = [duel.get_absolute_url(), f"/duels/{duel.pk}/invitation/", "/"]
    assert all(f"/duels/{duel.pk}/join/" in client.get(page).text for page in pages)
    obstacle(duel, beto)
    assert not any(f"/duels/{duel.pk}/join/" in client.get(page).text for page in pages)
    assert why in client.get(duel.get_absolute_url()).text


def test_challenge_and_rematch_give_way_to_the_reason_across_a_block(ana, beto):
    duel = quick_win(ana, beto)
    block(ana, beto)
    for path in ("/players/Ana/", f"/duels/{duel.pk}/rematch/"):
        page = client_of(beto).get(path).text
        assert ("You cannot play with Ana" in page, "challenge/send" in page, "rematch/agree" in page) == (
            True,
            False,
            False,
        )


def test_with_ten_cards_nothing_offers_an_eleventh(ana, beto):
    over = quick_win(ana, beto)
    invite(table(ana), ana, beto)
    rematches.offer(over, ana)
    for _ in range(10):
        table(beto)
    lobby = client_of(beto).get("/").text
    assert re.findall(r'<button [^>]*id="([\w-]+)"[^>]* disabled', lobby) == ["ask-new-game", "quick-play"]
    assert ("/accept/" in lobby, "10 unfinished cards" in lobby) == (False, True)
    for path in ("/inbox/", "/players/Ana/", f"/duels/{over.pk}/rematch/"):
        page = client_of(beto).get(path).text
        assert not re.search('/accept/|rematch/agree|tables/quick|/challenge/|data-open="new-game"', page), path
        assert "10 unfinished cards" in page


@pytest.mark.parametrize("how", ["leaves", "is unseated"])
def test_when_a_guest_goes_the_host_is_told_and_an_invitation_holds_again_everywhere(clock, ana, beto, cleo, how):
    duel = moves(table(ana), ana, "roll", "close")
    invite(duel, ana, beto)
    duel = join(duel, cleo)
    leave(duel, cleo.pk) if how == "leaves" else clock.run(minutes=31)
    assert "Cleo left without rolling" in client_of(ana).get("/inbox/").text
    for path in ("/inbox/", duel.get_absolute_url(), "/"):
        page = client_of(beto).get(path).text
        assert ("invitation/accept" in page, "no longer free" in page) == (True, False), path
    assert "Beto : invited" in words(client_of(ana).get(f"/duels/{duel.pk}/invitations/"))


def test_a_rematch_that_one_leaves_can_be_offered_again(ana, beto):
    duel = quick_win(ana, beto)
    rematches.offer(duel, ana)
    leave(load(rematches.offer(duel, beto).pk), ana.pk)
    assert "Ana never rolled" in client_of(beto).get("/inbox/").text
    assert all("Offer a rematch" in client_of(each).get(f"/duels/{duel.pk}/rematch/").text for each in (ana, beto))
    rematches.offer(duel, beto)
    assert set(load(rematches.offer(duel, ana).pk).player_ids) == {ana.pk, beto.pk}


def test_the_lobby_says_how_many_invitations_it_leaves_out_and_tells_my_tables_apart(ana, beto):
    for host in (make_player() for _ in range(7)):
        invite(table(host), host, ana)
    invite(table(ana, jokers=0), ana, beto)
    table(ana), table(ana)
    page = client_of(ana).get("/").text
    rows = [re.sub(r"<[^>]+>", "", row) for row in re.findall(r'id="mine-\w+"[^>]*>(.*?)</a>', page)]
    assert ("2 more wait for your answer" in page, len(set(rows))) == (True, 3)
    assert ["No jokers" in row for row in rows if "Invited: Beto" in row] == [True]


def test_the_inbox_takes_the_same_queries_for_any_number_of_questions(ana):
    def queries():
        host = make_player()
        invite(table(host), host, ana)
        rematches.offer(quick_win(host, ana), host)
        challenge(make_player(), ana)
        client = client_of(ana)
        with CaptureQueriesContext(connection) as captured:
            client.get("/inbox/")
        return len(captured)

    assert len({queries() for _ in range(3)}) == 1


def test_the_leaderboard_says_what_is_missing(ana, beto, cleo):
    for opponent in [beto] * 7 + [cleo] * 6:
        quick_win(opponent, ana)
    assert "you still need: 1 new opponent Everybody" in words(client_of(ana).get("/leaderboard/"))
    quick_win(make_player(), ana)
    assert "You are number 1" in words(client_of(ana).get("/leaderboard/"))


def test_the_history_takes_the_only_name_that_fits_and_suggests_among_several(ana, client):
    quick_win(ana, make_player("Marta")), make_player("Mario")
    duel = moves(bots.start(ana, BOTS["pip"]), ana, *PLAIN)
    page = client.get("/players/Ana/duels/", {"opponent": "Pip"})
    assert ([row.duel_id for row in page.context["rows"]], 'value="Bot Pip"' in page.text) == ([duel.pk], True)
    assert "Did you mean: Mario Marta" in words(client.get("/players/Ana/duels/", {"opponent": "mar"}))
    assert 'value="Bot Pip"' in client.get("/names/all/", {"opponent": "pip"}).text


def test_try_again_says_that_the_bonus_is_missed(ana, beto, client):
    duel = moves(moves(table(ana, beto), ana, *PLAIN), beto, *PLAIN)
    assert "Bonus: missed" in words(client.get(f"/duels/{duel.pk}/retry/host/14/"))


def test_an_annulled_duels_replay_names_no_winner(mod, ana, beto, client):
    duel = finished(ana, beto)
    measures.annul(mod, "Fed", duel)
    page = client.get(f"/duels/{duel.pk}/replay/").text
    assert ("won by" in page, "annulled this duel" in page) == (False, True)


def test_withdrawn_tables_go_after_30_days_with_their_invitations_unless_they_are_evidence(clock, mod, ana, beto):
    withdrawn, closed, played = table(ana), table(ana), quick_win(ana, beto)
    invite(withdrawn, ana, beto)
    leave(load(withdrawn.pk), ana.pk)
    measures.close_table(mod, "No", closed)
    for days, kept in [(29, {withdrawn, closed, played}), (2, {closed, played})]:
        clock.run(days=days)
        prune_withdrawn()
        assert set(Duel.objects.all()) == kept
    assert (Invitation.objects.count(), Notice.objects.filter(duel_id=withdrawn.pk).count()) == (0, 0)


def test_an_unfinished_practice_is_listed_with_its_bot(ana):
    bots.start(ana, BOTS["lola"], as_practice=True)
    (row,) = re.findall(r'id="mine-\w+"[^>]*>(.*?)</a>', client_of(ana).get("/").text)
    assert ("Bot Lola" in row, "Practice" in row) == (True, True)


def test_the_result_says_in_spanish_whom_its_button_follows(ana, beto):
    page = client_of(ana).get(quick_win(ana, beto).get_absolute_url()).text
    (button,) = re.findall(r'class="to-follow" hx-get="(.*?)"', page)
    assert "Seguir al rival" in client_of(ana).get(button, headers={"Accept-Language": "es"}).text
