"""Handles sessions that began before the second factor was set up. allauth asks for a code only at login."""

from allauth.account.authentication import get_authentication_records
from allauth.mfa.utils import is_mfa_enabled
from django.contrib.auth import update_session_auth_hash
from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse

from accounts.models import User

SET_UP_HERE = "second_factor_set_up_here"


def end_other_sessions(request: HttpRequest, player: User) -> None:
    player.session_epoch += 1
    player.save(update_fields=["session_epoch"])
    update_session_auth_hash(request, player)


def require_code(request: HttpRequest, player: User) -> HttpResponse | None:
    """Redirects to the prompt if this session never gave a code. One stored by an earlier version may not have."""
    if request.session.get(SET_UP_HERE) or not is_mfa_enabled(player):
        return None
    if any(record["method"] == "mfa" for record in get_authentication_records(request, player)):
        return None
    return redirect_to_login(request.get_full_path(), "mfa_reauthenticate")
