"""Finds the texts to translate in the project's code and templates."""

from collections.abc import Iterator
from io import BytesIO
from pathlib import Path

from babel.messages.catalog import Catalog
from babel.messages.extract import DEFAULT_KEYWORDS, extract
from django.conf import settings
from django.utils.translation.template import templatize

PACKAGES = ("config", "accounts", "duels", "lobby")
KEYWORDS = DEFAULT_KEYWORDS | {f"{name}_lazy": DEFAULT_KEYWORDS[name] for name in ("gettext", "ngettext", "pgettext")}


def find_messages() -> Catalog:
    catalog = Catalog()
    for code in _sources():
        for _, message, _, context in extract("python", BytesIO(code.encode()), KEYWORDS):
            catalog.add(message, context=context)
    return catalog


def _sources() -> Iterator[str]:
    root = Path(__file__).parent.parent
    for package in PACKAGES:
        for path in sorted((root / package).rglob("*.py")):
            yield path.read_text(encoding="utf-8")
    for path in sorted((settings.ASSETS_DIR / "templates").rglob("*.*")):
        # Python's tokenizer would trip over a template's indentation.
        yield "\n".join(line.strip() for line in templatize(path.read_text(encoding="utf-8")).splitlines())
