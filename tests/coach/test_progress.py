"""The answer to "Am I improving?"."""

import re
from datetime import timedelta
from random import Random

import pytest
from django.utils import timezone

from duels.coach.analysis.improvement import improvement, smoothed
from duels.coach.models import Study
from duels.coach.presenters.progress import Period, progress_of
from tests.support.coach import catch_up
from tests.support.duels import quick_win
from tests.support.players import client_of


def with_cards(player, opponent, lost):
    """One card a day up to today, of which each lost these points: one to a good gamble, and the rest to a habit."""
    for _ in lost:
        quick_win(player, opponent, rated=False)
    catch_up()
    for days, (study, points) in enumerate(zip(Study.objects.filter(player=player), reversed(lost), strict=True)):
        study.lost, study.gambled, study.ended_at = {"bonus": points - 1}, 1, timezone.now() - timedelta(days=days)
        study.save()


def answer_to(player):
    page = client_of(player).get("/training/").text
    return " ".join(re.sub("<[^>]+>", "", re.search(r"<p class=.improvement.*?</p>", page, re.DOTALL)[0]).split())


@pytest.mark.parametrize("cards", [10, 40])
def test_a_player_who_does_not_change_is_told_so_19_times_in_20(cards):
    rng = Random(cards)
    verdicts = [improvement([rng.gauss(40, 12) for _ in range(cards)]).verdict for _ in range(1000)]
    assert verdicts.count("unclear") == pytest.approx(950, abs=20)


@pytest.mark.parametrize(("before", "now", "verdict"), [(40, 25, "better"), (25, 40, "worse"), (40, 38, "unclear")])
def test_the_last_20_cards_are_set_against_the_20_before_and_no_others(before, now, verdict):
    found = improvement([500] * 30 + [before - 10, before + 10] * 10 + [now - 10, now + 10] * 10)
    assert (found.cards, found.before, found.now, found.verdict) == (20, before, now, verdict)
    assert found.noise == pytest.approx(6.57, abs=0.03)  # 2.024 from the t table, times 10.26 * sqrt(2 / 20)


def test_the_chart_is_a_moving_average():
    assert smoothed([10, 20, 30, 40, 80, 0]) == (3, [20, 30, 50, 40])


def test_a_long_history_is_thinned_and_still_ends_at_the_latest_cards():
    window, averages = smoothed(list(range(5001)))
    assert (window, len(averages) <= 100, averages[-1]) == (500, True, 4750.5)


@pytest.mark.thorough
@pytest.mark.scaled
def test_the_page_answers_first_and_each_period_charts_its_own_cards(ana, beto):
    with_cards(ana, beto, [90] * 5 + [50, 40] * 10 + [25, 15] * 10)
    assert answer_to(ana).startswith(
        "Yes, you are improving. Your last 20 cards lost 20 points each against perfect play, "
        "and the 20 before lost 45 points."
    )
    charts = {period: progress_of(ana, period)["chart"] for period in Period}
    assert [len(chart.line.split()) for chart in charts.values()] == [31, 21, 36, 36]


def test_a_difference_within_the_noise_is_not_called_progress(ana, beto):
    with_cards(ana, beto, [20, 60, 40, 30, 50, 15, 55, 35, 25, 45])
    assert re.fullmatch(
        r"There is no clear change.* 35 points each.* 40 points.* of up to 23 points could be .*", answer_to(ana)
    )


def test_with_few_cards_the_page_says_how_many_are_missing(ana, beto):
    with_cards(ana, beto, [20, 60, 40])
    assert answer_to(ana).startswith("It is too early to tell. Finish 7 more cards")


def test_the_page_has_a_position_and_is_only_that_while_training(ana):
    pages = [client_of(ana).get(path, follow=True).text for path in ("/training/habits/", "/training/?next")]
    assert [("data-improvement" in page, "data-puzzle" in page) for page in pages] == [(True, True), (False, True)]


def test_an_unknown_period_is_not_found(ana):
    assert client_of(ana).get("/training/?period=century").status_code == 404
