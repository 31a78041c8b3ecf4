"""Filing a report, and what stays of reports when a player goes."""

import re

from django.utils.translation import gettext_lazy as _

from accounts import limits
from accounts.locks import lock
from accounts.models import Report, User
from accounts.names import fold
from accounts.refusals import Refusal
from accounts.transactions import retried_transaction
from config import aliases
from config.moderation.evidence import reports_about

_WORD = re.compile(r"[\w\-\u0300-\u036f]+")


@retried_transaction
def file_report(reporter: User, subject: User | None, duel_id: str, reason: str, details: str = "") -> Report:
    """The same report twice, as from a double click, is one."""
    if subject == reporter:
        raise Refusal("yourself", _("You cannot report yourself."))
    lock(reporter.pk)
    fields = {"reporter": reporter, "player": subject, "duel_id": duel_id, "reason": reason, "details": details}
    if earlier := Report.objects.filter(handled_with=None, **fields).first():
        return earlier
    if not limits.REPORTS.allows(reporter.pk):
        raise Refusal("too_many_reports", _("You have sent many reports today. Try again tomorrow."))
    return Report.objects.create(**fields)


def erase_from_reports(player: User) -> None:
    """Reports about them stay, without the name, or deleting would be a way to escape them."""
    player.reports.update(details="")
    names = {player.name_key, *player.measures.values_list("old_name_key", flat=True)}
    for report in reports_about([player.pk]):
        details = _WORD.sub(lambda word: "[…]" if fold(word[0]) in names else word[0], report.details)
        Report.objects.filter(pk=report.pk).update(details=details)


aliases.keep(__name__)
