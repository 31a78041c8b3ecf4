from allauth.account.models import EmailAddress
from allauth.mfa.models import Authenticator
from django.db.models import Q

from accounts import mail, notices, outbox, player_data, ranking, sanctions, session_tidying
from accounts.live.chores import Chore
from accounts.live.consumer import PageConsumer, SocketRoute
from accounts.live.database import slow_chores
from accounts.live.hub import hub
from accounts.live.relay import relay
from accounts.models import (
    Block,
    Delivery,
    Device,
    Follow,
    MailSubscription,
    Measure,
    Notice,
    Rating,
    RatingChange,
    SessionToTidy,
    User,
)
from accounts.notice_mail import subscriptions
from accounts.player_data import PlayerData
from accounts.push import devices, keys
from accounts.push.channel import PUSH
from accounts.sessions import SessionStore

WIRING = [
    SocketRoute("ws/", PageConsumer),
    *map(sanctions.OpenToTheShutOut, ["my_data", "download_data", "delete_account", "set_language"]),
    *map(sanctions.OpenToTheShutOut, ["account_reauthenticate", "mfa_reauthenticate", "account_logout"]),
    sanctions.OpenToTheShutOut("unsubscribe"),
    subscriptions.PAUSED,
    mail.MAIL,
    PUSH,
    Chore(relay.take_attendance, 1),
    Chore(relay.stay_connected, 1),
    Chore(hub.check_rooms, 3),
    Chore(sanctions.end_served_suspensions, 5, in_one_process=True),
    Chore(ranking.catch_up, 5, slow_chores),
    Chore(notices.forget_old, 3600, slow_chores),
    Chore(outbox.forget_old_deliveries, 3600, slow_chores),
    Chore(devices.forget_dead_endpoints, 3600, slow_chores),
    Chore(keys.forget_expired_tokens, 3600, slow_chores),
    Chore(SessionStore.clear_expired, 3600, slow_chores),
    Chore(session_tidying.tidy_sessions, 600, slow_chores, in_one_process=True),
    PlayerData(User, "account", player_data.export_account, player_data.erase_account),
    PlayerData(
        EmailAddress,
        "email_addresses",
        lambda player: list(EmailAddress.objects.filter(user=player).values("email", "verified")),
        lambda player: EmailAddress.objects.filter(user=player).delete(),
    ),
    PlayerData(MailSubscription, "paused_mail", subscriptions.export_pauses),  # It is deleted with its address.
    PlayerData(Authenticator, erase=lambda player: Authenticator.objects.filter(user=player).delete()),
    PlayerData(Rating, "rating", lambda player: {"mu": player.rating.mu, "sigma": player.rating.sigma}),
    PlayerData(RatingChange, "rating_changes", player_data.export_rating_changes),
    PlayerData(
        Block,
        "blocked",
        lambda player: list(player.blocks.values_list("blocked__username", flat=True)),
        lambda player: Block.objects.filter(Q(blocker=player) | Q(blocked=player)).delete(),
    ),
    PlayerData(
        Follow,
        "following",
        lambda player: list(player.follows.values_list("followed__username", flat=True)),
        lambda player: Follow.objects.filter(Q(follower=player) | Q(followed=player)).delete(),
    ),
    PlayerData(Device, "push_devices", devices.export_devices, lambda player: player.devices.all().delete()),
    PlayerData(Notice, "inbox", player_data.export_inbox, lambda player: player.notices.all().delete()),
    PlayerData(Delivery, erase=lambda player: Delivery.objects.filter(player=player).delete()),
    PlayerData(Measure, "measures", player_data.export_measures, player_data.erase_measures),
    PlayerData(SessionToTidy, erase=session_tidying.erase_from_sessions),  # erased before the former names are
]
