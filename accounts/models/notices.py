from datetime import datetime
from typing import Any, NamedTuple, Self

from django.db import models
from django.utils import timezone
from django.utils.functional import Promise

from accounts.models.players import User
from config.discovery import defined_in
from config.web.refusals import Refusal


class Topic(NamedTuple):
    """Notices that a player turns on or off together, for each channel. An app defines its own in `notices.py`."""

    name: str
    label: "str | Promise"
    order: int = 0  # on the account page

    def key(self, channel: str) -> str:
        return f"{channel}:{self.name}"


class NoticeKind(str):
    """A kind of notice: its stored name, its text and its buttons. An app defines its own in `notices.py`."""

    buttons = ""  # A template's name. It gets `notice`, and in the inbox also `why_not`.
    lapses_into = ""  # The kind that a question becomes once it cannot be answered.
    topic: Topic | None = None  # Only a notice with a topic is also sent by push and by mail.

    def __new__(cls, name: str, *args: Any, **kwargs: Any) -> Self:
        return super().__new__(cls, name)

    def __init__(self, name: str, text: "str | Promise", **attributes: object) -> None:
        vars(self).update(attributes)
        self.name, self.text = name, text

    @staticmethod
    def named(name: str) -> "NoticeKind":
        kind: NoticeKind = defined_in("notices", NoticeKind)[name]
        return kind

    def text_of(self, notice: "Notice") -> "str | Promise":
        return self.text

    def address_of(self, notice: "Notice") -> str:
        """The page that the notice is about, if there is one."""
        return ""

    def outdated_at(self, notice: "Notice") -> datetime | None:
        """The time after which the notice must not be mailed or pushed, if there is one."""
        return None

    def is_urgent(self, notice: "Notice") -> bool:
        """Whether its toast stays, and comes again on every page until it is read."""
        return False

    def thread_of(self, notice: "Notice") -> str:
        """A key such as "tournament-7". A visible page with it in `data-follows` opens the notice's address."""
        return ""

    @classmethod
    def refusals_for(cls, notices: list["Notice"], player: User) -> dict["Notice", Refusal | None]:
        """For the inbox's notices of this class, the refusal that a click on their buttons would get now."""
        return {}


class Notice(models.Model):
    """A line in a player's inbox. It names others by reference, so that a deleted name is gone from here too."""

    player = models.ForeignKey(User, models.CASCADE, related_name="notices", db_index=False)
    kind = models.CharField(max_length=20)
    actor = models.ForeignKey(User, models.CASCADE, null=True, related_name="+")
    duel_id = models.CharField(max_length=12, blank=True, db_index=True)
    details = models.JSONField(default=dict)
    created_at = models.DateTimeField(default=timezone.now, db_index=True)
    read = models.BooleanField(default=False)

    class Meta:
        indexes = [models.Index(fields=["player", "read"], name="inbox")]

    def __str__(self) -> str:
        return str(self.definition.text_of(self)) % {"actor": self.actor, **self.details}

    @property
    def definition(self) -> NoticeKind:
        return NoticeKind.named(self.kind)

    @property
    def address(self) -> str:
        return self.definition.address_of(self)

    @property
    def outdated_at(self) -> datetime | None:
        return self.definition.outdated_at(self)

    @property
    def is_urgent(self) -> bool:
        return self.definition.is_urgent(self)

    @property
    def thread(self) -> str:
        return self.definition.thread_of(self)

    def is_muted_on(self, channel: str) -> bool:
        topic = self.definition.topic
        return bool(topic and topic.key(channel) in self.player.muted)
