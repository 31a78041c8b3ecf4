from typing import Any

from channels.routing import URLRouter
from channels.security.websocket import WebsocketDenier
from django.urls import path, re_path

from accounts.features import declared
from accounts.live.consumer import SocketRoute

CONSUMERS: dict[str, Any] = dict(declared(SocketRoute))
_routes: list[Any] = [path(route, consumer.as_asgi()) for route, consumer in CONSUMERS.items()]
_unknown: Any = WebsocketDenier.as_asgi()
sockets = URLRouter([*_routes, re_path("", _unknown)])
