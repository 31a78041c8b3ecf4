from django.apps import AppConfig, apps
from django.contrib.staticfiles.apps import StaticFilesConfig
from django.db.backends.signals import connection_created
from django.db.models.signals import post_migrate


class SiteConfig(AppConfig):
    name, default = "config", True

    def ready(self) -> None:
        from config.moderation.group import ensure_group
        from config.operations import ownership

        connection_created.connect(ownership.on_connecting)
        for receiver in (ensure_group, ownership.after_migrating):
            post_migrate.connect(receiver, sender=apps.get_app_config("accounts"))


class StaticFiles(StaticFilesConfig):
    # The libraries ship more than any page loads.
    ignore_patterns = [*StaticFilesConfig.ignore_patterns, "htmx-4*", "htmax*", "ext", "select2", "mfa"]
