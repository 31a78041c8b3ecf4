"""What an owner can do with their programs."""

from django.contrib.auth.hashers import make_password
from django.db.models import QuerySet
from django.utils.translation import gettext_lazy as _

from accounts.models import ProgramAccess, User, lock
from accounts.players.data import erase
from accounts.players.events import refresh_pages
from accounts.players.sanctions import check_may_play
from accounts.programs.tokens import hash_of, new_token
from accounts.signals import account_erased
from config.db.transactions import retried_transaction
from config.web import limits
from config.web.refusals import Refusal

MOST_PROGRAMS = 3


def programs_of(owner: User) -> QuerySet[User]:
    return owner.programs.filter(deleted_at=None).select_related("access", "rating").order_by("pk")


def check_may_create(owner: User) -> None:
    check_may_play(owner)
    if programs_of(owner).count() >= MOST_PROGRAMS:
        message = _("You have %(limit)d programs, which is the limit. Delete one to make another.")
        raise Refusal("too_many_programs", message, limit=MOST_PROGRAMS)


@retried_transaction
def create(owner: User, name: str) -> tuple[User, str]:
    """Returns the new program and its token. The caller has checked that the name is allowed and free."""
    (owner,) = lock(owner.pk)
    check_may_create(owner)
    # A new program starts with fresh rate limits, so deleting one and making another must be rare.
    if not limits.NEW_PROGRAMS.allows(owner.pk):
        raise Refusal("too_many_new_programs", _("You have made many programs today. Try again tomorrow."))
    program = User.objects.create(username=name, is_bot=True, owner=owner, password=make_password(None))
    token = new_token()
    ProgramAccess.objects.create(program=program, token_hash=hash_of(token))
    return program, token


def replace_token(program: User) -> str:
    """The old token stops working at once, and its streams end."""
    token = new_token()
    ProgramAccess.objects.filter(program=program).update(token_hash=hash_of(token))
    refresh_pages(program.pk, "session")
    return token


def set_takes_challenges(program: User, takes_challenges: bool) -> None:
    ProgramAccess.objects.filter(program=program).update(takes_challenges=takes_challenges)


def delete(program: User) -> None:
    erase(program)
    account_erased.send(User, player=program)
