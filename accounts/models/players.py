import sys
import unicodedata
from typing import Any, ClassVar

from django.conf import settings
from django.contrib.auth import models as auth
from django.db import connection, models, transaction
from django.urls import reverse
from django.utils import timezone
from django.utils.crypto import salted_hmac
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from accounts import names


def muted_at_first() -> list[str]:
    """By default no mail says that an opponent has sat down, because that is seldom still news when it is read."""
    return ["mail:seated"]


class UserManager(auth.UserManager["User"]):
    def registered(self) -> models.QuerySet["User"]:
        """Everybody who has a name: people, bots and programs, but no visitor and no deleted account."""
        return self.filter(deleted_at=None, is_visitor=False)

    def active_people(self) -> models.QuerySet["User"]:
        """The people who could be challenged: no bot or program, and nobody who is suspended or banned."""
        return self.registered().filter(is_active=True, is_bot=False)

    def named(self, name: str) -> models.QuerySet["User"]:
        """Whoever has this name, whatever its case and accents."""
        return self.registered().filter(name_key=names.fold(name)) if name.isprintable() else self.none()

    def ids_beginning(self, key: str) -> list[int]:
        """The first hundred ids whose `name_key` begins with `key`. The range lets the query use the index."""
        alike = self.filter(name_key__startswith=key, name_key__gte=key, is_visitor=False)
        if connection.vendor == "sqlite":  # Under PostgreSQL's collations, this may be no upper bound.
            alike = alike.filter(name_key__lt=key + chr(sys.maxunicode))
        return list(alike.order_by("name_key").values_list("pk", flat=True)[:100])

    def formerly_named(self, name: str) -> models.QuerySet["User"]:
        """Whoever lost this name to a moderator. They can still log in with it, and nobody else can take it."""
        key = names.fold(name)
        if not (key and key.isprintable()):  # An empty key would match every measure that is not a renaming.
            return self.none()
        return self.filter(measures__old_name_key=key, measures__in_force=True)

    def get_by_natural_key(self, username: str | None) -> "User":
        return self.named(username or "").get()


class User(auth.AbstractBaseUser, auth.PermissionsMixin):
    username = models.CharField(_("name"), max_length=names.MAX_LENGTH, unique=True, validators=[names.validate_name])
    name_key = models.CharField(max_length=2 * names.MAX_LENGTH, unique=True, editable=False)
    email = models.EmailField(_("e-mail address"), blank=True)
    is_active = models.BooleanField(_("access"), default=True)
    is_bot = models.BooleanField(default=False, editable=False)  # one of the site's bots, or a player's program
    # Only a program has an owner. See `accounts.programs`.
    owner = models.ForeignKey("self", models.PROTECT, null=True, editable=False, related_name="programs")
    is_visitor = models.BooleanField(default=False, editable=False)  # see `accounts.players.visitors`
    is_staff = models.BooleanField(_("moderator"), default=False)
    date_joined = models.DateTimeField(_("joined"), default=timezone.now)
    language = models.CharField(_("language"), max_length=8, blank=True)
    time_zone = models.CharField(_("time zone"), max_length=64, blank=True)
    face = models.CharField(_("face"), max_length=16, blank=True)  # see `accounts.players.faces`
    wants_mail = models.BooleanField(default=False)
    muted = models.JSONField(default=muted_at_first, editable=False)  # each as "channel:topic"
    browser_language = models.CharField(max_length=8, blank=True, editable=False)  # for mail, if no language is chosen
    deleted_at = models.DateTimeField(null=True, editable=False)
    was_offered_recovery = models.BooleanField(default=False, editable=False)  # see `accounts.login.recovery`
    session_epoch = models.PositiveIntegerField(default=0, editable=False)  # raising it ends every session

    objects: ClassVar[UserManager] = UserManager()

    USERNAME_FIELD = "username"
    EMAIL_FIELD = "email"

    class Meta:
        verbose_name = _("player")
        verbose_name_plural = _("players")
        indexes = [
            models.Index(fields=["date_joined"], condition=models.Q(is_visitor=True), name="visitors"),
            models.Index(fields=["id"], condition=models.Q(is_staff=True), name="moderators"),
            models.Index(fields=["id"], condition=models.Q(is_active=False), name="inactive_players"),
        ]

    def __str__(self) -> str:
        if self.is_visitor:
            return gettext("Visitor")
        name = gettext("Deleted player") if self.deleted_at else self.username
        return names.marked_as_a_program(name) if self.is_program else name

    def save(self, *args: Any, **kwargs: Any) -> None:
        self.name_key = names.fold(self.username)
        # The receivers of `post_save` run in the same transaction, so that a new player never lacks a rating.
        with transaction.atomic():
            super().save(*args, **kwargs)

    def get_absolute_url(self) -> str:
        return reverse(settings.PROFILE_URL, args=[self.username])

    def get_session_auth_hash(self) -> str:
        of_password = super().get_session_auth_hash()
        if not self.session_epoch:
            return of_password
        return salted_hmac("session epoch", f"{self.session_epoch}:{of_password}", algorithm="sha256").hexdigest()

    @property
    def is_program(self) -> bool:
        return self.owner_id is not None

    @property
    def is_site_bot(self) -> bool:
        return self.is_bot and not self.is_program

    def with_programs(self) -> list["User"]:
        """This player, and then those of their programs that are not deleted."""
        return [self, *self.programs.filter(deleted_at=None).order_by("pk")]

    @classmethod
    def normalize_username(cls, username: Any) -> Any:
        return unicodedata.normalize("NFC", username)


def lock(*player_ids: int) -> list[User]:
    """Locks and reloads these players. Until the commit nobody else can seat or sanction them, so limits hold."""
    players = User.objects.select_for_update(no_key=True, of=["self"]).select_related("rating")
    found = {player.pk: player for player in players.filter(pk__in=player_ids).order_by("pk")}
    return [found[player_id] for player_id in player_ids]


class ProgramAccess(models.Model):
    """What only a program's account has. It is deleted with the program."""

    program = models.OneToOneField(User, models.CASCADE, primary_key=True, related_name="access")
    token_hash = models.CharField(max_length=64, unique=True)
    takes_challenges = models.BooleanField(default=True)  # If not, only its owner and their programs may challenge it.
    results_sent_until = models.DateTimeField(default=timezone.now)  # A new stream starts with the later results.


class Block(models.Model):
    """Keeps two players from new tables, invitations and rematches together, whichever of them made it."""

    blocker = models.ForeignKey(User, models.CASCADE, related_name="blocks")
    blocked = models.ForeignKey(User, models.CASCADE, related_name="+")
    # The block does not cover these duels, in which the blocker had already rolled. Otherwise they could dodge a bad
    # card by blocking every opponent.
    spared_tables = models.JSONField(default=list)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["blocker", "blocked"], name="blocked_once")]


class Follow(models.Model):
    """One player follows another. Only the follower can see that."""

    follower = models.ForeignKey(User, models.CASCADE, related_name="follows", db_index=False)
    followed = models.ForeignKey(User, models.CASCADE, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["follower", "followed"], name="followed_once")]


class SessionToTidy(models.Model):
    """A session that may hold a player's name until a login completes. See `accounts.sessions.tidying`."""

    session_key = models.CharField(max_length=40, primary_key=True)  # A foreign key could make a logout wait.
