from django import forms
from django.utils.translation import gettext_lazy as _

from accounts.middleware import time_zones
from lobby.tournaments.forms import NameField


class GroupForm(forms.Form):
    name = NameField(_("Name of the group"))


class SettingsForm(GroupForm):
    time_zone = forms.ChoiceField(
        label=_("Time zone"),
        help_text=_("Each month ends at midnight there. Past months stay as they are."),
        choices=lambda: [(zone, zone) for zone in sorted(time_zones())],
    )
