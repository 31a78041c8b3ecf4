from functools import partial

from django.conf import settings
from django.urls import reverse

from accounts.features import Slot, When
from accounts.live.chores import Chore
from accounts.models import NoticeKind, User
from accounts.notices import notify
from accounts.outbox import Channel
from accounts.player_data import PlayerData
from duels.kinds import Insight, Kind
from duels.services.changes import duel_ended

pigeons, erased = [], []


class Sealed(Kind):
    def insight(self, duel, viewer_id):
        return Insight.SEED if viewer_id == duel.host_id else Insight.NONE


class Pigeon(Channel):
    def is_wanted_for(self, notice):
        return True

    def prepare(self, delivery, site):
        return partial(pigeons.append, f"{delivery.notice} {site}{delivery.notice.address}")


class AboutTheSample(NoticeKind):
    def address_of(self, notice):
        return reverse("sample")


def leave_a_mark():
    with (settings.DATA_DIR / "marks").open("a") as marks:
        marks.write("x")


def tell_the_host(duel):
    if duel.kind == SEALED.name:
        notify(duel.host_id, OVER, duel.guest_id, results=duel.results.count())


SEALED = Sealed("sealed", is_listed=False, is_rated=False, is_counted=False)
OVER = AboutTheSample("sample_over", "%(results)s results with %(actor)s.", "pigeon", buttons="sample/buttons.html")
PIGEON = Pigeon("pigeon")

WIRING = [
    SEALED,
    OVER,
    PIGEON,
    Chore(leave_a_mark, 3600),
    When(duel_ended, tell_the_host),
    PlayerData(User, "sample", lambda player: player.username.upper(), lambda player: erased.append(player.username)),
    Slot("profile.buttons", "sample/buttons.html"),
]
