"""Whether the site has mail. `EMAIL_BACKEND` decides, and the settings choose it from the operator's two URLs."""

from django.conf import settings


def mail_is_off() -> bool:
    """A public site without a mail server offers nothing that needs mail, because its log is no place for links."""
    return settings.EMAIL_BACKEND == "django.core.mail.backends.dummy.EmailBackend"
