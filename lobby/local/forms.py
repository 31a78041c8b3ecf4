import re
import unicodedata
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

LONGEST_NAME = 30
_DIRECTION_CONTROLS = re.compile("[\u202a-\u202e\u2066-\u2069]")  # They would reverse the words after the name.


class TypedNameField(forms.CharField):
    """Any text on one line. It is no account's name, so it need not follow the rules for those."""

    def __init__(self, label: Any, enter_key: str) -> None:
        typing = {"autocomplete": "off", "autocapitalize": "words", "spellcheck": "false", "enterkeyhint": enter_key}
        super().__init__(label=label, max_length=LONGEST_NAME, widget=forms.TextInput(typing))

    def to_python(self, value: Any) -> str:
        text = unicodedata.normalize("NFC", _DIRECTION_CONTROLS.sub("", super().to_python(value) or ""))
        is_visible = any(character.isprintable() and not character.isspace() for character in text)
        return " ".join(text.split()) if is_visible else ""


class NamesForm(forms.Form):
    first = TypedNameField(_("Who plays first"), "next")
    second = TypedNameField(_("Who plays second"), "go")

    def clean_second(self) -> str:
        second: str = self.cleaned_data["second"]
        if second.casefold() == self.cleaned_data.get("first", "").casefold():
            raise forms.ValidationError(_("Type two different names, so that you can tell who has won."))
        return second
