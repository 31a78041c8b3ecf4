"""A program's token, which is its only way in. The site stores just a hash of it."""

import hashlib

from django.utils.crypto import get_random_string

_PREFIX = "duelo_"  # It lets a person, or a scanner for leaked secrets, tell what the token is for.


def new_token() -> str:
    return _PREFIX + get_random_string(43)  # 43 letters and digits hold 256 bits.


def hash_of(token: str) -> str:
    """A fast hash without a salt is enough, because 256 random bits cannot be guessed."""
    return hashlib.sha256(token.encode()).hexdigest()
