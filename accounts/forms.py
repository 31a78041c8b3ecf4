from typing import Any, ClassVar

from allauth.account import forms as allauth
from allauth.account.models import EmailAddress
from allauth.core import context
from allauth.mfa.base import forms as second_factor
from allauth.mfa.totp.forms import ActivateTOTPForm
from django import forms
from django.conf import settings
from django.http import QueryDict
from django.utils.crypto import constant_time_compare
from django.utils.functional import Promise
from django.utils.translation import gettext_lazy as _

from accounts.authentication import free_name_like
from accounts.login import passkeys
from accounts.login.passwords import SHORTEST
from accounts.middleware import time_zones
from accounts.models import Topic, User
from accounts.names import LONGEST_TYPED, fold
from accounts.notices.mail import channel as mail
from config.discovery import defined_in
from config.web import limits


class OwnLabels:
    """Replaces the labels of django-allauth's fields with those in `labels`."""

    labels: ClassVar[dict[str, "str | Promise"]]
    fields: dict[str, forms.Field]

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        for name, label in self.labels.items():
            self.fields[name].label = str(label)


class LoginForm(allauth.LoginForm):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        # A name can be typed as it was at sign-up, before it was shortened.
        widget = self.fields["login"].widget
        self.fields["login"] = forms.CharField(label=_("Name"), widget=widget, max_length=LONGEST_TYPED)


class AddEmailForm(OwnLabels, allauth.AddEmailForm):
    labels = {"email": _("E-mail address")}


class ResetPasswordForm(OwnLabels, allauth.ResetPasswordForm):
    labels = AddEmailForm.labels

    def clean_email(self) -> str:
        """Finds only accounts that have verified the address, because anybody can add a stranger's to their own."""
        address = super().clean_email()
        self.users = list(User.objects.filter(emailaddress__email=address, emailaddress__verified=True))
        return address


class ResetPasswordKeyForm(OwnLabels, allauth.ResetPasswordKeyForm):
    labels = {"password1": _("New password"), "password2": _("New password (again)")}


class ChangePasswordForm(OwnLabels, allauth.ChangePasswordForm):
    labels = {"oldpassword": _("Current password"), **ResetPasswordKeyForm.labels}

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        assert isinstance(self.user, User)
        if passkeys.just_used(context.request, self.user):  # This is the way back for a forgotten password.
            del self.fields["oldpassword"]


class SignupForm(OwnLabels, allauth.SignupForm):
    labels = {"username": _("Name"), "email": _("E-mail address")}

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["username"].help_text = _("3 to 20 letters, digits, _ or -. Everyone will see it.")
        self.fields["email"].help_text = _("Once it is verified, it can reset a forgotten password.")
        if mail.is_off():
            del self.fields["email"]
        if settings.SIGNUP_CODE:
            self.fields["code"] = forms.CharField(
                label=_("Club code"), help_text=_("This site is for a club. Ask whoever invited you."), max_length=200
            )
            self.fields["code"].widget.attrs["autocomplete"] = "off"
        self.fields["username"].widget.attrs.update(autocapitalize="none", autocorrect="off", spellcheck="false")
        self.fields["password1"].widget.attrs["minlength"] = SHORTEST

    @property
    def suggestion(self) -> str:
        return free_name_like(self.data.get("username", "")[:LONGEST_TYPED]) if "username" in self.errors else ""

    def clean_code(self) -> None:
        if not constant_time_compare(fold(self.cleaned_data["code"]), fold(settings.SIGNUP_CODE)):
            raise forms.ValidationError(_("That is not this club's code."))


class SecondFactorSetUpForm(ActivateTOTPForm):
    """Keeps the secret key across reloads. Unbound, allauth's form would replace the one in the player's app."""

    def __init__(self, *args: Any, data: Any = None, **kwargs: Any) -> None:
        super().__init__(*args, data=data or {}, **kwargs)
        self.is_bound = data is not None


class CodeForm(second_factor.AuthenticateForm):
    """Asks for the second factor's code on a page that also has another form."""

    def __init__(self, player: User, data: QueryDict | None = None) -> None:
        super().__init__(data, user=player)
        self.fields["code"].help_text = _("Enter the code from your authenticator app, or a recovery code.")


class PreferencesForm(forms.Form):
    language = forms.ChoiceField(
        label=_("Language"), required=False, choices=[("", _("As in my browser")), *settings.LANGUAGES]
    )
    time_zone = forms.ChoiceField(
        label=_("Time zone"),
        required=False,
        choices=lambda: [("", _("As in my browser")), *((zone, zone) for zone in sorted(time_zones()))],
    )
    wants_mail = forms.BooleanField(label=_("Tell me by e-mail too"), required=False)

    def __init__(self, player: User, data: QueryDict | None = None) -> None:
        super().__init__(data, initial={name: getattr(player, name) for name in self.base_fields})
        self.offers_mail = not mail.is_off()
        if not self.offers_mail:
            del self.fields["wants_mail"]
        elif not EmailAddress.objects.get_verified(player):
            self.fields["wants_mail"].disabled = True
            self.fields["wants_mail"].help_text = _("This needs a verified e-mail address.")
        self._muted = player.muted

    @property
    def topics(self) -> list[tuple["str | Promise", list[tuple[str, bool]]]]:
        """Each topic's label, with a checkbox for push and one for mail, as (value, is ticked)."""
        channels = ("push", "mail") if self.offers_mail else ("push",)
        return [
            (topic.label, [(key, key not in self._muted) for key in map(topic.key, channels)])
            for topic in sorted(defined_in("notices", Topic).values(), key=lambda topic: topic.order)
        ]

    def clean(self) -> None:
        """Turns the unticked checkboxes into `muted`. A choice that the form did not show stays as it is."""
        if isinstance(self.data, QueryDict) and "topics" in self.data:
            offered = [key for _label, boxes in self.topics for key, _is_on in boxes]
            unticked = [key for key in offered if key not in self.data.getlist("topics")]
            self.cleaned_data["muted"] = [key for key in self._muted if key not in offered] + unticked


class DeletionForm(forms.Form):
    password = forms.CharField(
        label=_("Your password"), strip=False, widget=forms.PasswordInput({"autocomplete": "current-password"})
    )

    def __init__(self, player: User, data: QueryDict | None = None) -> None:
        super().__init__(data)
        self.player = player

    def clean_password(self) -> None:
        if not limits.PASSWORD_CHECKS.allows(self.player.pk):
            raise forms.ValidationError(_("Too many wrong passwords. Try again in a few minutes."))
        if not self.player.check_password(self.cleaned_data["password"]):
            raise forms.ValidationError(_("That is not your password."))
