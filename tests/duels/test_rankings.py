"""The rankings by this month's wins and by accuracy."""

import re
from datetime import UTC, datetime, timedelta
from importlib import import_module

import pytest
import time_machine
from django.apps import apps

from accounts.players import following
from duels.management import audit
from duels.models import Accuracy, MonthWins
from duels.ratings import rankings
from duels.reviews.cards import backlog, review_backlog
from lobby.moderation import measures
from tests.support.duels import LOSING, WINNING, finished, moves, quick_win, table
from tests.support.pages import words
from tests.support.players import client_of, make_player

pytestmark = pytest.mark.scaled
WINS, ACCURACY = "/leaderboard/wins/", "/leaderboard/accuracy/"
LOST_ON_THE_LOSING_CARD = 38.1  # The example's winning card is perfect.


def shown(path, viewer=None):
    context = client_of(viewer).get(path).context
    return [(row.place, row.player.name, row.figure) for row in context["podium"] + context["rows"]]


def review_all():
    while backlog().exists():
        review_backlog()


def test_only_four_wins_over_the_same_player_count_and_equal_counts_share_a_place(clock, ana, beto, cleo):
    for winner, loser in [(ana, beto)] * 6 + [(ana, cleo), (beto, ana), (cleo, beto)]:
        quick_win(winner, loser)
    assert shown(WINS) == [(1, "Ana", 5), (2, "Beto", 1), (2, "Cleo", 1)]
    assert "You are number 2, with 1 win." in words(client_of(cleo).get(WINS))


def test_casual_duels_and_draws_are_no_wins(ana, beto):
    quick_win(ana, beto, rated=False)
    moves(moves(table(ana, beto), ana, "roll", "close"), beto, "roll", "close")
    assert shown(WINS) == []
    assert "Win one rated duel" in words(client_of(ana).get(WINS))


def test_the_month_turns_at_midnight_utc_whatever_the_viewers_zone(ana, beto):
    client = client_of(None)
    client.cookies["time_zone"] = "Pacific/Pago_Pago"
    with time_machine.travel(datetime(2027, 12, 31, 23, 59, tzinfo=UTC), tick=False) as traveller:
        for _ in range(4):
            quick_win(ana, beto)
        traveller.shift(timedelta(minutes=1))
        assert shown(WINS) == []
        quick_win(ana, beto)
        assert shown(WINS) == [(1, "Ana", 1)]
        assert "The most wins in January" in client.get(WINS).text


def test_an_annulment_lets_a_fifth_win_in_and_can_be_undone(clock, ana, beto, mod):
    duels = [quick_win(ana, beto) for _ in range(5)]
    measures.annul(mod, "No", duels[0])
    assert shown(WINS) == [(1, "Ana", 4)]
    second = measures.annul(mod, "No", duels[1])
    assert shown(WINS) == [(1, "Ana", 3)]
    measures.undo(mod, "Sorry", second)
    assert shown(WINS) == [(1, "Ana", 4)]


def test_accuracy_needs_ten_whole_rated_cards(ana, beto, cleo, mod):
    duels = [finished(ana, beto) for _ in range(9)]
    finished(ana, cleo, rated=False)
    moves(moves(table(ana, cleo), ana, *WINNING[:-1], "close"), cleo, *LOSING)
    moves(moves(table(cleo, ana), ana, *WINNING[:-1], "close"), cleo, *LOSING)
    review_all()
    assert shown(ACCURACY) == []
    assert "Fill 1 more card in a rated duel" in words(client_of(ana).get(ACCURACY))
    finished(beto, ana)
    review_all()
    one_tenth, nine_tenths = (round(LOST_ON_THE_LOSING_CARD * share, 1) for share in (0.1, 0.9))
    assert shown(ACCURACY) == [(1, "Ana", one_tenth), (2, "Beto", nine_tenths)]
    measures.annul(mod, "No", duels[0])
    assert shown(ACCURACY) == []


@pytest.mark.thorough
def test_cards_before_the_last_twenty_drop_out(clock, ana, beto):
    finished(beto, ana)
    for _ in range(20):
        clock.run(hours=3)
        finished(ana, beto)
    review_all()
    assert shown(ACCURACY) == [(1, "Ana", 0), (2, "Beto", LOST_ON_THE_LOSING_CARD)]


def test_a_banned_player_has_no_place_until_the_ban_is_undone(ana, beto, cleo, mod):
    quick_win(ana, cleo), quick_win(ana, cleo), quick_win(beto, cleo)
    Accuracy.objects.create(player=ana, cards=10, lost=5)
    ban = measures.shut_out(mod, "No", ana, None)
    assert (shown(WINS), shown(ACCURACY)) == ([(1, "Beto", 1)], [])
    measures.undo(mod, "Sorry", ban)
    assert (shown(WINS), shown(ACCURACY)) == ([(1, "Ana", 2), (2, "Beto", 1)], [(1, "Ana", 5)])


def test_places_hold_across_pages_and_among_those_whom_i_follow(db, monkeypatch):
    monkeypatch.setattr(rankings, "PLACES", 58)
    players = [make_player() for _ in range(60)]
    Accuracy.objects.bulk_create(
        Accuracy(player=each, cards=10, lost=number // 4) for number, each in enumerate(players)
    )
    assert [place for place, *_ in shown(f"{ACCURACY}?page=2")] == [49, 49, 53, 53, 53, 53, 57, 57]
    following.follow(players[9], players[55])
    assert [place for place, *_ in shown(f"{ACCURACY}?followed", players[9])] == [9, 53]
    assert re.search(r"You lose 14\.0 points", client_of(players[59]).get(ACCURACY).text)


def test_the_upgrade_counts_earlier_duels_and_the_audit_notices_a_wrong_figure(clock, ana, beto):
    def findings():
        return [each.split(": ")[1] for each in audit.findings(lambda *progress: None)]

    for _ in range(10):
        finished(ana, beto)
    clock.run(hours=25)
    quick_win(beto, ana)
    review_all()
    MonthWins.objects.filter(player=beto).delete(), Accuracy.objects.filter(player=beto).delete()
    assert findings() == ["this month's wins differ from the results", "the accuracy differs from the results"]
    import_module("duels.migrations.0014_count_rankings").count_rankings(apps, None)
    assert (shown(ACCURACY), findings()) == ([(1, "Ana", 0), (2, "Beto", LOST_ON_THE_LOSING_CARD)], [])
