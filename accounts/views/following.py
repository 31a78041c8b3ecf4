from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from accounts.decorators import player_action, player_or_404
from accounts.models import User
from accounts.players import following
from accounts.sessions.pending_actions import resumes_after_login
from config.web.http import previous_page


@require_safe
@never_cache
def button(request: HttpRequest, name: str) -> HttpResponse:
    """The Follow button that a duel's result loads by htmx. The player may have been renamed or deleted since."""
    return render(request, "accounts/follow.html", {"subject": User.objects.named(name).first(), "is_opponent": True})


@resumes_after_login(lambda name: _("Once you are in, you follow %(name)s.") % {"name": name})
@player_action
def follow(request: HttpRequest, player: User, name: str) -> HttpResponse:
    following.follow(player, player_or_404(name))
    return redirect(previous_page(request))


@player_action
def unfollow(request: HttpRequest, player: User, name: str) -> HttpResponse:
    following.unfollow(player, player_or_404(name))
    return redirect(previous_page(request))
