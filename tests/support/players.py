import itertools
import time
from copy import deepcopy

from allauth.account.models import EmailAddress
from allauth.mfa.recovery_codes.internal.auth import RecoveryCodes
from allauth.mfa.totp.internal.auth import TOTP, format_hotp_value, hotp_value
from django.contrib.auth.hashers import PBKDF2PasswordHasher
from django.test import Client

from accounts.models import User
from duels.models import Rating
from lobby.moderation.group import appoint

PASSWORD = "five-dice-thirteen-boxes"
SECOND_FACTOR_KEY = "A" * 32
_numbers = itertools.count(1)


def make_player(name=None, strength=None, **fields):
    player = User.objects.create_user(name or f"player{next(_numbers)}", password=PASSWORD, **fields)
    if strength is not None:
        Rating.objects.filter(player=player).update(mu=strength)
    return User.objects.select_related("rating").get(pk=player.pk)


def make_player_with_a_real_hash():
    """The tests' quick hasher is unknown to a server."""
    player, hasher = make_player(), PBKDF2PasswordHasher()
    player.password = hasher.encode(PASSWORD, hasher.salt())
    player.save()
    return player


def make_moderator(name=None):
    player = make_player(name)
    appoint(player)
    return User.objects.get(pk=player.pk)


def strength_of(player):
    return Rating.objects.get(player=player).strength


def client_of(player):
    client = Client()
    if player:
        client.force_login(player)
    return client


def copy_of(client, **options):
    """The browser as it is now, for a request that leaves before another is answered."""
    browser = Client(**options)
    browser.cookies = deepcopy(client.cookies)
    return browser


def proven_client_of(player):
    """They have just given their password, or their code."""
    client = client_of(player)
    if client.post("/accounts/reauthenticate/", {"password": PASSWORD}).url.startswith("/accounts/2fa/"):
        client.post("/accounts/2fa/reauthenticate/", {"code": code_of()})
    return client


def with_address(player, verified=True):
    address = f"{player.name_key}@example.org"
    EmailAddress.objects.create(user=player, email=address, verified=verified, primary=verified)
    return player


def with_second_factor(player):
    TOTP.activate(player, SECOND_FACTOR_KEY)
    RecoveryCodes.activate(player)
    return player


def code_of(key=SECOND_FACTOR_KEY, step=0):
    """A code works once, so a test that needs another takes that of the next step."""
    return format_hotp_value(hotp_value(key, int(time.time()) // 30 + step))


def log_in(name, client=None, password=PASSWORD, **fields):
    return (client or Client()).post("/accounts/login/", {"login": name, "password": password, **fields})
