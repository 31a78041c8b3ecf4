from typing import Any

from django import forms
from django.urls import reverse_lazy
from django.utils.text import normalize_newlines


class MultilineField(forms.CharField):
    """A text field that counts a line break as one character. Browsers count it as one too, but send two."""

    def to_python(self, value: Any) -> str:
        return normalize_newlines(super().to_python(value) or "")


class NameInput(forms.TextInput):
    """An input for a player's name. `route` fills the page's `<datalist id="names">` with suggestions."""

    def __init__(self, route: str) -> None:
        completion = {"list": "names", "hx-get": reverse_lazy(route), "hx-target": "#names", "hx-swap": "innerHTML"}
        typing = {
            "hx-trigger": "input changed delay:200ms, focus once",
            "autocomplete": "off",
            "autocapitalize": "none",
        }
        super().__init__(completion | typing)
