"""Which names are allowed, and when two of them count as the same."""

import re
import unicodedata

from django.core.exceptions import ValidationError
from django.utils.translation import gettext_lazy as _

MAX_LENGTH = 20
LONGEST_TYPED = 100  # Typed names are cut to this length before they are checked or turned into a suggestion.
# Latin letters that Unicode does not split into a plain letter and an accent.
_UNSPLIT = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ð": "d", "ħ": "h", "æ": "ae", "œ": "oe", "ß": "ss"})
_LATIN = re.compile(rf"[A-Za-z0-9_\-\u00c0-\u021f\u1e00-\u1eff]{{3,{MAX_LENGTH}}}")


def fold(name: str) -> str:
    """The name without case or accents: `Ñandú` and `nandu` fold alike."""
    letters = unicodedata.normalize("NFD", name.lower())
    return "".join(letter for letter in letters if not unicodedata.combining(letter)).translate(_UNSPLIT)


def marked_as_a_program(name: str) -> str:
    """A program's name for use in a sentence, where it cannot have the tag that lists give it."""
    return f"{name} (BOT)"


def nearest_allowed(name: str) -> str:
    """Replaces or drops what a name may not contain: `Abuela_Pili` for "Abuela Pili". The result may be too short."""
    joined = "_".join(unicodedata.normalize("NFC", name).replace(".", " ").split())
    return "".join(letter for letter in joined if _is_allowed(letter * 3)).strip("_")[:MAX_LENGTH]


def as_at_sign_up(name: str) -> str:
    """The name itself if sign-up accepts it, and otherwise the one that sign-up offers for it."""
    return name if _is_allowed(unicodedata.normalize("NFC", name)) else nearest_allowed(name)


def _is_allowed(name: str) -> bool:
    return bool(_LATIN.fullmatch(name)) and fold(name).isascii()


def validate_name(name: str) -> None:
    if not _is_allowed(name):
        raise ValidationError(_("Use 3 to 20 Latin letters (accents and ñ too), digits, _ or -."), "invalid")
