from django import template

from accounts.login import passkeys
from accounts.models import User

register = template.Library()
register.filter("allows_passkeys", passkeys.work_at)


@register.filter
def passkey_count(player: User) -> int:
    return passkeys.passkeys_of(player).count()
