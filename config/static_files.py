"""Static files get a hash in their name and a compressed twin, so that browsers fetch each once."""

import hashlib

from django.conf import settings
from django.contrib.staticfiles.finders import get_finders
from django.core.management import call_command
from filelock import FileLock
from servestatic.storage import CompressedManifestStaticFilesStorage

from config.data_folder import write_atomically

# The libraries ship more than any page loads.
_UNUSED = ["htmx-4*", "htmax*", "ext", "select2", "mfa"]


class Storage(CompressedManifestStaticFilesStorage):
    support_js_module_import_aggregation = True


def collect() -> None:
    """Run `collectstatic`, unless nothing has changed since the last time."""
    stamp = settings.DATA_DIR / "static.sha256"
    digest = _digest()
    with FileLock(stamp.with_suffix(".lock")):
        if not (settings.STATIC_ROOT.exists() and stamp.exists() and stamp.read_text() == digest):
            call_command("collectstatic", interactive=False, clear=True, ignore_patterns=_UNUSED, verbosity=0)
            write_atomically(stamp, digest.encode())


def _digest() -> str:
    digest = hashlib.sha256()
    for finder in get_finders():
        for name, storage in sorted(finder.list(_UNUSED), key=lambda found: found[0]):
            with storage.open(name) as file:
                digest.update(name.encode() + file.read())
    return digest.hexdigest()
