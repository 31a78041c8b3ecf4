from django.utils import timezone

from config.operations.status import Counts
from lobby.daily import ranking
from lobby.daily.models import Day, Entry, State


def counts() -> Counts:
    daily = {
        "dates": Day.objects.count(),
        "cards_today": Entry.objects.filter(day=timezone.now().date(), is_ranked=True).count(),
        "cards_running": Entry.objects.filter(state=State.RUNNING).count(),
    }
    return {"daily": daily, "backlog": {"daily_cards": ranking.backlog().count()}}
