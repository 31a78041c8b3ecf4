"""Which process reviews which result."""

import pytest
from django.utils import timezone

from config.live.presence import ProcessReport, presence
from duels.models import Duel, Result
from duels.reviews import cards as reviews
from duels.reviews.reviewer import Reviewer
from duels.signals import cards_reviewed
from tests.support.duels import quick_win
from tests.support.players import make_player
from tests.support.races import together

pytestmark = pytest.mark.scaled


def results_of(*duels):
    return sorted(result.pk for duel in duels for result in duel.results.all())


def test_a_process_takes_its_own_at_once_and_anothers_only_once_they_are_left_waiting(
    clock, ana, beto, django_capture_on_commit_callbacks
):
    here, there = Reviewer(), Reviewer()
    own, orphan = quick_win(ana, beto), quick_win(ana, beto)
    with django_capture_on_commit_callbacks(execute=True):
        here.remember_ended(own)
    assert (there.claim(timezone.now()), here.claim(timezone.now())) == ([], results_of(own))
    clock.run(seconds=11)
    assert there.claim(timezone.now()) == results_of(orphan)
    reviews.review_results(results_of(orphan))
    clock.run(seconds=20)  # the first has died over its share
    assert there.claim(timezone.now()) == results_of(own)


def test_duels_that_need_no_review_do_not_make_a_busy_process_rest(db, monkeypatch, django_capture_on_commit_callbacks):
    reviewer = Reviewer()
    with django_capture_on_commit_callbacks(execute=True):
        for _ in range(reviews.BATCH):
            reviewer.remember_ended(Duel())
    assert reviewer.review_share() is False  # alone, it goes by the backlog
    monkeypatch.setattr(presence, "other_processes", lambda: {"other": ProcessReport([], {}, 0, 0, 0, [])})
    assert [reviewer.review_share(), reviewer.review_share()] == [True, False]


@pytest.mark.django_db(transaction=True)
def test_processes_that_claim_together_split_a_backlog(monkeypatch):
    monkeypatch.setattr(reviews, "BATCH", 4)
    duels = [quick_win(make_player(), make_player()) for _ in range(6)]
    Result.objects.update(ended_at=timezone.now().replace(year=2020))
    shares = together(*[lambda: Reviewer().claim(timezone.now())] * 3)
    assert (sorted(pk for share in shares for pk in share), list(map(len, shares))) == (results_of(*duels), [4] * 3)


@pytest.mark.django_db(transaction=True)
def test_a_result_that_two_review_without_knowing_of_each_other_is_passed_on_once(monkeypatch, ana, beto):
    passed_on, due = [], results_of(quick_win(ana, beto))
    monkeypatch.setattr(
        cards_reviewed, "send", lambda sender, cards: passed_on.extend(each.result.pk for each in cards)
    )
    together(*[lambda: reviews.review_results(due)] * 2)
    assert sorted(passed_on) == due
