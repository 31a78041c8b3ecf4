import os

from django.core.asgi import get_asgi_application

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings")
pages = get_asgi_application()  # sets Django up, which the imports below need

from channels.routing import ProtocolTypeRouter  # noqa: E402
from django.conf import settings  # noqa: E402
from servestatic import ServeStaticASGI  # noqa: E402

from config.routing import sockets  # noqa: E402
from config.server.gate import behind_proxies, taking_turns  # noqa: E402

http = ServeStaticASGI(taking_turns(pages), root=settings.STATIC_ROOT, prefix=settings.STATIC_URL)
application = behind_proxies(ProtocolTypeRouter({"http": http, "websocket": sockets}))
