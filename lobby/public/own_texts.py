"""The operator's own texts, which replace those of the public pages. docs/running/public-pages.md has the rules."""

import logging
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from django.conf import settings
from django.core import checks
from django.utils.safestring import SafeString

from duels.rules.record import encoding_of
from lobby.public.pages import TITLES

logger = logging.getLogger(__name__)

MAX_BYTES = 200_000


class OwnText(NamedTuple):
    html: SafeString
    language: str  # empty if the file's name does not say

    @property
    def has_title(self) -> bool:
        return self.html.startswith("<h1>")


def own_text(name: str, language: str) -> OwnText | None:
    """Falls back on the operator's file in another language, since Duelo's own text no longer applies."""
    for each in dict.fromkeys([language, "", *dict(settings.LANGUAGES)]):
        path = settings.PAGES_DIR / _file_name(name, each)
        try:
            return OwnText(_html_of(_read(path)), each)
        except (FileNotFoundError, NotADirectoryError):
            continue
        except (OSError, ValueError) as error:
            logger.error("%s is not shown: %s", path, _cause(error))
    return None


def check_folder(**kwargs: Any) -> list[checks.Warning]:
    """Names each file that would not be shown. Every command runs this check, `serve` included."""
    return [checks.Warning(trouble, id="duelo.W010") for trouble in _troubles()]


def _troubles() -> Iterator[str]:
    folder = settings.PAGES_DIR
    known = {_file_name(name, language) for name in TITLES for language in ["", *dict(settings.LANGUAGES)]}
    try:
        paths = sorted(path for path in folder.iterdir() if not path.name.startswith("."))
    except OSError as error:
        if folder != settings.DATA_DIR / "pages" or not isinstance(error, FileNotFoundError):
            yield f"Cannot read the folder of your own pages, {folder}: {_cause(error)}."
        return
    for path in paths:
        if path.name not in known:
            yield f"{path} is not shown, because no page has that name. Use one like privacy.es.md or terms.md."
            continue
        try:
            _html_of(_read(path))
        except (OSError, ValueError) as error:
            yield f"{path} is not shown: {_cause(error)}."


def _file_name(name: str, language: str) -> str:
    return f"{name}.{language}.md" if language else f"{name}.md"


def _read(path: Path) -> bytes:
    with path.open("rb") as file:
        content = file.read(MAX_BYTES + 1)
    if len(content) > MAX_BYTES:
        raise ValueError("it is over the limit of 200 kB")
    return content


@lru_cache(maxsize=16)
def _html_of(content: bytes) -> SafeString:
    """Any HTML in the file is shown as text."""
    from markdown_it import MarkdownIt  # Every command loads this module, and few sites have texts of their own.

    text = content.decode(encoding_of(content)).lstrip("\ufeff")
    if "\0" in text:
        raise ValueError("it is not text")
    if not text.strip():
        raise ValueError("it is empty")
    # On a Spanish Mac, the space after a "#" often comes out as a no-break space, which would make no heading.
    return SafeString(MarkdownIt("js-default").render(text.replace("\xa0", " ")))


def _cause(error: Exception) -> str:
    return getattr(error, "strerror", None) or str(error)
