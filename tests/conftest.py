import gc
import hashlib
import os
import shutil

import pytest
import time_machine
from django.core.cache import cache
from django.core.management import call_command
from django.db import connection
from django.test.utils import setup_databases, teardown_databases
from django.utils import timezone, translation
from filelock import FileLock
from hypothesis import settings

from config.locale.catalogues import compile_catalogues
from config.setup.data_folder import write_atomically
from duels.reviews import solution
from tests.support.clock import Clock
from tests.support.duels import table
from tests.support.players import make_moderator, make_player
from tests.support.push import PushService
from tests.support.server import ROOT, Server

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")
gc.set_threshold(20_000)  # This is what a server uses. The default collects so often that it slows the tests.


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if item.path.parent.name in ("browser", "deployment", "faults") and not item.get_closest_marker("smoke"):
            item.add_marker("slow")
        if any(mark.kwargs.get("transaction") for mark in item.iter_markers("django_db")):
            item.add_marker("scaled")
        if {"site", "browser"} & set(item.fixturenames):
            item.add_marker("server")


def pytest_collection_finish():
    """Otherwise Python's garbage collector would walk through every module and test again and again."""
    gc.freeze()


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome, report.longrepr = "failed", f"A skip fails in CI. {report.longrepr[2]}"
    return report


@pytest.fixture(scope="session")
def django_db_setup(django_test_environment, django_db_blocker, django_db_modify_db_settings):
    """Unlike pytest-django's own, this also runs when only the `site` fixture asks for it."""
    with django_db_blocker.unblock():
        databases = setup_databases(verbosity=0, interactive=False, serialized_aliases=())
    yield
    with django_db_blocker.unblock():
        teardown_databases(databases, verbosity=0)


@pytest.fixture(scope="session")
def django_db_modify_db_settings():
    """Each worker has a data folder of its own already, so its database needs no suffix."""


def pytest_sessionstart():
    compile_catalogues()


@pytest.fixture(scope="session", autouse=True)
def _solved_once():
    """Every process and run shares the solver's file, until the solver or the rules change."""
    sources = sorted(
        [*ROOT.glob("duels/solver/*.py"), *ROOT.glob("duels/rules/*.py"), ROOT / "duels/reviews/solution.py"]
    )
    digest = hashlib.sha256(b"".join(path.read_bytes() for path in sources)).hexdigest()
    kept = ROOT / ".pytest_cache/solution" / digest
    with FileLock(kept.parent.with_suffix(".lock")):
        if not kept.exists():
            shutil.rmtree(kept.parent, ignore_errors=True)
            solution.values()
            write_atomically(kept, solution.path().read_bytes())
        else:
            shutil.copy(kept, solution.path())


@pytest.fixture(autouse=True)
def _fresh_start():
    cache.clear()
    translation.activate("en")


@pytest.fixture
def ana(db):
    return make_player("Ana")


@pytest.fixture
def beto(db):
    return make_player("Beto")


@pytest.fixture
def cleo(db):
    return make_player("Cleo")


@pytest.fixture
def mod(db):
    return make_moderator("Moda")


@pytest.fixture
def clock(db):
    with time_machine.travel(timezone.now(), tick=False) as traveller:
        yield Clock(traveller)


@pytest.fixture
def push_service():
    with PushService() as service:
        yield service


@pytest.fixture(scope="module")
def site_options():
    """A module may have its own."""
    return {}


@pytest.fixture(scope="module")
def site(django_db_setup, django_db_blocker, site_options):
    """`manage.py serve` on the test database, which the module's tests share and can also reach directly."""
    cache.clear()  # a module's own fixtures come before `_fresh_start`
    with django_db_blocker.unblock():
        with Server.on_test_database(**site_options) as server:
            yield server
        call_command("flush", interactive=False, verbosity=0)
        connection.close()
    if "Traceback" in server.log:
        pytest.fail(f"The server logged an error:\n{server.log[-3000:]}", pytrace=False)


@pytest.fixture
def duel(site):
    """Two new players at a table of the running site, with the example's dice."""
    return table(make_player(), make_player())
