import secrets
from dataclasses import asdict
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from accounts.models import User
from config.web.fields import NameInput
from duels.models.terms import Clock, Terms
from duels.rules.card import BONUS_CHOICES


def _radio_field(label: Any, choices: Any, coerce: Any = int) -> forms.TypedChoiceField:
    """A row of radio buttons. If a request omits the field, `TermsForm.terms` uses the default."""
    return forms.TypedChoiceField(
        label=label,
        choices=choices,
        coerce=coerce,
        required=False,
        empty_value=None,
        widget=forms.RadioSelect,
    )


class InviteeField(forms.CharField):
    """Takes a name, with autocompletion, and cleans it to that player."""

    def __init__(self, label: Any, required: bool) -> None:
        super().__init__(label=label, required=required, max_length=40, widget=NameInput("name_suggestions"))

    def clean(self, value: Any) -> User | None:
        name = super().clean(value)
        player = User.objects.named(name).select_related("rating").first() if name else None
        if name and not player:
            raise forms.ValidationError(_("No player has that name."))
        return player


class RequestKeyField(forms.SlugField):
    """An idempotency key, so that a form sent twice opens one table.

    A malformed key is ignored, because a player could neither see nor correct an error in a hidden field.
    """

    widget = forms.HiddenInput

    def clean(self, value: Any) -> Any:
        try:
            return super().clean(value)
        except forms.ValidationError:
            return ""


class InvitationForm(forms.Form):
    invite = InviteeField(_("Invite a player"), required=True)


class TermsForm(forms.Form):
    max_strength = forms.IntegerField(
        label=_("Maximum opponent strength"),
        required=False,
        min_value=0,
        max_value=9999,
        widget=forms.NumberInput({"placeholder": _("No limit"), "inputmode": "numeric"}),
    )
    rated = _radio_field(_("Kind of duel"), [(True, _("Rated")), (False, _("Casual"))], lambda text: text == "True")
    clock = _radio_field(_("Time for each card"), Clock.choices)
    bonus_from = _radio_field(_("Bonus from"), [(points, str(points)) for points in BONUS_CHOICES])
    jokers = _radio_field(_("Jokers"), [(3, _("Three")), (0, _("None"))])
    blind = forms.BooleanField(
        label=_("Blind"), required=False, help_text=_("You see the other card only once yours is finished.")
    )

    @property
    def terms(self) -> Terms:
        return Terms.of({name: value for name, value in self.cleaned_data.items() if value is not None})


class NewGameForm(TermsForm):
    invite = InviteeField(_("Invite a player (optional)"), required=False)
    request_key = RequestKeyField(required=False, max_length=64)

    @classmethod
    def filled_in(cls, terms: Terms, invitee_name: str = "") -> "NewGameForm":
        return cls(initial=asdict(terms) | {"invite": invitee_name, "request_key": secrets.token_hex(8)})
