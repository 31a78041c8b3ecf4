from allauth.account.models import EmailAddress
from allauth.mfa.models import Authenticator
from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from accounts.locks import lock
from accounts.models import Block, Notice, Report, Suspicion, User
from accounts.notices import notify


@transaction.atomic
def erase(player: User) -> None:
    """Remove all that identifies a player. The empty row stays, so that opponents keep their history."""
    lock(player.pk)
    EmailAddress.objects.filter(user=player).delete()
    Block.objects.filter(Q(blocker=player) | Q(blocked=player)).delete()
    player.notices.all().delete()
    Authenticator.objects.filter(user=player).delete()
    for reporter_id in Report.objects.filter(player=player, handled_with=None).values_list("reporter", flat=True):
        notify(reporter_id, Notice.Kind.REPORT_HANDLED)
    Report.objects.filter(player=player).delete()
    Suspicion.objects.filter(Q(player=player) | Q(partner=player)).delete()
    player.measures.update(reason="", old_name="", old_name_key="", in_force=False)
    player.groups.clear()
    player.user_permissions.clear()
    # No name that a person can choose begins with a tilde.
    blank = User(pk=player.pk, username=f"~{player.pk}", is_active=False, deleted_at=timezone.now())
    blank.set_unusable_password()
    blank.save(force_update=True)
