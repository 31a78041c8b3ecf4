from typing import Any

from daphne.management.commands import runserver
from django.contrib.staticfiles.handlers import ASGIStaticFilesHandler
from django.core.management import CommandError
from django.dispatch import receiver
from django.http import HttpRequest
from django.utils.autoreload import BaseReloader, autoreload_started

from config.locale.catalogues import SOURCES


class Command(runserver.Command):
    """Daphne's `runserver`. Daphne is not an installed app, since it would then set up its loop in every command."""

    def handle(self, *args: Any, **options: Any) -> None:
        if not options["use_asgi"]:
            raise CommandError("Duelo needs ASGI, for its sockets and clocks.")
        super().handle(*args, **options)

    def get_application(self, options: dict[str, Any]) -> Any:
        application = runserver.get_default_application()
        return _NeverCached(application) if options["use_static_handler"] else application


class _NeverCached(ASGIStaticFilesHandler):
    def serve(self, request: HttpRequest) -> Any:
        response = super().serve(request)
        response["Cache-Control"] = "no-store"
        return response


@receiver(autoreload_started)
def _watch_translations(sender: BaseReloader, **signal: Any) -> None:
    sender.watch_dir(SOURCES, "*.po")  # The restart then compiles them.
