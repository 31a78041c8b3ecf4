from django import template
from django.http import HttpRequest

from accounts.decorators import viewer_of
from accounts.login import passkeys

register = template.Library()
register.filter("allows_passkeys", passkeys.work_at)


@register.filter
def passkey_count(request: HttpRequest) -> int:
    player = viewer_of(request)
    return passkeys.passkeys_of(player).count() if player else 0
