from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from accounts import following
from accounts.decorators import player_action, previous_page
from accounts.http import player_or_404
from accounts.models import User
from accounts.presses import carried


@require_safe
@never_cache
def button(request: HttpRequest, name: str) -> HttpResponse:
    """A result loads it by htmx. Its player may have been renamed or deleted since."""
    return render(request, "accounts/follow.html", {"subject": User.objects.named(name).first(), "is_opponent": True})


@carried(lambda name: _("Once you are in, you follow %(name)s.") % {"name": name})
@player_action
def follow(request: HttpRequest, player: User, name: str) -> HttpResponse:
    following.follow(player, player_or_404(name))
    return redirect(previous_page(request))


@player_action
def unfollow(request: HttpRequest, player: User, name: str) -> HttpResponse:
    following.unfollow(player, player_or_404(name))
    return redirect(previous_page(request))
