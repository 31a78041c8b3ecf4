from typing import Any

from babel.messages.pofile import read_po, write_po
from django.core.management.base import BaseCommand

from config.messages import find_messages
from config.translations import catalogues


class Command(BaseCommand):
    help = "Bring the catalogues in config/locale up to date, and list the texts that lack a translation."

    def handle(self, *args: Any, **options: Any) -> None:
        found = find_messages()
        for language, path in catalogues().items():
            with path.open("rb") as file:
                catalog = read_po(file, locale=language)
            catalog.update(found, no_fuzzy_matching=True, update_creation_date=False)
            with path.open("wb") as file:
                write_po(file, catalog, width=110, no_location=True, ignore_obsolete=True, sort_output=True)
            for message in catalog:
                forms = message.string if isinstance(message.string, tuple | list) else [message.string]
                if not all(forms):
                    self.stdout.write(f"{language}: {message.id!r}")
