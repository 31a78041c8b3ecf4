"""The sockets. Every page opens exactly one."""

from typing import Any

from channels.routing import URLRouter
from channels.security.websocket import WebsocketDenier
from django.urls import path, re_path

from accounts.live.consumer import PageConsumer
from duels.consumers import TableConsumer
from lobby.consumers import LobbyConsumer

CONSUMERS: dict[str, Any] = {
    "ws/": PageConsumer,
    "ws/lobby/": LobbyConsumer,
    "ws/duels/<slug:duel_id>/": TableConsumer,
}

_routes: list[Any] = [path(route, consumer.as_asgi()) for route, consumer in CONSUMERS.items()]
_unknown: Any = WebsocketDenier.as_asgi()
sockets = URLRouter([*_routes, re_path("", _unknown)])
