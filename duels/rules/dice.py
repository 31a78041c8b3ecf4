"""Dealing: every face of a duel follows from its seed."""

import hashlib
import hmac
import secrets
from itertools import count

Dice = tuple[int, ...]

DICE = 5
FACES = range(1, 7)
SEED_BYTES = 32
# 252 is the largest multiple of six in a byte; using the rest would favour the low faces.
_FAIR_BYTES = 252


def new_seed() -> bytes:
    return secrets.token_bytes(SEED_BYTES)


def commitment_of(seed: bytes) -> str:
    return hashlib.sha256(seed).hexdigest()


def deal(seed: bytes, round_number: int, roll_number: int) -> Dice:
    """The five faces of one roll. Whoever rolls fewer dice gets the first of them."""
    faces: list[int] = []
    blocks = count()
    while len(faces) < DICE:
        digest = hmac.digest(seed, f"{round_number}:{roll_number}:{next(blocks)}".encode(), "sha256")
        faces += [byte % 6 + 1 for byte in digest if byte < _FAIR_BYTES]
    return tuple(faces[:DICE])
