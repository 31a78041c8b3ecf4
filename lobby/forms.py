import secrets
from dataclasses import asdict
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from accounts.models import User
from duels.rules.card import BONUS_CHOICES
from duels.terms import Clock, Terms


def _choice(label: Any, choices: Any, coerce: Any = int) -> forms.TypedChoiceField:
    """A row of radio buttons. Left out of a request, it takes its default."""
    return forms.TypedChoiceField(
        label=label,
        choices=choices,
        coerce=coerce,
        required=False,
        empty_value=None,
        widget=forms.RadioSelect,
    )


class NewGameForm(forms.Form):
    max_strength = forms.IntegerField(
        label=_("Maximum opponent strength"),
        required=False,
        min_value=0,
        max_value=9999,
        widget=forms.NumberInput({"placeholder": _("No limit"), "inputmode": "numeric"}),
    )
    rated = _choice(_("Kind of duel"), [(True, _("Rated")), (False, _("Casual"))], lambda text: text == "True")
    clock = _choice(_("Time for each card"), Clock.choices)
    bonus_from = _choice(_("Bonus from"), [(points, str(points)) for points in BONUS_CHOICES])
    jokers = _choice(_("Jokers"), [(3, _("Three")), (0, _("None"))])
    request_key = forms.SlugField(required=False, max_length=64, widget=forms.HiddenInput)

    @classmethod
    def remembered_by(cls, player: User) -> "NewGameForm":
        return cls(initial=asdict(Terms.of(player.last_terms)) | {"request_key": secrets.token_hex(8)})

    @property
    def terms(self) -> Terms:
        return Terms.of({name: value for name, value in self.cleaned_data.items() if value is not None})
