import os

import django

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings")
django.setup(set_prefix=False)

from config.server.application import SelfStarting  # noqa: E402 - It needs the models.

application = SelfStarting()
