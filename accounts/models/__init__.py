from accounts.models.mail import MailSubscription
from accounts.models.moderation import Measure, Report, Suspicion
from accounts.models.notices import Notice, NoticeKind, Topic
from accounts.models.outbox import Delivery
from accounts.models.players import NEEDS_COUNTING, NEW_MU, NEW_SIGMA, Band, Block, Follow, Rating, RatingChange, User
from accounts.models.push import DeadEndpoint, Device, PushKey, PushToken
from accounts.models.sessions import SessionToTidy
from accounts.models.site_address import SiteAddress
from accounts.models.site_key import SiteKey

__all__ = [
    "NEEDS_COUNTING",
    "NEW_MU",
    "NEW_SIGMA",
    "Band",
    "Block",
    "DeadEndpoint",
    "Delivery",
    "Device",
    "Follow",
    "MailSubscription",
    "Measure",
    "Notice",
    "NoticeKind",
    "PushKey",
    "PushToken",
    "Rating",
    "RatingChange",
    "Report",
    "SessionToTidy",
    "SiteAddress",
    "SiteKey",
    "Suspicion",
    "Topic",
    "User",
]
