from django.utils.translation import gettext_lazy as _

from duels.notices import RESULTS, ShownAtTheTable

TIME_UP = ShownAtTheTable(
    "daily_time_up", _("The daily duel of %(date)s has closed, with %(total)s points on your card."), topic=RESULTS
)
