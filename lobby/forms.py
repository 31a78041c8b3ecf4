import secrets
from dataclasses import asdict, replace
from typing import Any, Self

from django import forms
from django.db.models import TextChoices
from django.utils.translation import gettext_lazy as _

from accounts.models import User
from accounts.players import search
from config.web.fields import NameInput
from duels.models.terms import Clock, Terms
from duels.rules.card import BONUS_CHOICES
from lobby.services.challenges import default_clock

MOST_ALIKE = 3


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


class PlayerField(forms.CharField):
    """Takes a name, with autocompletion, and cleans it to that player."""

    def __init__(self, label: Any, required: bool) -> None:
        super().__init__(label=label, required=required, max_length=40, widget=NameInput("name_suggestions"))

    def clean(self, value: Any) -> User | None:
        name = super().clean(value)
        if not name:
            return None
        if player := User.objects.named(name).select_related("rating").first():
            return player
        found = search.find(User.objects.active_people().select_related("rating"), name, MOST_ALIKE)
        if found and found[0].name_key in search.spellings(name):  # A typed space stands for "_" or "-".
            return found[0]
        if found:
            message = _("No player has that name. Did you mean %(names)s?")
            raise forms.ValidationError(message, params={"names": ", ".join(map(str, found))})
        raise forms.ValidationError(_("No player has that name."))


class RequestKeyField(forms.SlugField):
    """An idempotency key, so that a form sent twice opens one table or makes one challenge.

    A malformed key is ignored, because a player could neither see nor correct an error in a hidden field.
    """

    widget = forms.HiddenInput

    def clean(self, value: Any) -> Any:
        try:
            return super().clean(value)
        except forms.ValidationError:
            return ""


class InvitationForm(forms.Form):
    invite = PlayerField(_("Invite a player"), required=True)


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


class ChallengeForm(TermsForm):
    request_key = RequestKeyField(required=False, max_length=64)

    @classmethod
    def filled_in(cls, terms: Terms) -> Self:
        return cls(initial=asdict(terms) | {"request_key": secrets.token_hex(8)})

    def terms_against(self, opponent: User | None) -> Terms:
        return replace(self.terms, clock=self.cleaned_data["clock"] or default_clock(opponent))


class Against(TextChoices):
    ANYONE = "anyone", _("Anyone")
    PLAYER = "player", _("A player")
    LINK = "link", _("By link")


class NewGameForm(ChallengeForm):
    against = forms.ChoiceField(
        label=_("Against whom?"), choices=Against, initial=Against.ANYONE, required=False, widget=forms.RadioSelect
    )
    opponent = PlayerField(_("Their name"), required=False)

    def clean_against(self) -> str:
        return str(self.cleaned_data["against"] or Against.ANYONE)

    def clean(self) -> None:
        """A field that belongs to another answer to "Against whom?" is hidden, so what it holds is ignored."""
        against = self.cleaned_data.get("against")
        for name, belongs_to in [("max_strength", Against.ANYONE), ("opponent", Against.PLAYER)]:
            if against != belongs_to:
                self.errors.pop(name, None)
                self.cleaned_data[name] = None
        if against == Against.PLAYER and not (self.cleaned_data.get("opponent") or self.has_error("opponent")):
            self.add_error("opponent", _("Type the name of the player whom you challenge."))
