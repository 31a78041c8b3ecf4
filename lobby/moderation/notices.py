from django.utils.translation import gettext_lazy as _

from accounts.models import NoticeKind
from duels.notices import AboutADuel

REPORT_HANDLED = NoticeKind("report_handled", _("A moderator has dealt with your report. Thank you."))
WARNED = NoticeKind("warned", _("A warning from a moderator: %(reason)s"))
RENAMED = NoticeKind("renamed", _("A moderator changed your name to %(name)s: %(reason)s"))
PROGRAM_RENAMED = NoticeKind("program_renamed", _("A moderator renamed your program to %(actor)s: %(reason)s"))
WARNING_LIFTED = NoticeKind("warning_lifted", _("A moderator withdrew your warning: %(reason)s"))
SANCTION_LIFTED = NoticeKind("sanction_lifted", _("A moderator lifted your suspension or ban: %(reason)s"))
NAME_RESTORED = NoticeKind("name_restored", _("A moderator gave you back your name: %(reason)s"))
TABLE_CLOSED = AboutADuel("table_closed", _("A moderator closed a table of yours: %(reason)s"))
ANNULLED = AboutADuel("annulled", _("A moderator annulled a duel of yours: %(reason)s"))
DUEL_RESTORED = AboutADuel("duel_restored", _("An annulled duel of yours counts again: %(reason)s"))
APPEAL_ANSWERED = NoticeKind("appeal_answered", _("A moderator answered your appeal: %(reason)s"))
REFUNDED = NoticeKind(
    "refunded",
    _(
        "Your strength goes from %(before)d to %(after)d (+%(points)d). "
        "%(actor)s was banned for cheating, so your recent rated losses to them are annulled."
    ),
)
REFUND_UNDONE = NoticeKind(
    "refund_undone",
    _(
        "Your strength goes from %(before)d to %(after)d (-%(points)d). "
        "A moderator undid the ban on %(actor)s, so your duels with them count again."
    ),
)
