from accounts.models.mail import MailSubscription
from accounts.models.measures import Measure
from accounts.models.notices import Notice, NoticeKind, Topic
from accounts.models.outbox import Delivery
from accounts.models.players import Block, Follow, User
from accounts.models.push import DeadEndpoint, Device, PushKey, PushToken
from accounts.models.sessions import SessionToTidy
