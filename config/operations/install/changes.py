"""One file that `install` may write: how it differs from what is there, and how it is put in place."""

import os
from dataclasses import dataclass
from difflib import unified_diff
from itertools import count
from pathlib import Path

from django.core.management.base import CommandError

from config.setup.data_folder import open_atomically
from config.setup.logs import redact


def text_of(path: Path) -> str:
    """The file's text, or "" if there is none. Bytes that are not UTF-8 survive being written back."""
    return path.read_text(encoding="utf-8", errors="surrogateescape") if path.is_file() else ""


@dataclass(frozen=True)
class Change:
    path: Path
    text: str
    mode: int = 0o644  # A file that is replaced keeps its own mode and owner.

    @property
    def replaces(self) -> bool:
        return os.path.lexists(self.path)

    @property
    def is_needed(self) -> bool:
        return text_of(self.path) != self.text

    def preview(self) -> list[str]:
        """A new file's lines, or only those that change, since the settings' other lines may hold passwords."""
        lines = self.text.splitlines()
        if self.replaces:
            changed = list(unified_diff(text_of(self.path).splitlines(), lines, n=0))[2:]
            lines = [line for line in changed if not line.startswith("@@")]
        return [redact(line).encode(errors="replace").decode() for line in lines]

    def check(self) -> None:
        """Raises now what would otherwise stop the command when only some files are written."""
        folder = next(each for each in self.path.parents if os.path.lexists(each))
        if self.path.is_dir() or not folder.is_dir():
            raise CommandError(f"Cannot write {self.path}: a folder or file of that name is in the way.")
        if not os.access(folder, os.W_OK | os.X_OK):
            raise CommandError(f"Cannot write to {folder}. Run the command with sudo, or choose another --root.")

    def apply(self) -> Path | None:
        """Returns the name under which the replaced file is kept, if there was one."""
        for folder in reversed(self.path.parents):
            if not folder.exists():
                folder.mkdir()
                folder.chmod(0o755)  # Caddy's user must get in, whatever the operator's umask.
        kept = self._keep_old() if self.replaces else None
        self._write()
        return kept

    def _keep_old(self) -> Path:
        names = (Path(f"{self.path}.old{f'-{number}' if number > 1 else ''}") for number in count(1))
        kept = next(each for each in names if not os.path.lexists(each))
        os.link(self.path, kept, follow_symlinks=False)
        return kept

    def _write(self) -> None:
        with open_atomically(self.path) as file:
            file.write(self.text.encode(errors="surrogateescape"))
            if self.path.is_file():
                old = self.path.stat()
                os.fchown(file.fileno(), old.st_uid, old.st_gid)
                os.fchmod(file.fileno(), old.st_mode & 0o777)
            else:
                os.fchmod(file.fileno(), self.mode)


class Link(Change):
    """A symbolic link, whose `text` is its target."""

    @property
    def is_needed(self) -> bool:
        return self.path.resolve() != Path(self.text).resolve()

    def preview(self) -> list[str]:
        return [f"a link to {self.text}"]

    def _write(self) -> None:
        self.path.unlink(missing_ok=True)
        self.path.symlink_to(self.text)
