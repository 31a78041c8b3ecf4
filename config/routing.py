"""The routes of the WebSockets. Every page opens exactly one socket."""

from typing import Any

from channels.routing import URLRouter
from django.urls import path, re_path
from django.utils.module_loading import import_string


def _consumer(dotted_path: str) -> Any:
    return import_string(dotted_path).as_asgi()


websocket_urlpatterns: list[Any] = [
    path("ws/", _consumer("accounts.live.consumer.PageConsumer")),
    path("ws/duels/<slug:duel_id>/", _consumer("duels.live.consumers.TableConsumer")),
    path("ws/training/<int:puzzle_id>/<int:tries>/", _consumer("duels.coach.consumers.TrainingConsumer")),
    path("ws/lobby/", _consumer("lobby.consumers.LobbyConsumer")),
    path("ws/watch/", _consumer("lobby.consumers.WatchConsumer")),
    path("ws/tournaments/<int:tournament_id>/", _consumer("lobby.tournaments.consumers.TournamentConsumer")),
]

sockets = URLRouter([*websocket_urlpatterns, re_path("", _consumer("channels.security.websocket.WebsocketDenier"))])
