"""Groups, duels with a chosen result, and a count of the tables that shares no code with the site's."""

import re
from collections import defaultdict
from datetime import timedelta
from html import unescape

from django.utils import timezone

from duels.models import Duel, Result, Status
from duels.services.results import result_of
from lobby.groups.services import counting, membership
from tests.support.duels import EXAMPLE, LOSING, WINNING, moves, table
from tests.support.players import client_of

# Cards on the example's seed, by their totals.
CARDS = {0: ["roll", "close"], 18: ["roll", "score chance", "close"], 300: LOSING, 328: WINNING}


def founded(founder, *others, name="Los García", zone="Europe/Madrid"):
    group = membership.found(founder, name, zone)
    for player in others:
        membership.join(group.code, player)
    return group


def played(host, guest, totals=(18, 0)):
    """A whole casual duel, which the host wins unless `totals` says otherwise."""
    duel = moves(table(host, guest, rated=False), host, *CARDS[totals[0]])
    duel = moves(duel, guest, *CARDS[totals[1]])
    assert tuple(seat.card.total for seat in duel.seats) == totals
    return duel


def with_history(group, players, count, days, rng):
    """Writes many finished duels between the players, spread evenly over the past days, and counts them."""
    now, duels = timezone.now(), []
    for number in range(count):
        at = now - timedelta(days=days) * number / count
        duel = Duel(status=Status.FINISHED, rated=False, seed=EXAMPLE["seed"], first_roll_at=at, ended_at=at)
        for seat, player in zip(duel.seats, rng.sample(players, 2), strict=True):
            seat.player, seat.notation, seat.done_at = player, ",".join(rng.choice(list(CARDS.values()))), at
        duels.append(duel)
    Duel.objects.bulk_create(duels, 500)
    Result.objects.bulk_create((result_of(seat, None) for duel in duels for seat in duel.seats), 500)
    group.memberships.update(joined_at=now - timedelta(days=days))
    counting.add_duels(group, duels)
    return duels


def page_of(group, viewer, query=""):
    return client_of(viewer).get(group.get_absolute_url() + query)


def table_on(page):
    """The month's names and points, in the order shown."""
    rows = re.findall(r'data-member="([^"]*)" data-points="([^"]*)"', page.text)
    return [(unescape(name), float(points)) for name, points in rows]


def champions_on(page):
    months = re.findall(r'<li data-month="([^"]*)">(.*?)</li>', page.text, re.DOTALL)
    return {month: re.findall(r'data-champion="([^"]*)"', names) for month, names in months}


def counted_by_hand(duels):
    """One month's names, points and margins, the best first. A duel is two names and two totals, the oldest first."""
    by_pair = defaultdict(list)
    for one, other, mine, theirs in duels:
        by_pair[frozenset((one, other))].append({one: mine - theirs, other: theirs - mine})
    margins = defaultdict(list)
    for of_pair in by_pair.values():
        for name, margin in (side for duel in of_pair[:4] for side in duel.items()):
            margins[name].append(margin)
    lines = [
        (name, sum(1 if each > 0 else 0.5 for each in own if each >= 0), sum(min(100, max(-100, each)) for each in own))
        for name, own in margins.items()
    ]
    return sorted(lines, key=lambda line: (-line[1], -line[2], line[0].lower()))
