import os

import django

from config.locale.catalogues import compile_catalogues

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings")
django.setup(set_prefix=False)
compile_catalogues()

from config.server.application import SelfStarting  # noqa: E402 - It needs the models.

application = SelfStarting()
