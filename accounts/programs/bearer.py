"""Lets a program into the API by its token."""

from django.http import HttpRequest
from ninja.security import HttpBearer

from accounts.models import User
from accounts.programs.tokens import hash_of
from config.api.errors import ApiError, check_rate_limit
from config.web import limits


def unknown_token() -> ApiError:
    message = "No program has that token. Its owner may have replaced it, or deleted the program."
    return ApiError(401, message, "bad_token", {"WWW-Authenticate": 'Bearer error="invalid_token"'})


def owner_is_shut_out() -> ApiError:
    return ApiError(403, "This program cannot play while its owner is suspended or banned.", "shut_out")


class ProgramRequest(HttpRequest):
    """The type of a request that `ProgramToken` has let in."""

    auth: User


class ProgramToken(HttpBearer):
    """Finds the program that makes a request, and counts the request against that program's limit."""

    def __call__(self, request: HttpRequest) -> object:
        if program := super().__call__(request):
            return program
        message = "Send a program's token in the header 'Authorization: Bearer TOKEN'. Get one at /account/programs/."
        raise ApiError(401, message, "no_token", {"WWW-Authenticate": "Bearer"})

    def authenticate(self, request: HttpRequest, token: str) -> User:
        try:
            program = User.objects.select_related("access").get(access__token_hash=hash_of(token.strip()))
        except User.DoesNotExist:
            raise unknown_token() from None
        check_rate_limit(limits.PROGRAM_REQUESTS, program.pk, code="too_many_requests")
        if not program.is_active:
            raise owner_is_shut_out()
        return program
