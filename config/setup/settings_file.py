"""Finds and reads the settings file, so that a command sees the same settings as the service.

systemd reads that file for the service. A line that it would understand differently is refused, since the command
would otherwise work on another site than the one that is running.
"""

import io
import os
import re
import sys
from pathlib import Path

import environ
from django.core.exceptions import ImproperlyConfigured

PLACE = Path("etc/duelo.env")
IS_INSTALLED = (Path(__file__).parent.parent / "templates").is_dir()  # A clone has the templates beside the package.

ASSIGNMENT = re.compile(r"[ \t]*([A-Za-z_][A-Za-z0-9_]*)[ \t]*=[ \t]*(.*?)[ \t]*")
_VALUE = re.compile(
    r"""
      '(?!".*"'$)[^']*'                       # django-environ would also remove double quotes inside single ones.
    | "(?:[^"\\]|\\["\\$`])*"                 # Only these escapes mean the same to both.
    | (?!['"\u2018-\u201e])(?!.*\s\#)[^\\]*   # A bare value has no backslash and no comment after it.
    """,
    re.VERBOSE,
)


def default_path() -> Path:
    """`/etc/duelo.env`, or `ROOT/etc/duelo.env` for a Duelo that is installed in `ROOT/opt`."""
    above = Path(sys.prefix).resolve().parent
    return (above.parent if above.name == "opt" else Path("/")) / PLACE


def find() -> Path | None:
    """The file that a command should read, if any."""
    # Whoever names the data has chosen a site, which must not get another site's database or mail server.
    if any(os.environ.get(name, "").strip() for name in ("DUELO_DATA_DIR", "DATABASE_URL")):
        return None
    if named := os.environ.get("DUELO_SETTINGS_FILE", "").strip():
        return Path(named)
    return default_path() if IS_INSTALLED and os.path.lexists(default_path()) else None


def load(path: Path) -> None:
    """Adds the file's settings to the environment. A variable that has a value already keeps it."""
    try:
        # The environment gets the file's own bytes, as it does from systemd, whatever the shell's locale.
        values = {name: os.fsdecode(value.encode()) for name, value in parse(path.read_bytes()).items()}
    except OSError as error:
        advice = " Run the command with sudo, or set DUELO_DATA_DIR." if isinstance(error, PermissionError) else ""
        raise ImproperlyConfigured(f"Cannot read the settings in {path} ({error.strerror}).{advice}") from None
    except ValueError as error:
        raise ImproperlyConfigured(f"Cannot use {path}: {error}.") from None
    if values and values.items() <= os.environ.items():
        return  # systemd or a shell has read the file already, for a site in the default data folder.
    if not values.get("DUELO_DATA_DIR", "").startswith("/"):
        raise ImproperlyConfigured(f"{path} must set DUELO_DATA_DIR to a full path, such as '/var/lib/duelo'.")
    os.environ.update({name: value for name, value in values.items() if not os.environ.get(name, "").strip()})


def parse(content: bytes) -> dict[str, str]:
    """Raises ValueError with the cause. Its message quotes no value, since that may be a password."""
    try:
        text = content.decode()
    except UnicodeDecodeError:
        raise ValueError("it is not in UTF-8. Save it as UTF-8") from None
    if text.startswith("\ufeff"):
        raise ValueError("it begins with a byte-order mark, which systemd cannot read. Save it as UTF-8 without one")
    lines = [_tidied(number, line) for number, line in enumerate(re.split(r"\r\n?|\n", text), 1)]
    values: dict[str, str] = {}
    reader = type("Reader", (environ.Env,), {"ENVIRON": values})
    reader.read_env(io.StringIO("\n".join(lines)))  # type: ignore[attr-defined]
    return values


def line_for(name: str, value: str) -> str:
    """A line that systemd, a shell and `parse` all read as this value."""
    if "'" not in value and '"' not in value:
        return f"{name}='{value}'"
    escaped = re.sub(r'["\\$`]', r"\\\g<0>", value)
    return f'{name}="{escaped}"'


def _tidied(number: int, line: str) -> str:
    """The line without the spaces and comments that systemd skips."""
    if not line.strip() or line.lstrip().startswith(("#", ";")):
        return ""
    if line.split()[0] == "export":
        raise ValueError(f"line {number} begins with `export`, so systemd ignores it. Remove that word")
    if not (found := ASSIGNMENT.fullmatch(line)) or "\0" in line or len(line.splitlines()) > 1:
        raise ValueError(f"line {number} is not like NAME='value'")
    if not _VALUE.fullmatch(found[2]):
        raise ValueError(
            f"line {number} must have the value of {found[1]} in one pair of straight quotes, as in NAME='value', "
            "with no comment after it"
        )
    return f"{found[1]}={found[2]}"
