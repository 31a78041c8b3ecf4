import re
from collections.abc import Collection

from django.utils.translation import gettext_lazy as _

from duels.kinds import AgainstABot, DiceAccess
from duels.models import Duel
from lobby.daily import dates
from lobby.daily.models import Entry
from lobby.daily.seal import access_to_dice_of, sealed_entries


class _Daily(AgainstABot):
    label = _("Daily duel")
    is_solo = True
    is_checked = True
    is_exported = True
    result_template = "daily/result.html"

    def dice_access(self, duel: Duel, viewer_id: int | None) -> DiceAccess:
        day = Entry.objects.filter(duel=duel.pk).values_list("day", flat=True).first()
        return access_to_dice_of(day, viewer_id) if day else DiceAccess.NONE

    def with_open_seed(self, duels: Collection[Duel], viewer_id: int | None) -> set[str]:
        days = dict(Entry.objects.filter(duel__in=duels).values_list("duel", "day"))
        public = {day for day in set(days.values()) if access_to_dice_of(day, viewer_id) is DiceAccess.SEED}
        return {duel_id for duel_id, day in days.items() if day in public}

    def sealed_duels_of(self, player_id: int) -> set[str]:
        return set(sealed_entries().filter(player=player_id).values_list("duel", flat=True))

    def duel_for_link(self, link: str, viewer_id: int | None) -> str | None:
        """For a link to a date's page, return the id of the viewer's duel on that date, or else of the best one."""
        found = re.search(r"(?:^|/daily/)([-0-9]{10})(?:[/?]|$)", link)
        if not (day := found and dates.parse(found[1])):
            return None
        cards = Entry.objects.filter(day=day).values_list("duel", flat=True)
        return cards.filter(player=viewer_id or 0).first() or cards.filter(is_ranked=True).order_by("-total").first()


class _Practice(AgainstABot):
    label = _("Practice")
    is_solo = True
    is_practice = True
    result_template = "daily/result.html"


DAILY = _Daily("daily", is_listed=False, is_rated=False, is_counted=False)
PRACTICE = _Practice("practice", is_listed=False, is_rated=False, is_counted=False)
