"""Pages at two sizes of site, asked in turn."""

import time
from contextlib import ExitStack
from statistics import median

from tests.support import web
from tests.support.server import Server, in_a_shell, manage, own_site

SIZES = (10_000, 100_000)
RUNS = 55  # The API's two pages share its limit of 120 a minute.
PAGES = {
    "lobby": "/",
    "profile": "/players/Demo Bruno/",
    "history": "/players/Demo Alba/duels/",
    "history, filtered": "/players/Demo Alba/duels/?outcome=win",
    "leaderboard": "/leaderboard/",
    "privacy": "/privacy/",
    "admin, a player": "/admin/accounts/user/3/",
    "admin duels": "/admin/duels/duel/",
    "admin duels, filtered": "/admin/duels/duel/?status__exact=playing",
    "admin duels, annulled": "/admin/duels/duel/?annulled__exact=1",
    "admin duels, searched": "/admin/duels/duel/?q=Demo Hugo 1",
    "admin players": "/admin/accounts/user/",
    "admin reports": "/admin/moderation/report/",
    "admin audit trail": "/admin/accounts/measure/",
}
# These run in `manage.py shell`, and name `me` and the `paths`. Here: one report and one warning for every 20 duels.
WITH_CASES = f"""
me, other = User.objects.order_by("pk")[:2]
cases, paths = range(Duel.objects.count() // 20), {PAGES!r}
Report.objects.bulk_create(Report(reporter=me, player=other, reason="other") for _ in cases)
Measure.objects.bulk_create(Measure(kind="warn", moderator=me, player=other, reason="No") for _ in cases)
"""
# Nine in ten are ranked, one in fifty is shut out, and everybody has a card in the coach's figures.
WITH_PLAYERS = """
from random import Random
from django.db import connection
from accounts.players import search
from duels.ratings import leaderboard, rankings
from duels.coach.services import studies

studies.study(studies.backlog())
size, rng, me = %d, Random(0), User.objects.order_by("pk")[2]
names = ["".join(rng.choices("abcdefghijklmnopqrstuvwxyz", k=10)) for _ in range(size)]
crowd = User.objects.bulk_create(User(username=name, name_key=name, is_active=rng.random() > 0.02) for name in names)
search.store_endings(crowd)
Rating.objects.bulk_create(
    Rating(player=each, mu=rng.gauss(1500, 150), duels=12, provisional=rng.random() < 0.1) for each in crowd
)
Rating.objects.filter(player=me).update(mu=1450, provisional=False)
Follow.objects.bulk_create(Follow(follower=me, followed=each) for each in crowd[:50])
model = Result.objects.values().first()
copied = {name: model[name] for name in ("duel_id", "ended_at", "outcome", "counts", "total", "bonus", "yatzy", "lost")}
results = Result.objects.bulk_create(Result(player=each, **copied) for each in crowd)
if connection.vendor == "postgresql":  # or it would check every key with the plan that it made for a few rows
    connection.cursor().execute("ANALYZE")
Study.objects.bulk_create(Study(result=each, player=each.player, ended_at=each.ended_at, lost={}) for each in results)
month = rankings.this_month()
MonthWins.objects.bulk_create(MonthWins(player=each, month=month, wins=rng.randrange(40)) for each in crowd)
Accuracy.objects.bulk_create(Accuracy(player=each, cards=20, lost=round(rng.uniform(3, 90), 1)) for each in crowd)
while leaderboard.update_bands():
    pass
last = leaderboard.ranked().count() // leaderboard.PAGE_SIZE
paths = {
    "leaderboard": "/leaderboard/",
    "its last page": f"/leaderboard/?page={last}",
    "narrowed to 50": "/leaderboard/?followed",
    "wins this month": "/leaderboard/wins/",
    "accuracy": "/leaderboard/accuracy/",
    "duels to watch": "/watch/",
    "API, last page": f"/api/leaderboard/?page={last}",
    "API, a place": f"/api/players/{me}/",
    "profile": me.get_absolute_url(),
    "lobby": "/",
    "training": "/training/",
    "names to invite": "/names/?invite=m",
    "names, none": "/names/all/?opponent=m0",
    "my people": "/people/",
    "my people, searched": "/people/?q=ma",
    "admin players": "/admin/accounts/user/",
    "admin, last page": "/admin/accounts/user/?p=20",
    "admin, moderators": "/admin/accounts/user/?is_staff__exact=1",
    "admin, searched": "/admin/accounts/user/?q=m",
}
"""
WITH_ABANDONED_DUELS = """
from duels.services import transitions
from duels.services.bots import BOTS
from duels.rules.moves import Roll
from duels.services.seating import create

me, bot, paths = User.objects.order_by("pk")[2], BOTS["pip"], {"own lobby": "/"}
for _ in range(%d):
    def abandon(duel, now):
        transitions.seat_bot(duel, bot.player(), bot.play(duel), now)
        transitions.make_move(duel.seats[0], Roll(), now)
    create(Duel(), me, abandon)
"""
_AS_A_MODERATOR = """
import json
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from config.setup import static_files
from lobby.moderation.group import appoint

static_files.collect()
appoint(me)
if connection.vendor == "postgresql":
    connection.cursor().execute("VACUUM ANALYZE")  # as it would by itself, in a minute
client, queries = Client(headers={"Host": "localhost"}), {}
client.force_login(me)
for name, path in paths.items():
    with CaptureQueriesContext(connection) as captured:
        assert client.get(path).status_code == 200, path
    queries[name] = len(captured)
print(json.dumps([client.cookies["sessionid"].value, paths, queries]))
"""


def by_duels(folder):
    """Both sites have 100 players, so each one's history grows tenfold too."""
    return _compare(folder, [(["--duels", size, "--players", 100], WITH_CASES, {}) for size in SIZES])


def by_players(folder, databases=({}, {})):
    sites = zip(SIZES, databases, strict=True)
    return _compare(folder, [(["--duels", 60], WITH_PLAYERS % size, database) for size, database in sites])


def by_abandoned_duels(folder):
    return _compare(folder, [(["--duels", 12], WITH_ABANDONED_DUELS % size, {}) for size in (60, 600)])


def _compare(folder, small_and_large):
    folder.mkdir(exist_ok=True)
    with ExitStack() as stack:
        sites = []
        for number, (demo, script, database) in enumerate(small_and_large):
            env = own_site(folder / str(number), **database)
            assert manage("demo", *demo, **env).returncode == 0
            session, paths, queries = in_a_shell(script + _AS_A_MODERATOR, env)
            server = stack.enter_context(Server(**env))
            client = stack.enter_context(web.Client(base_url=server.url, cookies={"sessionid": session}))
            sites.append((client, paths, queries))
        for name in paths:
            runs = [[milliseconds(client, paths[name]) for client, paths, _ in sites] for _ in range(RUNS)]
            yield name, side_by_side(runs, [queries[name] for *_, queries in sites])


def side_by_side(runs, queries):
    (small, large), (few, many) = map(median, zip(*runs, strict=True)), queries
    return f"{large:.1f} / {small:.1f} ms = {large / small:.2f} (target 1.3), queries {many} and {few}"


def milliseconds(client, path):
    started = time.perf_counter()
    client.get(path).raise_for_status()
    return (time.perf_counter() - started) * 1000
