import unicodedata
from datetime import datetime, timedelta
from typing import Any

from django import forms
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from accounts.models.measures import LONGEST_TITLE
from lobby.forms import TermsForm
from lobby.tournaments.models import MOST_ROUNDS
from lobby.tournaments.rules.timing import Length

LATEST_START = timedelta(days=90)
_JOINER = "\N{ZERO WIDTH JOINER}"  # part of many emoji


def _is_invisible(character: str) -> bool:
    return unicodedata.category(character) in ("Cc", "Cf", "Cs") or unicodedata.name(character, "").endswith("FILLER")


class NameField(forms.CharField):
    def __init__(self, label: Any) -> None:
        super().__init__(label=label, max_length=LONGEST_TITLE, widget=forms.TextInput({"autocomplete": "off"}))

    def to_python(self, value: Any) -> str:
        return " ".join(unicodedata.normalize("NFC", super().to_python(value) or "").split())

    def validate(self, value: str) -> None:
        super().validate(value)
        if any(map(_is_invisible, value.replace(_JOINER, ""))):
            raise forms.ValidationError(_("That name has invisible characters. Type it afresh."))
        if not any(each.isalnum() for each in value):
            raise forms.ValidationError(_("A name needs a letter or a digit."))


class PlanForm(TermsForm):
    """The fields that decide how long a tournament takes."""

    rounds = forms.IntegerField(
        label=_("Rounds"), min_value=1, max_value=MOST_ROUNDS, widget=forms.NumberInput({"inputmode": "numeric"})
    )

    @property
    def length(self) -> Length | None:
        if not self.is_bound:
            return Length.of(self.initial["rounds"], self.initial["clock"])
        return None if self.has_error("rounds") else Length.of(self.cleaned_data["rounds"], self.terms.clock)


class TournamentForm(PlanForm):
    name = NameField(_("Name of the tournament"))
    starts_at = forms.DateTimeField(
        label=_("Start (optional)"),
        required=False,
        help_text=_("Left empty, it starts when you say so."),
        widget=forms.DateTimeInput({"type": "datetime-local"}),
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["max_strength"].label = _("Maximum strength to join")

    def clean_starts_at(self) -> datetime | None:
        starts_at: datetime | None = self.cleaned_data["starts_at"]
        now = timezone.now()
        if starts_at and not now < starts_at <= now + LATEST_START:
            values = {"days": LATEST_START.days, "zone": timezone.get_current_timezone_name()}
            raise forms.ValidationError(_("Choose a time within the next %(days)d days (%(zone)s)."), params=values)
        return starts_at
