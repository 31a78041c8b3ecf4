"""The forms that take a passkey's answer from the browser. allauth checks its signature."""

import json
import struct
from typing import Any

from allauth.mfa.webauthn import forms as allauth
from allauth.mfa.webauthn.internal import auth
from django import forms

# allauth and fido2 let these through when an answer is malformed.
_MALFORMED = (ArithmeticError, AttributeError, LookupError, RecursionError, TypeError, ValueError, struct.error)


class _RefusesMalformed(forms.Form):
    def is_valid(self) -> bool:
        try:
            return super().is_valid()
        except _MALFORMED:
            return False


class NewPasskeyForm(_RefusesMalformed):
    credential = forms.JSONField()

    def clean_credential(self) -> dict[str, Any]:
        """Keeps only what logging in needs, so that the answer cannot carry anything else into the database."""
        answer = self.cleaned_data["credential"]
        parsed = auth.parse_registration_response(answer)
        auth.complete_registration(answer)
        kept: dict[str, Any] = json.loads(json.dumps(dict(parsed), default=dict))
        return {key: kept[key] for key in ("id", "rawId", "type", "response")}


class LoginForm(_RefusesMalformed, allauth.LoginWebAuthnForm):
    pass


class ProofForm(_RefusesMalformed, allauth.ReauthenticateWebAuthnForm):
    pass
