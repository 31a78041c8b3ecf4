from typing import Any

from babel.messages.catalog import Message
from babel.messages.pofile import read_po, write_po
from django.conf import settings
from django.core.management.base import BaseCommand

from config.locale.catalogues import SOURCES
from config.locale.messages import find_messages

MOST_LISTED = 10


class Command(BaseCommand):
    help = "Bring the catalogues in config/locale up to date, and count the texts that lack a translation."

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
            lacking = [message.id for message in catalog if not _is_translated(message)]
            if lacking:
                self.stdout.write(f"Texts to fill in, in {path}: {len(lacking)}")
                self.stdout.write("".join(f"  {text!r}\n" for text in lacking[:MOST_LISTED]), ending="")


def _is_translated(message: Message) -> bool:
    return all(message.string if isinstance(message.string, tuple | list) else [message.string])
