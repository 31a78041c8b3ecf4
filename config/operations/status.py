"""The site in a few numbers, for `manage.py status` and the metrics."""

from datetime import timedelta

from django.db.models import Count
from django.utils import timezone

from accounts import mail
from accounts.models import Device, Follow, Report, Suspicion, User
from accounts.push.channel import PUSH
from duels.coach import start, studies
from duels.models import Duel, Heartbeat, Status
from duels.services import reviews, sweep
from duels.services.outages import SHORTEST_OUTAGE
from lobby.daily import ranking
from lobby.daily.models import Day, Entry, State
from lobby.tournaments.models import Phase, Tournament
from lobby.tournaments.services import clock

SWEEP_IS_LATE = timedelta(seconds=10)


def is_served() -> bool:
    """Whether some server has lately written to the database. A heartbeat from the future says nothing about now."""
    now = timezone.now()
    return Heartbeat.objects.filter(last_alive__range=(now - SWEEP_IS_LATE, now + SHORTEST_OUTAGE)).exists()


def counts() -> dict[str, dict[str, int]]:
    people = User.objects.registered().filter(is_bot=False)
    by_status = dict(Duel.objects.values_list("status").annotate(Count("status")))
    by_phase = dict(Tournament.objects.values_list("status").annotate(Count("status")))
    return {
        "players": {
            "total": people.count(),
            "moderators": people.filter(is_staff=True).count(),
            "shut_out": people.filter(is_active=False).count(),
            "follows": Follow.objects.count(),
            "push_devices": Device.objects.count(),
        },
        "duels": {status: by_status.get(status, 0) for status in Status.values},
        "daily": {
            "dates": Day.objects.count(),
            "cards_today": Entry.objects.filter(day=timezone.now().date(), is_ranked=True).count(),
            "cards_running": Entry.objects.filter(state=State.RUNNING).count(),
        },
        "tournaments": {phase: by_phase.get(phase, 0) for phase in Phase.values},
        "backlog": {
            "overdue_duels": sweep.overdue().count(),
            "reviews": reviews.backlog().count(),
            "studies": studies.backlog().count(),
            "starting_strengths": start.backlog().count(),
            "mail": mail.MAIL.backlog().count(),
            "push": PUSH.backlog().count(),
            "daily_cards": ranking.backlog().count(),
            "tournaments": len(clock.backlog()),
            "reports": Report.objects.waiting().count(),
            "accounts_to_look_at": Suspicion.objects.waiting().count(),
        },
    }
