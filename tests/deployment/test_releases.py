"""Sites that released versions made still open. tests/data/releases/README.md says what they hold."""

import gzip
import json
import time
from contextlib import ExitStack

import pytest
from allauth.mfa.totp.internal.auth import format_hotp_value, hotp_value

from tests.support import web
from tests.support.released import answers_of
from tests.support.server import ROOT, Server, manage, own_site
from tests.support.services import PostgreSQL, wait_for
from tests.support.sockets import Socket, post

RELEASES = sorted(path.parent for path in (ROOT / "tests/data/releases").glob("*/facts.json"))
WAYS = ["in place", "restored into SQLite", "restored into PostgreSQL"]
RENAMED = {"duels.Pulse": "duels.Heartbeat"}
COUNT = (
    "import json; from django.apps import apps;"
    "print(json.dumps({model._meta.label: model._base_manager.count() for model in apps.get_models()}))"
)


class Upgraded:
    def __init__(self, stack, release, way, folder):
        self.facts = json.loads((release / "facts.json").read_text(encoding="utf-8"))
        self.duels, self.sessions = self.facts["duels"], self.facts["sessions"]
        self.env = own_site(folder)
        if "PostgreSQL" in way:
            self.env["DATABASE_URL"] = stack.enter_context(PostgreSQL()).url
        if way == "in place":
            (folder / "duelo.sqlite3").write_bytes(gzip.decompress((release / "duelo.sqlite3.gz").read_bytes()))
            self.run("migrate")
        else:
            self.run("restore", release / "site.backup")
        # Before the server starts, since its chores prune what is old.
        self.rows = json.loads(self.run("shell", "--verbosity", 0, "--command", COUNT))
        self.server = stack.enter_context(Server(**self.env))
        self.answers = answers_of(self.server, self.facts)

    def run(self, *args):
        done = manage(*args, **self.env)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    def browser(self):
        def sign(request):
            request.headers["X-CSRFToken"] = client.cookies.get("csrftoken", "")

        client = web.Client(base_url=self.server.url, event_hooks={"request": [sign]})
        return client

    def log_in(self, browser, name):
        browser.get("/accounts/login/")
        return browser.post("/accounts/login/", data={"login": name, "password": self.facts["password"]})

    def is_playing(self, name, duel):
        with Socket(self.server, f"/ws/duels/{self.duels[duel]}/", session=self.sessions[name]) as socket:
            return socket.next_turn()["turn"]["playing"]

    def page_of(self, duel):
        return web.get(f"{self.server.url}/duels/{self.duels[duel]}/").text

    def press(self, name, duel, button):
        post(self.server, f"/duels/{self.duels[duel]}/{button}/", session=self.sessions[name])


@pytest.fixture(
    scope="module",
    params=[(release, way) for release in RELEASES for way in WAYS],
    ids=lambda each: f"{each[0].name} {each[1]}",
)
def old(request, tmp_path_factory):
    with ExitStack() as stack:
        site = Upgraded(stack, *request.param, tmp_path_factory.mktemp("released"))
        yield site
    assert "Traceback" not in site.server.log, site.server.log[-3000:]


def test_no_row_is_lost(old):
    assert {
        name: rows for name, rows in old.facts["rows"].items() if old.rows.get(RENAMED.get(name, name), 0) < rows
    } == {}


def test_the_audit_passes(old):
    assert "All is sound" in old.run("audit")


def test_earlier_cards_are_worked_into_habits_and_set_nobodys_strength(old):
    wait_for(lambda: json.loads(old.run("status", "--json"))["backlog"]["studies"] == 0, 90)
    counts = [
        "Study.objects.count()",
        "Puzzle.objects.count()",
        "Trial.objects.count() + RatingChange.objects.filter(is_start=True).count()",
        "Rating.objects.filter(duels__gt=0, rated_since=None).count()",
    ]
    studies, puzzles, *none = json.loads(
        old.run("shell", "--verbosity", 0, "--command", f"print([{','.join(counts)}])")
    )
    assert (studies > 0, puzzles > 0, none) == (True, True, [0, 0])


def test_the_half_played_duel_is_finished_in_the_old_sessions(old):
    assert old.answers["values"]["totals"] == {"Ñandú": 328, "Beto": 300}


def test_the_api_and_the_socket_answer_with_every_key_that_they_had(old):
    assert set(old.facts["keys"]) - set(old.answers["keys"]) == set()


def test_records_and_figures_keep_their_values(old):
    def cut_to(then, now):
        if isinstance(then, dict):
            return {key: cut_to(value, now[key]) for key, value in then.items()}
        return [cut_to(*pair) for pair in zip(then, now, strict=True)] if isinstance(then, list) else now

    assert cut_to(old.facts["values"], old.answers["values"]) == old.facts["values"]


@pytest.mark.parametrize(("name", "is_let_in"), [("nandu", True), ("Grosero", True), ("Tramposo", False)])
def test_the_old_password_works_under_a_former_name_too_but_not_after_a_ban(old, name, is_let_in):
    with old.browser() as browser:
        old.log_in(browser, name)
        assert (browser.get("/inbox/").status_code == 200) is is_let_in


def test_the_second_factor_is_asked_for_and_opens_the_waiting_reports(old):
    with old.browser() as browser:
        prompt = old.log_in(browser, "Moda").headers["Location"]
        assert browser.get("/admin/accounts/report/").status_code == 302
        code = format_hotp_value(hotp_value(old.facts["totp_secret"], int(time.time()) // 30))
        browser.post(prompt, data={"code": code})
        reports = browser.get("/admin/accounts/report/").text
    assert all(reason in reports for reason in ("Pestering", "Losing on purpose"))


def test_the_waiting_table_takes_a_guest_but_not_the_one_whom_its_host_blocked(old):
    for name in ("Gil", "Beto"):
        old.press(name, "waiting", "join")
    assert [old.is_playing(name, "waiting") for name in ("Gil", "Beto")] == [False, True]


def test_the_invitation_can_be_accepted(old):
    old.press("Ñandú", "invited_to", "invitation/accept")
    assert old.is_playing("Ñandú", "invited_to")


def test_the_guest_who_had_not_rolled_still_has_the_seat_and_the_host_keeps_the_limit(old):
    assert old.is_playing("Gil", "guest_has_not_rolled")
    old.press("Gil", "guest_has_not_rolled", "leave")
    assert "Strength up to 1800" in old.page_of("guest_has_not_rolled")


def test_a_banned_hosts_table_goes_void(old):
    wait_for(lambda: 'data-result="void"' in old.page_of("host_is_banned"))


def test_mail_that_was_due_is_in_the_outbox_and_a_rename_has_its_new_name(old):
    assert old.rows["accounts.Delivery"] > 0
    names = "print(*Measure.objects.filter(kind='rename').values_list('new_name', flat=True))"
    assert old.run("shell", "--verbosity", 0, "--command", names).strip() == "Amable"
