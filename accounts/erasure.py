import re

from allauth.account.models import EmailAddress
from allauth.mfa.models import Authenticator
from django.db.models import Q, QuerySet
from django.utils import timezone

from accounts.locks import lock
from accounts.models import Block, Mail, Report, User
from accounts.names import fold
from accounts.transactions import retried_transaction

_WORD = re.compile(r"[\w\-\u0300-\u036f]+")


@retried_transaction
def erase(player: User, reports_about: QuerySet[Report] | None = None) -> None:
    """Remove all that identifies a player. The empty row stays, so that opponents keep their history.

    Reports and flags about them stay too, or deleting would be a way to escape them.
    """
    (player,) = lock(player.pk)
    EmailAddress.objects.filter(user=player).delete()
    Block.objects.filter(Q(blocker=player) | Q(blocked=player)).delete()
    Mail.objects.filter(player=player).delete()
    player.notices.all().delete()
    Authenticator.objects.filter(user=player).delete()
    player.reports.update(details="")
    names = {player.name_key, *player.measures.values_list("old_name_key", flat=True)}
    for report in Report.objects.filter(player=player) if reports_about is None else reports_about.all():
        Report.objects.filter(pk=report.pk).update(details=_without(names, report.details))
    player.measures.update(reason="", old_name="", old_name_key="", new_name="", in_force=False)
    player.groups.clear()
    player.user_permissions.clear()
    # No name that a person can choose begins with a tilde.
    blank = User(pk=player.pk, username=f"~{player.pk}", is_active=False, deleted_at=timezone.now())
    blank.set_unusable_password()
    blank.save(force_update=True)


def _without(name_keys: set[str], text: str) -> str:
    return _WORD.sub(lambda word: "[…]" if fold(word[0]) in name_keys else word[0], text)
