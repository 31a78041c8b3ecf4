from typing import Any

from babel.messages.pofile import read_po, write_po
from django.conf import settings
from django.core.management.base import BaseCommand

from config.messages import find_messages
from config.translations import SOURCES


class Command(BaseCommand):
    help = "Bring the catalogues in config/locale up to date, and list the texts that lack a translation."

    def handle(self, *args: Any, **options: Any) -> None:
        found = find_messages()
        for language in dict(settings.LANGUAGES).keys() - {settings.LANGUAGE_CODE}:
            path = SOURCES / f"{language}.po"
            path.touch()
            with path.open("rb") as file:
                catalog = read_po(file, locale=language, charset="utf-8")
            catalog.fuzzy, catalog.project, catalog.copyright_holder = False, "Duelo", "Duelo"
            catalog.update(found, no_fuzzy_matching=True, update_creation_date=False)
            with path.open("wb") as file:
                write_po(file, catalog, width=110, no_location=True, ignore_obsolete=True, sort_output=True)
            for message in catalog:
                forms = message.string if isinstance(message.string, tuple | list) else [message.string]
                if not all(forms):
                    self.stdout.write(f"{language} lacks {message.id!r}")
