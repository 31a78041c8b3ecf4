"""Finds the texts to translate in the project's code and templates."""

from collections.abc import Iterator
from io import BytesIO
from pathlib import Path

from babel.messages.catalog import Catalog
from babel.messages.extract import DEFAULT_KEYWORDS, extract
from django.apps import apps
from django.conf import settings
from django.utils.translation.template import templatize

KEYWORDS = DEFAULT_KEYWORDS | {f"{name}_lazy": DEFAULT_KEYWORDS[name] for name in ("gettext", "ngettext", "pgettext")}


def find_messages() -> Catalog:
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
