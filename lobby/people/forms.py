from django import forms
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from accounts.players import search

_AS_TYPED = {"autocomplete": "off", "autocapitalize": "none", "autocorrect": "off", "spellcheck": "false"}


class SearchForm(forms.Form):
    q = forms.CharField(
        label=_("Search for a player"),
        required=False,
        max_length=40,
        widget=forms.SearchInput({"placeholder": _("Any part of a name"), **_AS_TYPED}),
    )

    def __init__(self, request: HttpRequest) -> None:
        super().__init__(request.GET)
        self.request = request

    def clean_q(self) -> str:
        typed: str = self.cleaned_data["q"]
        if typed and not search.is_within_limit(self.request):
            raise forms.ValidationError(search.TOO_MANY)
        return typed
