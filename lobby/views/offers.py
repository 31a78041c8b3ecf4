"""Only released names are left here."""

from config import aliases

aliases.keep(__name__)
