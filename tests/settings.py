"""The product's settings, in a scratch data folder. Servers that tests start use the real ones."""

import atexit
import os
import shutil
import tempfile

_folder = tempfile.mkdtemp(prefix="duelo-test-")
atexit.register(shutil.rmtree, _folder, ignore_errors=True)
# Whatever site this shell is set up for, the tests must not touch it.
for _name in [name for name in os.environ if name.startswith("DUELO_") or name in ("DATABASE_URL", "REDIS_URL")]:
    del os.environ[_name]
os.environ["DUELO_DATA_DIR"] = _folder

from config.settings import *  # noqa: E402, F403
from config.settings import DATA_DIR, DATABASES  # noqa: E402

# A file, so that threads and servers can share it.
DATABASES["default"]["TEST"] = {"NAME": str(DATA_DIR / "duelo.sqlite3")}
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
STORAGES = {"staticfiles": {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"}}
