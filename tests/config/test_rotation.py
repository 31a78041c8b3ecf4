"""Which automatic backups stay, whatever the timer and the clock do."""

from datetime import date, timedelta

import pytest

from config.operations.rotation import BEFORE_UPGRADE, DAILY, Backup, to_keep

MONDAY = date(2024, 1, 1)


def after(days, kept=(), kind=DAILY):
    """The backups that are left after a run on each of these days, which count from MONDAY."""
    for day in days:
        number = max((each.number for each in kept), default=0) + 1
        kept = to_keep([*kept, Backup(number, kind, MONDAY + timedelta(day))])
    return kept


def days_of(kept):
    return sorted((each.day - MONDAY).days for each in kept)


def test_seven_days_and_the_four_sundays_before_them_stay():
    assert days_of(after(range(101))) == [69, 76, 83, 90, *range(94, 101)]


def test_while_the_timer_runs_nothing_stays_for_five_weeks():
    kept = after([0], kind=BEFORE_UPGRADE)
    for day in range(400):
        kept = after([day], kept)
        assert day - days_of(kept)[0] < 35


def test_further_runs_on_one_day_replace_only_each_other():
    usual = after(range(101))
    assert len(after([100] * 50, usual) - usual) == 1
    assert usual < after([100] * 50, usual)
    assert days_of(after([100, 100, 101], usual)) == days_of(after([101], usual))


@pytest.mark.parametrize("day", [101 + 60, 101 + 36_500, 97, -19_000])
def test_a_long_gap_or_a_wrong_clock_costs_one_backup_at_most(day):
    usual = after([100], after(range(101)), BEFORE_UPGRADE)
    kept = after([day], usual)
    assert (len(usual - kept) <= 1, max(kept).day) == (True, MONDAY + timedelta(day))


def test_a_week_after_a_gap_the_old_ones_are_gone():
    assert days_of(after(range(200, 207), after(range(101)))) == list(range(200, 207))


def test_a_backup_from_a_wrong_date_does_not_stay_for_ever():
    kept = after([*range(101), 36_500, *range(102, 109)])
    assert (days_of(kept)[-7:], len(kept) >= 10) == (list(range(102, 109)), True)


def test_without_a_timer_the_last_three_upgrades_keep_their_backups():
    assert days_of(after([0, 100, 200, 200, 300], kind=BEFORE_UPGRADE)) == [200, 200, 300]


def test_upgrades_push_out_no_daily_backup():
    usual = after(range(101))
    assert usual < after([100] * 20, usual, BEFORE_UPGRADE)
