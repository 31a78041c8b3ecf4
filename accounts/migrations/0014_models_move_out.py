"""Forgets the models that other apps have taken over. Their tables stay, and permissions on them follow them."""

from functools import partial
from typing import Any

from django.db import migrations

# Each model's name, with its former app and its new one.
_MOVES = [
    ("band", "accounts", "duels"),
    ("rating", "accounts", "duels"),
    ("ratingchange", "accounts", "duels"),
    ("report", "accounts", "moderation"),
    ("suspicion", "accounts", "moderation"),
    ("siteaddress", "accounts", "config"),
    ("sitekey", "accounts", "config"),
    ("heartbeat", "duels", "config"),
]


def _move_content_types(moves: list[tuple[str, str, str]], apps: Any, schema_editor: Any) -> None:
    """A permission belongs to a content type, so groups and moderators keep what they were granted."""
    content_types = apps.get_model("contenttypes", "ContentType").objects
    for model, former_app, new_app in moves:
        former = content_types.filter(app_label=former_app, model=model)
        if former.exists():
            content_types.filter(app_label=new_app, model=model).delete()  # A partial `migrate` may have made it.
            former.update(app_label=new_app)


class Migration(migrations.Migration):
    dependencies = [
        ("accounts", "0013_push_tokens_and_mail_subscriptions"),
        ("contenttypes", "0002_remove_content_type_name"),
        ("config", "0001_initial"),
        ("duels", "0010_ratings_move_in"),
        ("moderation", "0001_initial"),
        # These read the models under their former app, so they must run first.
        ("coach", "0002_earlier_rated_seats"),
        ("tournaments", "0003_count_places_again"),
    ]

    operations = [
        migrations.SeparateDatabaseAndState(
            state_operations=[migrations.DeleteModel(model) for model, app, _ in _MOVES if app == "accounts"]
        ),
        migrations.RunPython(
            partial(_move_content_types, _MOVES),
            partial(_move_content_types, [(model, new_app, former_app) for model, former_app, new_app in _MOVES]),
        ),
    ]
