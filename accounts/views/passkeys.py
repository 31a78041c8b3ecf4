"""The pages of passkeys. At each, `passkeys.js` first asks for a challenge as JSON, and then posts the answer."""

from typing import Any

from allauth.account.adapter import get_adapter
from allauth.account.decorators import reauthentication_required
from allauth.account.utils import passthrough_next_redirect_url
from allauth.mfa.webauthn import views as allauth
from allauth.mfa.webauthn.internal import auth
from django.contrib import messages
from django.forms import Form
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from accounts.decorators import player_page
from accounts.login import passkeys
from accounts.login.passkey_forms import LoginForm, NewPasskeyForm, ProofForm
from accounts.login.reauthentication import Prompt
from accounts.login.second_factor import require_code
from accounts.models import User
from config.web.limits import Limit, network_of
from config.web.refusals import Refusal, why_not

_CHALLENGES = Limit("passkey_challenges", 300, 60)
_REFUSED = _("That passkey did not work. It may have been removed from its account. Try again, or log in another way.")


@player_page
@reauthentication_required
def my_passkeys(request: HttpRequest, player: User) -> HttpResponse:
    if to_the_prompt := require_code(request, player):
        return to_the_prompt
    if request.method == "POST":
        try:
            messages.success(request, _remove(request, player) if "remove" in request.POST else _add(request, player))
        except Refusal as refusal:
            messages.error(request, str(refusal))
        return redirect("passkeys")
    if get_adapter().is_ajax(request):
        return JsonResponse({"creation_options": auth.begin_registration(player, passwordless=True)})
    context = {"passkeys": passkeys.passkeys_of(player), "why_not": why_not(passkeys.check_has_room, player)}
    return render(request, "accounts/passkeys/page.html", context)


def _add(request: HttpRequest, player: User) -> str:
    form = NewPasskeyForm(request.POST)
    if not form.is_valid():
        raise Refusal("bad_passkey", _("The passkey was not added. Please try again."))
    passkeys.add(player, form.cleaned_data["credential"])
    return str(_("Your passkey is ready. You can log in with it, even if you forget your password."))


def _remove(request: HttpRequest, player: User) -> str:
    passkeys.remove(request, player, request.POST["remove"])
    return str(_("The passkey is removed, and your other devices are logged out."))


class PasskeyLogin(allauth.LoginWebAuthnView):
    form_class = LoginForm

    def get(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        """Each challenge is stored in a session, and allauth limits only the answers."""
        if not _CHALLENGES.allows(network_of(request.META["REMOTE_ADDR"])):
            return _CHALLENGES.refusal_page(request, "429.html")
        return super().get(request, *args, **kwargs)

    def _redirect_to_pending_stage(self, request: HttpRequest, stage: object) -> None:
        """A passkey can also finish a login that waits for the second factor's code."""

    def form_invalid(self, form: Form) -> HttpResponse:
        messages.error(self.request, _REFUSED)
        return redirect(passthrough_next_redirect_url(self.request, reverse("account_login"), "next"))


class PasskeyPrompt(Prompt, allauth.ReauthenticateWebAuthnView):
    """It has no page. Its button is on the pages that ask for the password or the code."""

    form_class = ProofForm

    def get(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        if get_adapter().is_ajax(request):
            return JsonResponse({"request_options": auth.begin_authentication(request.user)})  # type: ignore[arg-type]
        return self._to_the_usual_prompt()

    def form_invalid(self, form: Form) -> HttpResponse:
        messages.error(self.request, _("That passkey did not work. Try again, or confirm in another way."))
        return self._to_the_usual_prompt()

    def _to_the_usual_prompt(self) -> HttpResponse:
        prompt = get_adapter().get_reauthentication_methods(self.request.user)[0]["url"]
        return redirect(f"{prompt}?{self.request.GET.urlencode()}")
