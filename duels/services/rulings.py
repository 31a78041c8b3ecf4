"""What a moderator can do to a duel."""

from datetime import datetime

from django.utils.translation import gettext_lazy as _

from config.db.transactions import retried_transaction
from config.web.refusals import Refusal
from duels.kinds import kind_of
from duels.models import Duel, Result, Status
from duels.ratings import rankings
from duels.ratings.ledger import reverse_duel
from duels.ratings.statistics import recount_tally
from duels.services import refusals, transitions
from duels.services.changes import announce_tables, change
from duels.signals import annulment_changed


def close_table(duel: Duel) -> Duel:
    """End a duel with no result: void if anybody has rolled."""

    def edit(draft: Duel, now: datetime) -> None:
        if not draft.is_live:
            raise refusals.duel_over()
        draft.called_off = True
        transitions.call_off(draft, now)

    return change(duel, edit)


@retried_transaction
def set_annulled(duel: Duel, annulled: bool) -> Duel:
    """Take a finished duel out of ratings and statistics, or put it back. Later duels are not rated again."""

    def edit(draft: Duel, now: datetime) -> None:
        if draft.status != Status.FINISHED:
            raise Refusal("not_finished", _("Only a finished duel can be annulled."))
        if draft.annulled == annulled:
            raise Refusal("done_already", _("That has been done already."))
        draft.annulled = annulled

    duel = change(duel, edit)
    reverse_duel(duel.pk)
    Result.objects.filter(duel=duel).update(counts=not annulled and kind_of(duel).is_counted)
    for player_id in sorted(duel.player_ids):
        recount_tally(player_id)
        if duel.rated:
            rankings.recount(player_id)
    annulment_changed.send(Duel, duel=duel)
    announce_tables(*duel.player_ids)
    return duel
