from importlib import import_module

from django.apps import AppConfig
from django.contrib.staticfiles.apps import StaticFilesConfig
from django.db.backends.signals import connection_created
from django.db.models.signals import post_migrate

from config.discovery import app_modules
from config.operations import ownership


class SiteConfig(AppConfig):
    name, default = "config", True

    def ready(self) -> None:
        connection_created.connect(ownership.on_connecting)
        post_migrate.connect(ownership.after_migrating, sender=self)
        import_module("config.operations.checks")  # Importing it registers the checks.
        app_modules("receivers")  # Importing them connects them to their signals.


class StaticFiles(StaticFilesConfig):
    # The libraries ship more than any page loads.
    ignore_patterns = [
        *StaticFilesConfig.ignore_patterns,
        "htmx-4*",
        "htmax*",
        "ext",
        "select2",
        "recovery_codes.js",
        "webauthn.js",
    ]
