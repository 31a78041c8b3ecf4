from typing import Any

from allauth.account import forms as allauth
from django.utils.translation import gettext_lazy as _


class SignupForm(allauth.SignupForm):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["username"].label = _("Name")
        self.fields["username"].help_text = _("3 to 20 letters, digits, _ or -. Everyone will see it.")
        self.fields["password1"].help_text = _("At least 8 characters, and not a common one.")
        self.fields["email"].label = _("E-mail address (optional)")
        self.fields["email"].help_text = _("Without it, a forgotten password cannot be reset.")
        self.order_fields(["username", "password1", "password2", "email"])
