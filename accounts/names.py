"""Which names are allowed, and when two of them count as the same."""

import re
import unicodedata

from django.core.exceptions import ValidationError
from django.utils.translation import gettext_lazy as _

MAX_LENGTH = 20
# Latin letters that Unicode does not split into a plain letter and an accent.
_UNSPLIT = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ð": "d", "ħ": "h", "æ": "ae", "œ": "oe", "ß": "ss"})
_LATIN = re.compile(rf"[A-Za-z0-9_\-\u00c0-\u021f\u1e00-\u1eff]{{3,{MAX_LENGTH}}}")


def fold(name: str) -> str:
    """The name without case or accents: `Ñandú` and `nandu` fold alike."""
    letters = unicodedata.normalize("NFD", name.lower())
    return "".join(letter for letter in letters if not unicodedata.combining(letter)).translate(_UNSPLIT)


def validate_name(name: str) -> None:
    if not (_LATIN.fullmatch(name) and fold(name).isascii()):
        raise ValidationError(_("Use 3 to 20 Latin letters (accents and ñ too), digits, _ or -."), "invalid")
