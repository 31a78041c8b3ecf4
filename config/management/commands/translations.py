from collections.abc import Iterator
from io import BytesIO
from pathlib import Path
from typing import Any

from babel.messages.catalog import Catalog, Message
from babel.messages.extract import DEFAULT_KEYWORDS, extract
from babel.messages.pofile import read_po, write_po
from django.apps import apps
from django.conf import settings
from django.core.management.base import BaseCommand
from django.utils.translation.template import templatize

from config.locale.catalogues import SOURCES

KEYWORDS = DEFAULT_KEYWORDS | {f"{name}_lazy": DEFAULT_KEYWORDS[name] for name in ("gettext", "ngettext", "pgettext")}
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


def find_messages() -> Catalog:
    """Finds the texts to translate in the project's code and templates."""
    catalog = Catalog()
    for code in _sources():
        for _, message, _, context in extract("python", BytesIO(code.encode()), KEYWORDS):
            catalog.add(message, context=context)
    return catalog


def _sources() -> Iterator[str]:
    folders = [Path(app.path) for app in apps.get_app_configs() if app.name in settings.DUELO_APPS]
    for path in sorted({path for folder in folders for path in folder.rglob("*.py")}):
        yield path.read_text(encoding="utf-8")
    for path in sorted(settings.ASSETS_DIR.glob("templates/**/*.*")):
        # Python's tokenizer would trip over a template's indentation.
        yield "\n".join(line.strip() for line in templatize(path.read_text(encoding="utf-8")).splitlines())
