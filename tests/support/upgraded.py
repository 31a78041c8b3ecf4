"""A site of tests/data/releases, opened with today's code."""

import gzip
import json
import zipfile
from contextlib import ExitStack, contextmanager

from tests.support import web
from tests.support.server import ROOT, Server, manage, own_site
from tests.support.services import PostgreSQL
from tests.support.sockets import Socket, post

RELEASES = sorted(path.parent for path in (ROOT / "tests/data/releases").glob("*/facts.json"))
WAYS = ["in place", "restored into SQLite", "restored into PostgreSQL"]


def tables_in(backup):
    """Each table's rows by their key, which is the first column."""
    with zipfile.ZipFile(backup) as archive:
        tables = {}
        for name, table in json.loads(archive.read("manifest.json"))["tables"].items():
            rows = map(json.loads, archive.read(f"{name}.jsonl").splitlines())
            tables[name] = {row[0]: dict(zip(table["columns"], row, strict=True)) for row in rows}
        return tables


class Upgraded:
    def __init__(self, release, way, folder, **env):
        self.release, self._way, self.folder = release, way, folder
        self.facts = json.loads((release / "facts.json").read_text(encoding="utf-8"))
        self.duels, self.sessions = self.facts["duels"], self.facts["sessions"]
        self.env = own_site(folder, **env)

    @contextmanager
    def database(self):
        with ExitStack() as stack:
            if "PostgreSQL" in self._way:
                self.env["DATABASE_URL"] = stack.enter_context(PostgreSQL()).url
            if self._way == "in place":
                packed = (self.release / "duelo.sqlite3.gz").read_bytes()
                (self.folder / "duelo.sqlite3").write_bytes(gzip.decompress(packed))
                self.run("migrate")
            else:
                self.run("restore", self.release / "site.backup")
            yield

    @contextmanager
    def served(self, **options):
        with Server(**self.env, **options) as self.server:
            yield
        assert "Traceback" not in self.server.log, self.server.log[-3000:]

    def run(self, *args):
        done = manage(*args, **self.env)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    def stored_tables(self):
        self.run("backup", self.folder / "now.backup")
        return tables_in(self.folder / "now.backup")

    def browser(self):
        def sign(request):
            request.headers["X-CSRFToken"] = client.cookies.get("csrftoken", "")

        client = web.Client(base_url=self.server.url, event_hooks={"request": [sign]})
        return client

    def log_in(self, browser, name):
        browser.get("/accounts/login/")
        return browser.post("/accounts/login/", data={"login": name, "password": self.facts["password"]})

    def get(self, path, name=None):
        """In the session that the release gave that player."""
        cookie = {"Cookie": f"sessionid={self.sessions[name]}"} if name else {}
        return web.get(self.server.url + path, headers=cookie).raise_for_status()

    def is_playing(self, name, duel):
        with Socket(self.server, f"/ws/duels/{self.duels[duel]}/", session=self.sessions[name]) as socket:
            return socket.next_turn()["turn"]["playing"]

    def page_of(self, duel):
        return self.get(f"/duels/{self.duels[duel]}/").text

    def press(self, name, duel, button):
        post(self.server, f"/duels/{self.duels[duel]}/{button}/", session=self.sessions[name])
