"""Made-up daily cards for the last few dates."""

from datetime import UTC, datetime, time, timedelta
from random import Random

from django.utils import timezone

from accounts.models import User
from duels.models import Duel, Result, Status
from duels.models.seats import SEPARATOR
from duels.reviews import solution
from duels.reviews.cards import review_backlog
from duels.services.results import result_of
from duels.solver.bots import play_cards
from lobby.daily import ranking
from lobby.daily.kinds import DAILY
from lobby.daily.models import Day, Entry, State
from lobby.daily.services import PAR, deal

DATES = 4
MOST_CARDS = 12


def fill(players: list[User], rng: Random) -> None:
    now, par = timezone.now(), PAR.player()
    for days_ago in range(DATES):
        day = deal(now.date() - timedelta(days=days_ago))
        ended_at = min(now, datetime.combine(day.date, time(20), UTC))
        chosen = [player for player in players[:MOST_CARDS] if player == players[0] or rng.random() < 0.8]
        ranking.update_entries([_card(day, player, par, ended_at, rng) for player in chosen])
        review_backlog()  # It reviews one batch, which is enough for one date's results.


def _card(day: Day, player: User, par: User, ended_at: datetime, rng: Random) -> Entry:
    times = dict.fromkeys(("opened_at", "paired_at", "ended_at", "host_done_at", "guest_done_at"), ended_at)
    duel = Duel(kind=DAILY.name, status=Status.FINISHED, rated=False, seed=day.seed, host=player, guest=par, **times)
    moves = play_cards(solution.values(), duel.rules, [duel.seed_bytes], rng.uniform(1, 5), rng)[0]
    duel.host_moves, duel.guest_moves = SEPARATOR.join(map(str, moves)), day.par_moves
    duel.save(force_insert=True)
    Result.objects.bulk_create(result_of(seat, None) for seat in duel.seats)
    return Entry.objects.create(day=day, player=player, duel=duel, state=State.FULL, is_stale=True)
