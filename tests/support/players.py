import itertools

from django.contrib.auth.hashers import PBKDF2PasswordHasher
from django.test import Client

from accounts.models import Rating, User
from config.moderation.group import appoint

PASSWORD = "five-dice-thirteen-boxes"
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
