"""django-allauth asks for the second factor at login only, so a session from before it was turned on has shown none."""

from allauth.account.authentication import get_authentication_records
from allauth.mfa.utils import is_mfa_enabled
from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse

from accounts.models import User

SET_UP_HERE = "second_factor_set_up_here"


def ask_if_not_shown(request: HttpRequest, player: User) -> HttpResponse | None:
    if request.session.get(SET_UP_HERE) or not is_mfa_enabled(player):
        return None
    if any(record["method"] == "mfa" for record in get_authentication_records(request, player)):
        return None
    return redirect_to_login(request.get_full_path(), "mfa_reauthenticate")
