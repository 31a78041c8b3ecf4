"""Static files get a hash in their name and a compressed twin, so that browsers fetch each once."""

import hashlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from django.conf import settings
from django.contrib.staticfiles.finders import get_finders
from django.core.management import call_command
from filelock import FileLock
from servestatic.storage import CompressedManifestStaticFilesStorage

from config.apps import StaticFiles
from config.data_folder import write_atomically


class Storage(CompressedManifestStaticFilesStorage):
    support_js_module_import_aggregation = True

    def post_process(self, *args: Any, **options: Any) -> Iterator[Any]:
        yield from super().post_process(*args, **options)
        if not options.get("dry_run"):
            write_atomically(_stamp(), _digest().encode())


def are_collected() -> bool:
    """Whether `collectstatic` has run since the last change."""
    return settings.STATIC_ROOT.exists() and _stamp().exists() and _stamp().read_text() == _digest()


def collect() -> None:
    with FileLock(_stamp().with_suffix(".lock")):
        if not are_collected():
            call_command("collectstatic", interactive=False, clear=True, verbosity=0)


def _stamp() -> Path:
    return Path(settings.DATA_DIR) / "static.sha256"


def _digest() -> str:
    digest = hashlib.sha256()
    for finder in get_finders():
        for name, storage in sorted(finder.list(StaticFiles.ignore_patterns), key=lambda found: found[0]):
            with storage.open(name) as file:
                digest.update(name.encode() + file.read())
    return digest.hexdigest()
