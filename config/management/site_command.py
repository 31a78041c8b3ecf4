"""What the operators' commands share."""

import os
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand, CommandError
from django.db import Error as DatabaseError
from tqdm import tqdm

from config.operations import CannotRestore, Progress, automatic_backups, database
from config.setup.logs import redact


class SiteCommand(BaseCommand):
    """A command that reports a database or disk error in one line, with exit code 1 and no traceback."""

    def execute(self, *args: Any, **options: Any) -> Any:
        try:
            return super().execute(*args, **options)
        except DatabaseError as error:
            named = " of DATABASE_URL" if database.is_postgresql() else ""
            raise CommandError(f"Cannot use the database{named}: {redact(' '.join(str(error).split()))}") from None
        except OSError as error:
            raise CommandError(f"{error.filename or settings.DATA_DIR}: {error.strerror or error}") from None

    def set_up_site(self) -> None:
        database.migrate(around=self._with_a_way_back)
        database.adopt_site_key()

    @contextmanager
    def _with_a_way_back(self) -> Iterator[None]:
        with ExitStack() as upgrade:
            if automatic_backups.is_due_before_migrating():
                try:
                    path = upgrade.enter_context(automatic_backups.upgrading())
                except (OSError, CannotRestore, DatabaseError) as error:
                    cause = redact(getattr(error, "strerror", None) or str(error))
                    raise CommandError(
                        f"The database was not migrated, because a backup in {automatic_backups.folder()} failed "
                        f"({cause}). Mend that, or take a backup elsewhere with `backup FILE` and then run `migrate`."
                    ) from None
                self.stdout.write(f"Migrating the database. The site as it was before is in {path}.")
                self.stdout.flush()
            yield

    def require_site(self, up_to_date: bool = True) -> None:
        if not database.exists():
            raise CommandError("There is no site here yet. Check DUELO_DATA_DIR and DATABASE_URL, or run `serve`.")
        if up_to_date and database.is_behind():
            raise CommandError("The database is from an earlier version. Run `serve` or `migrate` first.")


@contextmanager
def quiet_if_the_reader_quits() -> Iterator[None]:
    """Exits with 1 and no message if a reader of the output, such as `head`, has quit."""
    try:
        yield
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # Otherwise the flush on exit would fail too.
        raise SystemExit(1) from None


@contextmanager
def progress_bar(label: str, unit: str, after_seconds: float = 1) -> Iterator[Progress]:
    """Yields a callback that advances a progress bar. The bar appears only if the work takes a while."""
    with tqdm(desc=label, unit=f" {unit}", delay=after_seconds) as bar:

        def advance(steps: int, total: int) -> None:
            bar.total = total
            bar.update(steps)

        yield advance
