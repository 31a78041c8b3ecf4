"""The product's settings, in a scratch data folder. Servers that tests start use the real ones.

With TEST_MODE=scaled, each test process starts a PostgreSQL and a Redis of its own.
"""

import atexit
import os
import tempfile
from contextlib import ExitStack

from tests.support.services import PostgreSQL, Redis

_until_exit = ExitStack()
atexit.register(_until_exit.close)
# Whatever site this shell is set up for, the tests must not touch it.
for _name in [name for name in os.environ if name.startswith("DUELO_") or name in ("DATABASE_URL", "REDIS_URL")]:
    del os.environ[_name]
os.environ["DUELO_DATA_DIR"] = _until_exit.enter_context(tempfile.TemporaryDirectory(prefix="duelo-test-"))
# The first process of a run makes this folder, and xdist's workers inherit it. See `tests.support.server.made_once`.
if "TEST_SHARED_DIR" not in os.environ:
    os.environ["TEST_SHARED_DIR"] = _until_exit.enter_context(tempfile.TemporaryDirectory(prefix="duelo-shared-"))
SCALED = os.environ.get("TEST_MODE") == "scaled"
if SCALED:
    os.environ["DATABASE_URL"] = _until_exit.enter_context(PostgreSQL()).url.removesuffix("postgres") + "duelo"
    os.environ["REDIS_URL"] = _until_exit.enter_context(Redis()).url

from config.settings import *  # noqa: E402, F403
from config.settings import DATABASES  # noqa: E402

# Under its own name, so that the servers which tests start can share it.
DATABASES["default"]["TEST"] = {"NAME": str(DATABASES["default"]["NAME"])}
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
STORAGES = {"staticfiles": {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"}}
PUSH_SERVICES = r"http://127\.0\.0\.1:\d+"  # so that no test can reach a real one
