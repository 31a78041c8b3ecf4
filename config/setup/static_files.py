"""Bundles the static files, puts a hash in their names and compresses them, so that browsers fetch each once."""

import hashlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from django.apps import apps
from django.conf import settings
from django.contrib.staticfiles.finders import get_finders
from django.core.files.base import ContentFile
from django.core.management import call_command
from filelock import FileLock
from servestatic.storage import CompressedManifestStaticFilesStorage

from config.setup import bundles
from config.setup.data_folder import write_atomically

# The files that pages link to. Bundles share no module state, so a page may load only one of the scripts.
_BUNDLED = [f"css/{name}.css" for name in ("site", "table", "replay", "lobby", "daily", "tournament", "projector")]
_BUNDLED += ["css/training.css", "css/profile.css"]
_BUNDLED += [f"js/{name}.js" for name in ("site", "table", "replay", "projector", "training")]


class Storage(CompressedManifestStaticFilesStorage):
    support_js_module_import_aggregation = True

    def post_process(self, paths: dict[str, Any], dry_run: bool = False, **options: Any) -> Iterator[Any]:
        if not dry_run:
            paths = paths | {name: self._bundle(name, paths) for name in _BUNDLED}
        yield from super().post_process(paths, dry_run=dry_run, **options)
        if not dry_run:
            write_atomically(_stamp(), _digest().encode())

    def _bundle(self, name: str, paths: dict[str, Any]) -> tuple["Storage", str]:
        """Replaces a collected file with its bundle. Returns the storage and name that Django should read it from."""

        def read(part: str) -> str:
            storage, path = paths[part]
            return Path(storage.path(path)).read_text(encoding="utf-8")

        join = bundles.stylesheet if name.endswith(".css") else bundles.module
        bundle = join(name, read)
        self.delete(name)  # It may be a link to the source.
        self.save(name, ContentFile(bundle.encode()))
        return self, name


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
    app: Any = apps.get_app_config("staticfiles")
    for finder in get_finders():
        for name, storage in sorted(finder.list(app.ignore_patterns), key=lambda found: found[0]):
            with storage.open(name) as file:
                digest.update(name.encode() + file.read())
    return digest.hexdigest()
