"""Every cookie that the site sets, for the privacy page. A test fails if one is missing, or lasts longer."""

from typing import NamedTuple

from django.utils.functional import Promise
from django.utils.translation import gettext_lazy as _


class Cookie(NamedTuple):
    name: str
    days: int  # 0 for one that the next page deletes
    purpose: "str | Promise"


COOKIES = [
    Cookie("sessionid", 90, _("Keeps you logged in, or keeps the duels that you play without an account.")),
    Cookie("csrftoken", 365, _("Stops other sites from sending forms in your name.")),
    Cookie(
        "known_to",
        400,
        _("Lists the accounts that have logged in on this browser, so that a stranger cannot lock you out of it."),
    ),
    Cookie("pairs", 7, _("Holds the names that two people typed to play on this device.")),
    Cookie("messages", 0, _("Carries a message to the next page.")),
    Cookie("new_token", 0, _("Carries a program's new token to the page that shows it.")),
    Cookie("django_language", 365, _("Remembers the language that you chose.")),
    Cookie("theme", 365, _("Remembers whether you chose light or dark colours.")),
    Cookie("text_size", 365, _("Remembers whether you chose large text.")),
    Cookie("time_zone", 365, _("Holds your time zone, so that dates and the daily duel are right for you.")),
    Cookie("styles", 365, _("Notes that your browser has the table's styles already, so that it loads faster.")),
]
