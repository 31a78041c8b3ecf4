"""Compiles the message catalogues into the data folder, so that nobody needs gettext."""

import hashlib
from io import BytesIO
from pathlib import Path

from django.conf import settings

from config.setup.data_folder import write_atomically

SOURCES = Path(__file__).parent


def compile_catalogues() -> None:
    """Compiles the catalogues that have changed. Call it before the first text is translated."""
    for source in SOURCES.glob("*.po"):
        target = settings.LOCALE_PATHS[0] / source.stem / "LC_MESSAGES" / "django.mo"
        stamp = target.with_suffix(".sha256")
        digest = hashlib.sha256(source.read_bytes()).hexdigest()
        if not (target.exists() and stamp.exists() and stamp.read_text() == digest):
            write_atomically(target, _compile(source))
            write_atomically(stamp, digest.encode())


def _compile(source: Path) -> bytes:
    # Imported here because most starts have nothing to compile.
    from babel.messages.mofile import write_mo
    from babel.messages.pofile import read_po

    compiled = BytesIO()
    with source.open("rb") as file:
        write_mo(compiled, read_po(file))
    return compiled.getvalue()
