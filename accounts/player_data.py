from collections.abc import Iterator
from typing import Any

from allauth.account.models import EmailAddress
from allauth.mfa.models import Authenticator
from django.db.models import Q
from django.utils import timezone

from accounts.login.passkeys import passkeys_of
from accounts.models import (
    Block,
    Delivery,
    Device,
    Follow,
    MailSubscription,
    Measure,
    NameEnding,
    Notice,
    ProgramAccess,
    SessionToTidy,
    User,
)
from accounts.notices.mail import subscriptions
from accounts.notices.push import devices
from accounts.players.data import PlayerData, erase, names_of
from accounts.programs.services import programs_of
from accounts.sessions.tidying import tidy_sessions
from config.db.paging import in_batches

_ACCOUNT = ["username", "face", "email", "date_joined", "last_login", "language", "time_zone", "wants_mail", "muted"]
_KNOWN_TO_THE_PLAYER = [Measure.Kind.WARN, Measure.Kind.SUSPEND, Measure.Kind.BAN, Measure.Kind.RENAME]
_KNOWN_TO_THE_PLAYER += [Measure.Kind.ANSWER]


def _export_account(player: User) -> dict[str, Any]:
    return {name: getattr(player, name) for name in _ACCOUNT}


def _export_inbox(player: User) -> Iterator[Any]:
    notices = in_batches(player.notices.select_related("actor").order_by("pk"))
    return ({"at": each.created_at, "text": str(each)} for each in notices)


def _export_measures(player: User) -> list[Any]:
    return list(player.measures.filter(kind__in=_KNOWN_TO_THE_PLAYER).values("made_at", "kind", "reason", "until"))


def _erase_measures(player: User) -> None:
    player.measures.update(reason="", old_name="", old_name_key="", new_name="", in_force=False)


def _export_programs(player: User) -> list[Any]:
    return [
        {"name": each.username, "made_at": each.date_joined, "takes_challenges": each.access.takes_challenges}
        for each in programs_of(player)
    ]


def _erase_programs(player: User) -> None:
    ProgramAccess.objects.filter(program=player).delete()
    for program in programs_of(player):
        erase(program)


def _erase_account(player: User) -> None:
    """Blanks the player's row. The row itself stays, so that opponents keep their history."""
    player.groups.clear()
    player.user_permissions.clear()
    # No name that a person can choose begins with a tilde.
    blank = User(pk=player.pk, username=f"~{player.pk}", is_active=False, deleted_at=timezone.now())
    blank.is_bot, blank.owner_id = player.is_bot, player.owner_id  # A program's old duels must still be marked.
    blank.set_unusable_password()
    blank.save(force_update=True)


PLAYER_DATA = [
    PlayerData(User, "account", _export_account, _erase_account),
    PlayerData(ProgramAccess, "programs", _export_programs, _erase_programs),
    PlayerData(NameEnding, kept_because="It needs no `erase`, because saving the blanked account removes it."),
    PlayerData(
        EmailAddress,
        "email_addresses",
        lambda player: list(EmailAddress.objects.filter(user=player).values("email", "verified")),
        lambda player: EmailAddress.objects.filter(user=player).delete(),
    ),
    PlayerData(
        MailSubscription,
        "paused_mail",
        subscriptions.export_pauses,
        kept_because="It needs no `erase`, because deleting its e-mail address deletes it too.",
    ),
    PlayerData(
        Authenticator,
        "passkeys",
        lambda player: list(passkeys_of(player).values("created_at", "last_used_at")),
        lambda player: Authenticator.objects.filter(user=player).delete(),
    ),
    PlayerData(
        Block,
        "blocked",
        lambda player: [str(block.blocked) for block in player.blocks.select_related("blocked")],
        lambda player: Block.objects.filter(Q(blocker=player) | Q(blocked=player)).delete(),
        waits_for_the_owner=True,
    ),
    PlayerData(
        Follow,
        "following",
        lambda player: list(player.follows.values_list("followed__username", flat=True)),
        lambda player: Follow.objects.filter(Q(follower=player) | Q(followed=player)).delete(),
    ),
    PlayerData(Device, "push_devices", devices.export_devices, lambda player: player.devices.all().delete()),
    PlayerData(Notice, "inbox", _export_inbox, lambda player: player.notices.all().delete()),
    PlayerData(Delivery, erase=lambda player: Delivery.objects.filter(player=player).delete()),
    PlayerData(Measure, "measures", _export_measures, _erase_measures, waits_for_the_owner=True),
    # This list is erased in reverse, so sessions are searched while the measures still hold the former names.
    PlayerData(SessionToTidy, erase=lambda player: tidy_sessions(names_of(player))),
]
