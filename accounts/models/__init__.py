from accounts.models.measures import Measure
from accounts.models.notices import Notice, NoticeKind, Topic
from accounts.models.outbox import DeadEndpoint, Delivery, Device, MailSubscription, PushKey, PushToken
from accounts.models.players import Block, Follow, ProgramAccess, SessionToTidy, User, lock
from accounts.models.search import NameEnding
