from typing import Any

from allauth.account import views as allauth
from allauth.account.adapter import get_adapter
from django.conf import settings
from django.contrib import messages
from django.core.exceptions import ValidationError
from django.db import IntegrityError
from django.forms import Form
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils import translation
from django.utils.translation import gettext as _
from django.views import View, i18n
from django.views.decorators.http import require_POST, require_safe

from accounts.authentication import free_name_like
from accounts.decorators import player_action, player_page, viewer_of
from accounts.forms import PreferencesForm
from accounts.models import User
from accounts.names import LONGEST_TYPED, as_at_sign_up, fold
from accounts.notices import inbox as notices
from accounts.players.badges import Badge
from accounts.players.faces import FACES
from accounts.players.sanctions import open_to_sanctioned
from config.web.refusals import Refusal


class _SaysWhoIsLoggedIn(View):
    """Warns if another tab has logged in to a different account meanwhile. allauth silently ignores the form then."""

    def dispatch(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        player, typed = viewer_of(request), request.POST.get("login") or request.POST.get("username")
        if player and typed and fold(as_at_sign_up(typed[:LONGEST_TYPED])) != player.name_key:
            words = _("This browser is already logged in as %(name)s. Log out first to use another account.")
            messages.warning(request, words % {"name": player})
        return super().dispatch(request, *args, **kwargs)


class LoginView(_SaysWhoIsLoggedIn, allauth.LoginView):
    pass


class SignupView(_SaysWhoIsLoggedIn, allauth.SignupView):
    def form_valid(self, form: Form) -> HttpResponse:
        try:
            return super().form_valid(form)
        except IntegrityError:  # two people chose the same name at the same moment
            form.add_error("username", get_adapter().validation_error("username_taken"))
            return self.render_to_response(self.get_context_data(form=form))


@require_safe
def check_name(request: HttpRequest) -> HttpResponse:
    """Tells the sign-up form whether a name is free, while it is being typed."""
    name = request.GET.get("username", "").strip()[:LONGEST_TYPED]
    try:
        context: dict[str, object] = {"is_free": name and get_adapter().clean_username(name)}
    except ValidationError as error:
        why = _("A name cannot have spaces.") if " " in name else error.messages[0]
        context = {"error": why, "name": name, "suggestion": free_name_like(name)}
    return render(request, "account/name_check.html", context)


@open_to_sanctioned
@require_POST
def set_language(request: HttpRequest) -> HttpResponse:
    player, language = viewer_of(request), request.POST.get("language")
    if player and language in dict(settings.LANGUAGES):
        User.objects.filter(pk=player.pk).update(language=language)
    return i18n.set_language(request)


@player_page
def account(request: HttpRequest, player: User) -> HttpResponse:
    form = PreferencesForm(player, request.POST if request.method == "POST" else None)
    if form.is_valid():
        request.COOKIES.pop(settings.LANGUAGE_COOKIE_NAME, None)  # Otherwise it would override Accept-Language.
        of_browser = translation.get_language_from_request(request)
        User.objects.filter(pk=player.pk).update(browser_language=of_browser, **form.cleaned_data)
        with translation.override(form.cleaned_data["language"] or of_browser):
            messages.success(request, _("Saved."))
        response = redirect("account")
        response.delete_cookie(settings.LANGUAGE_COOKIE_NAME)
        return response
    blocks = player.blocks.select_related("blocked__rating", "blocked__owner").order_by("blocked__name_key")
    blocked = [(Badge.of(block.blocked), block.blocked) for block in blocks]
    follows = player.follows.select_related("followed__rating").order_by("followed__name_key")
    followed = [Badge.of(each.followed) for each in follows]
    context = {"form": form, "faces": _faces_for(player), "blocked": blocked, "followed": followed}
    return render(request, "accounts/account.html", context)


def _faces_for(player: User) -> list[tuple[Badge, str, bool]]:
    """The player as they would look with each face and with none, each with its label and whether it is theirs."""
    now, labels = Badge.of(player), {"": _("No face, only my initial"), **FACES}
    looks = {now._replace(chosen_face=key): str(label) for key, label in labels.items()}
    return [(look, label, look.face == now.face) for look, label in looks.items()]


@player_action
def pick_face(request: HttpRequest, player: User) -> HttpResponse:
    face = request.POST.get("face", "")
    if face and face not in FACES:
        raise Refusal("no_such_face", _("That is not one of the faces."))
    # The filter keeps a late request from giving a face to an account that has just been deleted.
    User.objects.registered().filter(pk=player.pk).update(face=face)
    messages.success(request, _("Saved."))
    return redirect(f"{reverse('account')}#face")


@player_page
def inbox(request: HttpRequest, player: User) -> HttpResponse:
    latest = list(player.notices.select_related("actor").order_by("-pk")[: notices.INBOX_SIZE])
    # The page reloads its list by itself, and what was new on opening it stays marked.
    marked = request.GET.getlist("new")
    new = [notice.pk for notice in latest if not notice.read or str(notice.pk) in marked]
    return render(request, "accounts/inbox.html", {"notices": notices.with_refusals(latest, player), "new": new})
