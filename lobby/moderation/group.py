"""The "Moderators" group. Every run of `migrate` resets its permissions."""

from django.apps import apps
from django.contrib.auth.management import create_permissions
from django.contrib.auth.models import Group, Permission
from django.db import connection, transaction

from accounts.models import User

NAME = "Moderators"
TAKE_MEASURES = "add_measure"
VIEW_PERMISSIONS = ["view_measure", "view_report", "view_suspicion", "view_user", "view_duel", "view_tournament"]
VIEW_PERMISSIONS += ["view_group", "view_challenge", "view_appeal"]
_APPS = ["accounts", "duels", "lobby", "tournaments", "groups", "moderation"]


def ensure_group(**signal: object) -> None:
    if Group._meta.db_table not in connection.introspection.table_names():  # The database is only partly migrated.
        return
    for label in _APPS:
        create_permissions(apps.get_app_config(label), verbosity=0)
    group, _ = Group.objects.get_or_create(name=NAME)
    # The filter by app leaves out Django's own `auth.view_group`.
    ours = Permission.objects.filter(content_type__app_label__in=_APPS)
    group.permissions.set(ours.filter(codename__in=[TAKE_MEASURES, *VIEW_PERMISSIONS]))


@transaction.atomic
def appoint(player: User) -> None:
    player.groups.add(Group.objects.get(name=NAME))
    User.objects.filter(pk=player.pk).update(is_staff=True)


@transaction.atomic
def remove(player: User) -> None:
    player.groups.remove(Group.objects.get(name=NAME))
    User.objects.filter(pk=player.pk).update(is_staff=False)
