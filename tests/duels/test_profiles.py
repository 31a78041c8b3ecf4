import re

import pytest

from accounts.models import User
from accounts.players.badges import Badge
from duels.models import Rating
from duels.presenters.charts import chart
from duels.ratings.statistics import compute_tally, tally_of
from lobby.moderation import measures
from tests.support import tournaments
from tests.support.duels import PLAIN, finished, moves, quick_win, table
from tests.support.players import client_of, make_player

pytestmark = pytest.mark.scaled


def figures(tally):
    return tally.wins, tally.draws, tally.losses, tally.points, tally.best, tally.bonuses, tally.yatzys


def test_statistics_count_finished_duels_only(ana, beto, cleo):
    finished(ana, beto)
    finished(cleo, ana)
    moves(moves(table(ana, beto), ana, "roll", "close"), beto, "roll", "close")
    moves(table(ana, cleo), ana, *PLAIN)
    assert figures(tally_of(ana)) == figures(compute_tally(ana.pk)) == (1, 1, 1, 628, 328, 2, 2)
    page = client_of(beto).get("/players/ANA/").text
    assert "won 0, drawn 1, lost 1." in page
    assert "<strong>209</strong> Average score" in page
    assert "<strong>67%</strong> With the bonus" in page
    assert "<polyline" in page


def test_a_chart_spans_round_numbers():
    drawn = chart([1500, 1579, 1540])
    assert drawn.ticks == [1580, 1560, 1540, 1520, 1500]
    assert drawn.line == "0.00,100.00 50.00,1.25 100.00,50.00"
    assert chart([1500, 1500]).ticks == [1501, 1500]


def test_history_is_paged_and_filtered(ana, beto, cleo, client):
    for _ in range(21):
        quick_win(ana, beto, rated=False)
    quick_win(ana, cleo)
    quick_win(cleo, ana)
    rows = {
        "": 20,
        "page=2": 3,
        "page=9": 0,
        "page=x": 20,
        "opponent=cleo": 2,
        "outcome=loss": 1,
        "opponent=cleo&outcome=win": 1,
        "opponent=%00": 0,
    }
    assert {query: len(client.get(f"/players/Ana/duels/?{query}").context["rows"]) for query in rows} == rows


def test_the_leaderboard_shows_my_place_beyond_its_first_page_and_newcomers_apart(ana, beto):
    ranked = [make_player(strength=2000 - number) for number in range(55)]
    Rating.objects.filter(player__in=ranked).update(provisional=False, duels=10)
    quick_win(ana, beto)
    page = client_of(ranked[52]).get("/leaderboard/")
    assert "You are number 53, with a strength of 1948." in page.text
    assert (len(page.context["podium"] + page.context["rows"]), [each.name for each in page.context["newcomers"]]) == (
        50,
        ["Ana", "Beto"],
    )
    assert client_of(ana).get("/leaderboard/?page=2").context["rows"][2][:2] == (
        53,
        Badge.of(User.objects.get(pk=ranked[52].pk)),
    )


def test_an_unfinished_duel_has_no_replay_and_no_check(ana, beto, client):
    duel = moves(table(ana, beto), ana, *PLAIN)
    assert client.get(f"/duels/{duel.pk}/replay/").url == duel.get_absolute_url()
    page = client.get(f"/fairness/?duel=http://site.example/duels/{duel.pk}/").text
    assert "still secret" in page
    assert duel.seed not in page


def test_a_profile_shows_the_last_ten_results_and_the_three_best_cards_but_nothing_annulled(
    clock, ana, beto, cleo, mod
):
    measures.annul(mod, "No", finished(ana, cleo))
    for winner, loser in [(ana, cleo)] * 8 + [(beto, ana)]:
        clock.run(minutes=1)
        quick_win(winner, loser)
    for winner, loser in [(beto, ana), (ana, beto)]:
        clock.run(minutes=1)
        finished(winner, loser)
    page = client_of(None).get("/players/Ana/").text
    form, best = (page.split(f'id="{name}"')[1].split("</ol>")[0] for name in ("recent-form", "best-cards"))
    assert re.findall(r'<li class="(\w+)"', form) == ["win"] * 7 + ["loss", "loss", "win"]
    assert re.findall(r'<strong>(\d+)<.*?"no">(\w+)', best, re.DOTALL)[:2] == [("328", "Beto"), ("300", "Beto")]


def test_only_the_winner_of_a_tournament_has_its_title(db):
    tournament = tournaments.play_out(tournaments.started(4, name="Copa de Reyes"))
    pages = {each.place: client_of(None).get(each.player.get_absolute_url()).text for each in tournament.entrants.all()}
    assert [place for place, page in pages.items() if 'id="titles"' in page] == [1]
    assert "Copa de Reyes" in pages[1].split('id="titles"')[1].split("</section>")[0]
