from django.shortcuts import get_object_or_404

from accounts.models import User

MOST_SUGGESTIONS = 8


def player_or_404(name: str) -> User:
    return get_object_or_404(User.objects.named(name).select_related("rating"))
