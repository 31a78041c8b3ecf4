"""Keeps a name as text in a CSV file. A spreadsheet would read some names as formulas, numbers or dates."""

import re
from functools import cache

from babel import Locale
from django.conf import settings

from accounts.names import fold

_BEGINS_A_FORMULA = ("=", "+", "-", "@")
_PARTS_OF_NUMBERS_AND_TIMES = {"e", "a", "p", "am", "pm", "t"}  # as in 1e5, 5pm and 2020-01-01T10
_TRUE_AND_FALSE = {
    "en": {"true", "false"},
    "es": {"verdadero", "falso"},
    "de": {"wahr", "falsch"},
    "fr": {"vrai", "faux"},
    "it": {"vero", "falso"},
    "nl": {"waar", "onwaar"},
    "pt": {"verdadeiro", "falso"},
}


def as_text(name: str, locale: Locale) -> str:
    return f"'{name}" if _would_be_converted(name, locale) else name


def _would_be_converted(name: str, locale: Locale) -> bool:
    """Whether a spreadsheet could take the name for a formula, a truth value, a number, a date or a time."""
    languages, folded = {locale.language, *dict(settings.LANGUAGES)}, fold(name)
    if name.startswith(_BEGINS_A_FORMULA) or any(folded in _TRUE_AND_FALSE.get(each, ()) for each in languages):
        return True
    harmless = set(re.findall(r"[^\W\d]+", folded)).difference(*map(_months_in, languages))
    if name[:1].isdigit():
        harmless -= _PARTS_OF_NUMBERS_AND_TIMES
    return any(map(str.isdigit, name)) and not harmless


@cache
def _months_in(language: str) -> frozenset[str]:
    """Each month's name, and each of its prefixes of three letters or more."""
    names = [fold(name) for name in Locale.parse(language).months["stand-alone"]["wide"].values()]
    return frozenset(name[:length] for name in names for length in range(3, len(name) + 1))
