"""Rate limits that django-allauth does not cover. They count in the cache, so they hold across processes."""

import time
from dataclasses import dataclass
from ipaddress import IPv6Address, IPv6Network, ip_address

from django.core.cache import cache
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render


@dataclass(frozen=True)
class Limit:
    name: str
    times: int
    seconds: int

    def allows(self, who: object) -> bool:
        """Counts one more use, and returns whether it is within the limit."""
        key = f"limit:{self.name}:{who}:{int(time.time() // self.seconds)}"
        if cache.add(key, 1, self.seconds):
            return True
        try:
            return cache.incr(key) <= self.times
        except ValueError:  # The key has just expired.
            return True

    @property
    def seconds_left(self) -> int:
        return self.seconds - int(time.time() % self.seconds)

    def refusal_page(self, request: HttpRequest, template: str, status: int = 429, **context: str) -> HttpResponse:
        """The response to a request that is over this limit, with a header that says when to try again."""
        response = render(request, template, context, status=status)
        response["Retry-After"] = str(self.seconds_left)
        return response


API_REQUESTS = Limit("api", 120, 60)
API_STREAMS = Limit("streams", 20, 60)
API_REVIEWS = Limit("api_reviews", 30, 60)
BOT_DUELS = Limit("bots", 120, 3600)
DOWNLOADS = Limit("downloads", 10, 3600)
INVITATIONS = Limit("invitations", 60, 3600)
NEW_PROGRAMS = Limit("new_programs", 10, 24 * 3600)
PASSWORD_CHECKS = Limit("passwords", 10, 300)
PROGRAM_REQUESTS = Limit("program_requests", 120, 60)
REPORTS = Limit("reports", 20, 24 * 3600)
PREVIEWS = Limit("previews", 60, 60)
SEARCHES = Limit("searches", 240, 60)  # A page searches at each pause in the typing.
SUBSCRIPTIONS = Limit("subscriptions", 120, 3600)
VISITORS = Limit("visitors", 30, 3600)
VISITORS_DUELS = Limit("visitors_duels", 240, 3600)
# The coach's requests are limited because they run the solver in the web process.
ANSWERS = Limit("training_answers", 60, 60)
NEW_POSITIONS = Limit("training_positions", 60, 60)
PRACTICE_PANELS = Limit("practice_panels", 240, 60)  # A page fetches one after each move, and for each hint.


def network_of(address: str) -> str:
    """The network that counts as one client. With IPv6 that is a /64, since a home gets a whole one."""
    parsed = ip_address(address)
    if isinstance(parsed, IPv6Address):
        return str(parsed.ipv4_mapped or IPv6Network((int(parsed), 64), strict=False))
    return address
