"""Downloading and deleting one's data."""

from allauth.account.decorators import reauthentication_required
from allauth.mfa.utils import is_mfa_enabled
from django.contrib import auth, messages
from django.http import HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import redirect, render
from django.utils import translation
from django.utils.translation import gettext as _

from accounts.decorators import player_page
from accounts.forms import CodeForm, DeletionForm
from accounts.login import passkeys
from accounts.login.reauthentication import forget_waiting_actions
from accounts.models import User
from accounts.players.data import erase, export_as_json
from accounts.players.sanctions import open_to_sanctioned
from accounts.signals import account_erased
from config.server.background import background
from config.web import limits
from config.web.http import home, streamed


@open_to_sanctioned
@player_page
@reauthentication_required
def start_download(request: HttpRequest, player: User) -> HttpResponse:
    """A page that starts the download. After a redirect to the file, the password form would stay on screen."""
    return render(request, "accounts/download.html")


@open_to_sanctioned
@player_page
@reauthentication_required
def download(request: HttpRequest, player: User) -> HttpResponseBase:
    if not limits.DOWNLOADS.allows(player.pk):
        why = _("You can download your data %(times)d times in an hour. Try again later.")
        return limits.DOWNLOADS.refusal_page(request, "429.html", why=why % {"times": limits.DOWNLOADS.times})
    attachment = {"Content-Disposition": 'attachment; filename="duelo-data.json"'}
    if not background.is_in_use:  # under WSGI, or the test client
        return HttpResponse(export_as_json(player.pk, request.LANGUAGE_CODE), "application/json", headers=attachment)
    pieces = background.stream(player.pk, export_as_json, player.pk, request.LANGUAGE_CODE)
    return streamed(pieces, "application/json", attachment)


@open_to_sanctioned
@player_page
def delete_account(request: HttpRequest, player: User) -> HttpResponse:
    data = request.POST if request.method == "POST" else None
    form = code_form = None
    if passkeys.just_used(request, player):
        is_confirmed = request.method == "POST"
    else:
        form = DeletionForm(player, data)
        is_confirmed = form.is_valid()
        if is_mfa_enabled(player):
            code_form = CodeForm(player, data if is_confirmed else None)  # checking a code uses it up
            is_confirmed = code_form.is_valid()
    if not is_confirmed:
        return render(request, "accounts/delete.html", {"form": form, "code_form": code_form})
    erase(player)
    forget_waiting_actions(player.pk)
    account_erased.send(User, player=player)
    auth.logout(request)
    with translation.override(translation.get_language_from_request(request)):  # The account's language is gone.
        messages.success(request, _("Your account is deleted. Thank you for playing."))
    return redirect(home())
