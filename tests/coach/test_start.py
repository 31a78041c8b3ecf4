"""A starting strength."""

from contextlib import contextmanager
from datetime import timedelta
from statistics import fmean

import pytest
from django.db.models import F
from django.utils import timezone

from accounts.models import User
from config.operations import audit
from duels.coach.models import StartingCard
from duels.coach.services import starting_strength
from duels.kinds import Kind
from duels.models import Duel, Rating, RatingChange, Result
from duels.ratings.ledger import missing_for_a_place, rate
from duels.reviews.cards import review_backlog
from duels.services import play
from duels.services.bots import BOTS
from duels.services.rulings import set_annulled
from lobby.daily.services import practise
from lobby.services import bots
from lobby.services.tables import join
from tests.support import daily
from tests.support.coach import against_a_bot, catch_up, perfect, practice
from tests.support.duels import LOSING, PLAIN, WINNING, finished, moves, table
from tests.support.players import PASSWORD, client_of, make_player
from tests.support.races import together

MIDDLING, WEAK, WEAKEST, CARELESS = 2, 4, 10, 12  # A bot's noise. The last two lose 142 and 161 points.


def rating_of(player):
    catch_up()
    rating = Rating.objects.get(pk=player.pk)
    return rating.mu, rating.sigma


def from_cards(player, *duels):
    lost = [Result.objects.get(duel=duel, player=player).lost for duel in duels]
    return pytest.approx((1950 - 10 * fmean(lost), 200))


def findings():
    return list(audit.findings(lambda *_: None))


def has_cards_left(player):
    return starting_strength.cards_left(User.objects.get(pk=player.pk)) > 0


def test_each_of_the_first_three_whole_cards_sets_it_and_the_player_is_told(ana, beto):
    plays = [
        lambda: against_a_bot(ana, perfect(noise=MIDDLING)),
        lambda: finished(beto, ana, rated=False),
        lambda: against_a_bot(ana, perfect(noise=WEAK)),
    ]
    duels = []
    for play_a_card in plays:
        assert has_cards_left(ana)
        duels.append(play_a_card())
        assert rating_of(ana) == from_cards(ana, *duels)
        strength = round(rating_of(ana)[0])
        lost = round(ana.results.get(duel=duels[-1]).lost)
        told = f"Your starting strength is {strength}. Points lost to mistakes on card {len(duels)} of 3: {lost}."
        notice = ana.notices.latest("pk")
        assert (str(notice), notice.address) == (told, "/training/")
    against_a_bot(ana, LOSING)
    assert (rating_of(ana), has_cards_left(ana)) == (from_cards(ana, *duels), False)
    rating = Rating.objects.get(pk=ana.pk)
    assert (rating.provisional, rating.duels, missing_for_a_place(ana.pk)) == (True, 0, (10, 3))
    assert (ana.rating_changes.count(), findings()) == (3, [])


@pytest.mark.parametrize(("played", "strength"), [(perfect, 1900), (lambda: perfect(noise=WEAKEST), 1200)])
def test_it_is_kept_within_its_bounds_and_a_rated_duel_goes_on_from_there(ana, beto, played, strength):
    against_a_bot(ana, played())
    assert rating_of(ana) == (strength, 200)
    finished(ana, beto)
    assert rating_of(ana) == pytest.approx(rate([(strength, 200), (1500, 250)], [1, 0])[0])
    assert findings() == []


def test_practice_and_closed_cards_neither_count_nor_use_a_card_up(ana, clock):
    for _ in range(3):
        practice(ana, *WINNING), against_a_bot(ana, [*WINNING[:9], "close"])
        moves(practise(ana, timezone.localdate() - timedelta(days=3)), ana, *PLAIN)
    assert rating_of(ana) == (1500, 250)
    duel = against_a_bot(ana, LOSING)
    assert rating_of(ana) == from_cards(ana, duel)


@pytest.mark.parametrize(
    "sit",
    [
        lambda player, other: finished(player, other),
        lambda player, other: table(player),
        lambda player, other: table(other, player),
        lambda player, other: play.leave(table(other, player), player.pk),
        lambda player, other: set_annulled(finished(other, player), True),
    ],
)
def test_no_card_counts_after_a_seat_at_a_rated_table(ana, beto, sit):
    begun = against_a_bot(ana, LOSING[:-1])
    sit(ana, beto)
    before = rating_of(ana)
    moves(begun, ana, LOSING[-1]), against_a_bot(ana, LOSING)
    assert (rating_of(ana), has_cards_left(ana), findings()) == (before, False, [])


def test_a_card_counts_if_it_was_finished_before_the_seat_unless_a_rated_result_came_first(ana, beto, cleo):
    casual = [moves(table(player, cleo, rated=False), player, *LOSING) for player in (ana, beto)]
    table(ana), finished(beto, make_player())
    rated = rating_of(beto)
    assert rating_of(ana) == (1500, 250)  # nothing is said of a running duel
    for duel in casual:
        moves(duel, cleo, "roll", "close")
    assert (rating_of(ana), rating_of(beto), findings()) == (from_cards(ana, casual[0]), rated, [])


def test_cards_from_before_the_rule_change_nobodys_strength(ana, beto):
    for _ in range(2):
        against_a_bot(ana, WINNING)
    casual = moves(table(ana, beto, rated=False), ana, *WINNING)
    StartingCard.objects.all().delete()  # as an earlier release left them
    moves(casual, beto, "roll", "close")
    assert rating_of(ana) == (1500, 250)
    duel = against_a_bot(ana, LOSING)
    assert (rating_of(ana), findings()) == (from_cards(ana, duel), [])


def test_a_card_keeps_its_place_while_the_opponent_takes_their_time(ana, beto):
    slow = moves(table(beto, ana, rated=False), ana, *LOSING)
    slow = join(play.leave(slow, beto.pk), other := make_player())  # which makes her the host
    first, second, _ = (against_a_bot(ana, perfect(noise=noise)) for noise in (MIDDLING, WEAK, 0))
    assert rating_of(ana) == from_cards(ana, first, second)
    moves(slow, other, "roll", "close")
    assert (rating_of(ana), findings()) == (from_cards(ana, slow, first, second), [])


def test_a_daily_card_sets_none_and_uses_none_up(ana):
    daily.card(ana, *WINNING)
    assert (starting_strength.cards_left(ana), rating_of(ana), ana.rating_changes.count()) == (3, (1500, 250), 0)


def test_a_card_that_loses_150_points_sets_none_and_uses_none_up_and_draws_no_warning(ana):
    against_a_bot(ana, perfect(noise=CARELESS))
    assert (rating_of(ana), starting_strength.cards_left(ana), findings()) == ((1500, 250), 3, [])
    assert [notice.kind for notice in ana.notices.all()] == ["loss"]


@pytest.mark.parametrize(("lost", "strength"), [(149.99, 1200), (150, 1500)])
def test_150_points_is_the_first_loss_that_does_not_count(ana, lost, strength):
    against_a_bot(ana, PLAIN)
    review_backlog()
    ana.results.update(lost=lost)
    assert rating_of(ana)[0] == strength


def test_cards_behind_thrown_ones_move_up_once_those_duels_end(ana, beto):
    thrown = [moves(table(ana, beto, rated=False), ana, *PLAIN) for _ in range(3)]
    earnest = [against_a_bot(ana, perfect(noise=noise)) for noise in (MIDDLING, WEAK, 0, MIDDLING)]
    assert rating_of(ana) == (1500, 250)  # Nothing is said of the running duels.
    for duel in thrown:
        moves(duel, beto, "roll", "close")
    assert (rating_of(ana), findings()) == (from_cards(ana, *earnest[:3]), [])


def test_a_card_behind_a_void_duel_moves_up(ana, clock):
    moves(table(ana, rated=False), ana, *LOSING)
    duels = [against_a_bot(ana, perfect(noise=noise)) for noise in (MIDDLING, WEAK, 0)]
    assert rating_of(ana) == from_cards(ana, *duels[:2])
    clock.run(days=8)
    assert (rating_of(ana), findings()) == (from_cards(ana, *duels), [])


@contextmanager
def when_every_whole_card_counted():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(starting_strength, "TOO_MANY_LOST", 1000, raising=False)
        patch.setattr(Kind, "shares_dice", False)
        yield


def test_a_strength_that_daily_and_thrown_cards_once_set_stays(ana):
    with when_every_whole_card_counted():
        earlier = daily.card(ana, *WINNING), against_a_bot(ana, perfect(noise=CARELESS))
        before = rating_of(ana)
    assert (rating_of(ana), ana.rating_changes.count(), starting_strength.cards_left(ana), findings()) == (
        before,
        2,
        1,
        [],
    )
    for duel in earlier:
        set_annulled(set_annulled(duel, True), False)
    assert (rating_of(ana), findings()) == (pytest.approx(before), [])
    later = against_a_bot(ana, WINNING)
    assert (rating_of(ana), findings()) == (from_cards(ana, *earlier, later), [])


def test_such_cards_that_were_waiting_at_an_upgrade_set_none_and_give_their_places_back(ana):
    with when_every_whole_card_counted():
        daily.card(ana, *WINNING), against_a_bot(ana, PLAIN)
    assert starting_strength.cards_left(ana) == 1
    assert (rating_of(ana), starting_strength.cards_left(ana), findings()) == ((1500, 250), 3, [])


def test_a_void_duel_gives_its_place_back(ana, clock):
    moves(table(ana, rated=False), ana, *PLAIN)
    assert starting_strength.cards_left(ana) == 2
    clock.run(days=8)
    assert (starting_strength.cards_left(ana), rating_of(ana)) == (3, (1500, 250))


@pytest.mark.parametrize("has_another", [False, True])
def test_a_rated_table_that_is_handed_to_a_bot_was_no_rated_seat(ana, has_another):
    duel = table(ana)
    if has_another:
        table(ana)
    moves(bots.hand_over_seat(duel, ana, BOTS["pip"]), ana, *LOSING)
    assert (rating_of(ana), findings()) == ((1500, 250) if has_another else from_cards(ana, duel), [])


def test_a_card_counts_after_all_if_an_early_annulment_is_undone(ana):
    duel = set_annulled(against_a_bot(ana, LOSING), True)
    assert rating_of(ana) == (1500, 250)
    set_annulled(duel, False)
    assert (rating_of(ana), findings()) == (from_cards(ana, duel), [])


def test_a_damaged_duel_holds_up_nobody_elses(ana, beto):
    damaged, sound = against_a_bot(ana, LOSING), against_a_bot(beto, LOSING)
    review_backlog()
    Duel.objects.filter(pk=damaged.pk).update(host_moves="nonsense")
    assert (rating_of(beto), starting_strength.backlog().count()) == (from_cards(beto, sound), 0)


def test_a_visitors_cards_count_once_they_sign_up(db):
    browser = client_of(None)
    browser.post("/bots/ada/")
    visitor = User.objects.get(is_visitor=True)
    duel = against_a_bot(visitor, LOSING)
    assert rating_of(visitor) == (1500, 250)
    browser.post("/accounts/signup/", {"username": "Nueva", "password1": PASSWORD})
    player = User.objects.get(username="Nueva")
    assert (rating_of(player), findings()) == (from_cards(player, duel), [])


def test_annulling_takes_a_card_out_and_leaves_what_was_won_since(ana, beto):
    first, second = against_a_bot(ana, LOSING), against_a_bot(ana, perfect(noise=MIDDLING))
    both = rating_of(ana)
    set_annulled(first, True)
    assert rating_of(ana) == from_cards(ana, second)
    set_annulled(second, True)
    assert (rating_of(ana), findings()) == (pytest.approx((1500, 250)), [])
    set_annulled(first, False), set_annulled(second, False)
    rated = finished(ana, beto)
    won, sigma = rating_of(ana)[0] - both[0], rating_of(ana)[1]
    set_annulled(first, True)
    assert rating_of(ana)[1] == pytest.approx(sigma)
    assert (rating_of(ana)[0] - won, 200) == from_cards(ana, second)
    set_annulled(rated, True)
    assert (rating_of(ana), findings()) == (from_cards(ana, second), [])


@pytest.mark.django_db(transaction=True)
def test_several_processes_enter_each_card_once_and_three_at_most(ana):
    begun = [against_a_bot(ana, LOSING[:-1]) for _ in range(5)]
    together(*[lambda duel=duel: moves(duel, ana, LOSING[-1]) for duel in begun])
    review_backlog()
    together(*[starting_strength.enter_due_cards] * 3)
    assert (ana.rating_changes.count(), ana.notices.filter(kind="starting_strength").count()) == (3, 3)
    assert (starting_strength.backlog().count(), findings()) == (0, [])


def _raise_the_start():
    RatingChange.objects.update(mu_after=F("mu_after") + 5), Rating.objects.filter(sigma=200).update(mu=F("mu") + 5)


@pytest.mark.parametrize(
    ("spoil", "finding"),
    [
        (_raise_the_start, "is not the starting strength that the cards give"),
        (lambda: RatingChange.objects.update(sigma_after=100), "is not the starting strength that the cards give"),
        (lambda: RatingChange.objects.all().delete(), "are not those of the cards that count"),
        (lambda: StartingCard.objects.all().delete(), "are not those of the cards that count"),
        (lambda: Duel.objects.update(kind="coached"), "cannot set a starting strength"),
        (lambda: Rating.objects.update(rated_since=timezone.now() - timedelta(days=1)), "cannot set a starting"),
        (lambda: Duel.objects.update(annulled=True), "does not follow which of its duels are annulled"),
        (lambda: Duel.objects.update(host_moves="nonsense"), "comes from a damaged duel"),
    ],
)
def test_the_audit_finds_one_that_is_wrong(ana, spoil, finding):
    against_a_bot(ana, LOSING)
    catch_up()
    spoil()
    assert any(each.startswith(f"player {ana.pk}:") and finding in each for each in findings()), findings()
