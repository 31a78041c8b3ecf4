import pytest

from tests.browser.conftest import browser, launch_options  # noqa: F401 - fixtures
from tests.support.server import own_site
from tests.support.services import PostgreSQL


@pytest.fixture(scope="session")
def postgresql():
    with PostgreSQL() as server:
        yield server


@pytest.fixture(params=["SQLite", "PostgreSQL"])
def empty_site(request, tmp_path):
    url = request.getfixturevalue("postgresql").new_database() if request.param == "PostgreSQL" else ""
    return own_site(tmp_path / "site", DATABASE_URL=url)
