"""Made-up daily cards for the last few dates."""

from datetime import UTC, datetime, time, timedelta
from random import Random

from django.utils import timezone

from accounts.models import User
from duels.management.demo import save_as_played
from duels.models import Duel
from duels.reviews.cards import review_backlog
from lobby.daily import ranking
from lobby.daily.kinds import DAILY
from lobby.daily.models import Entry, State
from lobby.daily.services import PAR, deal

DATES = 4
MOST_CARDS = 12


def fill(players: list[User], rng: Random) -> None:
    now, par = timezone.now(), PAR.player()
    for days_ago in range(DATES):
        day = deal(now.date() - timedelta(days=days_ago))
        ended_at = min(now, datetime.combine(day.date, time(20), UTC))
        for player in players[:MOST_CARDS]:
            if player == players[0] or rng.random() < 0.8:
                duel = Duel(kind=DAILY.name, seed=day.seed, host=player, guest=par, guest_moves=day.par_moves)
                save_as_played(duel, ended_at, rng)
                Entry.objects.create(day=day, player=player, duel=duel, state=State.FULL, is_stale=True)
        ranking.update_entries(day.entries.order_by("pk"))
        review_backlog()  # It reviews one batch, which is enough for one date's results.
