import sys
from pathlib import Path
from textwrap import shorten
from typing import Any

from django.core.management.base import CommandError, CommandParser

from config.management.site_command import SiteCommand
from config.operations.install import advice, answers
from config.operations.install.changes import Change
from config.operations.install.layout import DEFAULT_PORT, NGINX_FILE, Layout, serve_options_under
from config.setup import settings_file

_LONGEST_LINE_SHOWN = 300
_HOW_TO_INSTALL = "Install Duelo with `/usr/bin/python3 -m venv /opt/duelo` and its pip, and run /opt/duelo/bin/duelo."


class Command(SiteCommand):
    help = "Write the settings, the service, the proxy's files and a daily backup for a public site. It asks first."
    requires_system_checks: list[str] = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("domain", metavar="DOMAIN", help="the site's name, such as duelo.example.org")
        parser.add_argument("contact", metavar="CONTACT", help="an e-mail or web address at which players reach you")
        parser.add_argument("--operator", metavar="NAME", help="your name or your club's, for the public pages")
        parser.add_argument("--proxy", choices=["caddy", "nginx"], help="(default: caddy, unless the site has nginx)")
        parser.add_argument("--port", type=int, help=f"where Duelo listens for the proxy (at first: {DEFAULT_PORT})")
        parser.add_argument("--root", type=Path, default="/", metavar="DIR", help="put the whole site under DIR")
        parser.add_argument("--dry-run", action="store_true", help="show the files, and write nothing")
        parser.add_argument("--yes", action="store_true", help="write new files without asking")
        parser.add_argument("--replace", action="store_true", help="replace files that differ without asking")

    def handle(self, *args: Any, dry_run: bool, yes: bool, replace: bool, **options: Any) -> None:
        layout = _layout(options)
        if cause := advice.why_out_of_reach(layout.program):
            problem = f"The service could not run Duelo: {cause}. {_HOW_TO_INSTALL}"
            if layout.root == Path("/"):
                raise CommandError(problem)
            self.stderr.write(problem)
        earlier_url = layout.current_setting("DUELO_PUBLIC_URL")
        changes = [each for each in layout.changes() if each.is_needed]
        for change in changes:
            self._show(change)
        if dry_run:
            self.stdout.write("Nothing was written.")
            return
        for change in changes:
            change.check()
        self._write(_agreed(changes, yes, replace))
        for warning in advice.warnings(layout, earlier_url):
            self.stdout.write(f"\n{warning}")
        self.stdout.write("\n  ".join([f"\nTo start https://{layout.domain}/, run:", *advice.next_commands(layout)]))

    def _show(self, change: Change) -> None:
        self.stdout.write(f"{change.path} ({'would change' if change.replaces else 'new'})", self.style.MIGRATE_HEADING)
        for line in change.preview():
            self.stdout.write(f"    {line if len(line) <= _LONGEST_LINE_SHOWN else shorten(line, 100)}".rstrip())
        self.stdout.write("")

    def _write(self, changes: list[Change]) -> None:
        for change in changes:
            kept = change.apply()
            self.stdout.write(f"Wrote {change.path}" + (f", and kept the old one as {kept.name}." if kept else "."))
        if not changes:
            self.stdout.write("There was nothing to write.")


def _layout(options: dict[str, Any]) -> Layout:
    root, operator = answers.plain_path(options["root"].resolve()), options["operator"]
    present = serve_options_under(root)
    return Layout(
        domain=answers.domain(options["domain"]),
        contact=answers.contact(options["contact"]),
        operator=None if operator is None else answers.one_line(operator, "The operator's name"),
        port=answers.own_port(options["port"] if options["port"] is not None else present.port),
        serve_options=present.others,
        proxy=options["proxy"] or ("nginx" if (root / NGINX_FILE).exists() else "caddy"),
        root=root,
        program=_this_program(),
    )


def _this_program() -> Path:
    if not settings_file.IS_INSTALLED:
        raise CommandError(f"A service should not run from a clone, which changes under it. {_HOW_TO_INSTALL}")
    return answers.plain_path(Path(sys.argv[0]).resolve())


def _agreed(changes: list[Change], yes: bool, replace: bool) -> list[Change]:
    """The changes that the operator wants. All questions come before the first file is written."""
    in_the_way = [] if replace else [each for each in changes if each.replaces]
    if not (sys.stdin and sys.stdin.isatty()) or yes:
        if in_the_way:
            names = ", ".join(str(each.path) for each in in_the_way)
            raise CommandError(
                f"Nothing was written. To replace {names}, add --yes --replace, or answer in a terminal."
            )
        if changes and not yes:
            raise CommandError("Nothing was written, because there is no terminal to ask in. Add --yes.")
        return changes
    wanted = [each for each in changes if each not in in_the_way or _ask(f"Replace {each.path}?")]
    if wanted and not _ask(f"Write {len(wanted)} {'file' if len(wanted) == 1 else 'files'}?"):
        raise CommandError("Nothing was written.")
    return wanted


def _ask(question: str) -> bool:
    try:
        return input(f"{question} [y/N] ").strip().lower() in ("y", "yes")
    except (EOFError, KeyboardInterrupt):
        raise CommandError("Nothing was written.") from None
