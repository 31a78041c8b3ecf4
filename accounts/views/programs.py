"""The page on which a player makes and manages their programs."""

from allauth.account.adapter import get_adapter
from django import forms
from django.conf import settings
from django.contrib import messages
from django.db import IntegrityError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from accounts.decorators import player_action, player_page
from accounts.models import User
from accounts.names import MAX_LENGTH
from accounts.players.badges import Badge
from accounts.programs import services
from accounts.programs.tokens import hash_of
from config.live.presence import presence
from config.web.refusals import Refusal, why_not

# A cookie carries a new token across the redirect, because the session would write it into the database.
TOKEN_COOKIE = "new_token"
_SECONDS_TO_ARRIVE = 60


class ProgramForm(forms.Form):
    name = forms.CharField(
        label=_("The program's name"),
        max_length=MAX_LENGTH,
        widget=forms.TextInput({"autocomplete": "off", "autocapitalize": "none", "spellcheck": "false"}),
    )

    def clean_name(self) -> str:
        return get_adapter().clean_username(self.cleaned_data["name"])


@player_page
def my_programs(request: HttpRequest, player: User) -> HttpResponse:
    form = ProgramForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        try:
            return _show_once(*services.create(player, form.cleaned_data["name"]))
        except IntegrityError:  # Somebody else took the name at the same moment.
            form.add_error("name", get_adapter().validation_error("username_taken"))
        except Refusal as refusal:
            messages.error(request, str(refusal))
    token, programs = request.COOKIES.get(TOKEN_COOKIE, ""), services.programs_of(player)
    rows = [
        {"id": each.pk, "player": Badge.of(each), "is_online": presence.has(each.pk), "access": each.access}
        | {"token": token if each.access.token_hash == hash_of(token) else ""}
        for each in programs
    ]
    context = {"form": form, "programs": rows, "why_not": why_not(services.check_may_create, player)}
    response = render(request, "accounts/programs.html", context)
    if token:
        response.delete_cookie(TOKEN_COOKIE, reverse("programs"))
    return response


def _show_once(program: User, token: str) -> HttpResponse:
    path, secure = reverse("programs"), settings.SESSION_COOKIE_SECURE
    response = redirect(f"{path}#program-{program.pk}")
    response.set_cookie(
        TOKEN_COOKIE, token, _SECONDS_TO_ARRIVE, path=path, secure=secure, httponly=True, samesite="Lax"
    )
    return response


@player_action
def replace_token(request: HttpRequest, player: User, program_id: int) -> HttpResponse:
    program = _program_of(player, program_id)
    return _show_once(program, services.replace_token(program))


@player_action
def set_takes_challenges(request: HttpRequest, player: User, program_id: int) -> HttpResponse:
    services.set_takes_challenges(_program_of(player, program_id), "open" in request.POST)
    messages.success(request, _("Saved."))
    return redirect("programs")


@player_action
def delete(request: HttpRequest, player: User, program_id: int) -> HttpResponse:
    services.delete(_program_of(player, program_id))
    messages.success(request, _("The program is deleted."))
    return redirect("programs")


def _program_of(owner: User, program_id: int) -> User:
    if program := services.programs_of(owner).filter(pk=program_id).first():
        return program
    raise Refusal("no_such_program", _("You have no such program. It may have been deleted."))
