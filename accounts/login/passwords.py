"""Django's checks of a new password, in the site's own words."""

from django.contrib.auth import password_validation as checks
from django.core.exceptions import ValidationError
from django.utils.translation import gettext_lazy as _

from accounts.models import User

SHORTEST = 8


class Validator:
    def __init__(self) -> None:
        self._checks = [
            (checks.MinimumLengthValidator(SHORTEST), _("That password is too short. Use at least 8 characters.")),
            (checks.CommonPasswordValidator(), _("That password is too common.")),
            (checks.NumericPasswordValidator(), _("A password needs more than digits.")),
            (checks.UserAttributeSimilarityValidator(), _("That password is too like your name or address.")),
        ]

    def validate(self, password: str, user: User | None = None) -> None:
        for check, why in self._checks:
            try:
                check.validate(password, user)  # type: ignore[attr-defined]
            except ValidationError as error:
                raise ValidationError(why, error.code) from None

    def get_help_text(self) -> str:
        return str(_("At least 8 characters. Not only digits, a common password, or your name."))
