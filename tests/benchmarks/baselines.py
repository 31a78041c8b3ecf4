"""What Duelo is measured against: `python -m tests.benchmarks.baselines serve --port N`, on a staged site.

`/echo/` is the floor. A table's socket is the textbook move: in `database_sync_to_async`, load the duel, save it and
insert a row; render the card once; `group_send` it. It hides nothing, has no clocks and rates nobody.
"""

import json
import os
import sys

import django

os.environ["DJANGO_SETTINGS_MODULE"] = "config.settings"
django.setup()

from channels.auth import AuthMiddlewareStack  # noqa: E402
from channels.db import database_sync_to_async  # noqa: E402
from channels.generic.websocket import AsyncJsonWebsocketConsumer  # noqa: E402
from channels.routing import URLRouter  # noqa: E402
from daphne.server import Server  # noqa: E402
from django.template import engines  # noqa: E402
from django.urls import path  # noqa: E402

from accounts.models import Notice  # noqa: E402
from duels.models import Duel  # noqa: E402
from duels.rules.moves import parse_move  # noqa: E402
from duels.rules.scoring import BOXES, score  # noqa: E402

CARD = engines["django"].from_string("""
<div id="table">{% for seat in seats %}<h2>{{ seat.name }}: {{ seat.total }}</h2>
{% for face in seat.dice %}<span class="die" data-face="{{ face }}"></span>{% endfor %}
{% for box, points, offer in seat.rows %}<p data-box="{{ box }}">{{ offer|default:points }}</p>
{% endfor %}{% endfor %}</div>""")


async def echo(scope, receive, send):
    await receive()
    await send({"type": "websocket.accept"})
    while (message := await receive())["type"] == "websocket.receive":
        await send({"type": "websocket.send", "text": message["text"]})


def _rows(card):
    offers = {box: score(box, card.dice) for box in card.open_boxes} if card.dice else {}
    return [(box, card.points.get(box, ""), offers.get(box)) for box in BOXES]


class Textbook(AsyncJsonWebsocketConsumer):
    async def connect(self):
        self.duel_id, self.player_id = self.scope["url_route"]["kwargs"]["duel_id"], self.scope["user"].pk
        await self.channel_layer.group_add(self.duel_id, self.channel_name)
        await self.accept()
        await self.update(await self.move(None))

    async def disconnect(self, code):
        await self.channel_layer.group_discard(self.duel_id, self.channel_name)

    async def receive_json(self, content):
        await self.channel_layer.group_send(self.duel_id, await self.move(content))

    @database_sync_to_async
    def move(self, message):
        duel = Duel.objects.select_related("host", "guest").get(pk=self.duel_id)
        seat = duel.seat_of(self.player_id)
        if message and message["seen"] == seat.move_count:
            seat.add(parse_move(message["move"]))
            duel.save(update_fields=[f"{seat.side}_moves"])  # a whole row would lose the other process's move
            Notice.objects.create(player_id=self.player_id, kind="move", duel_id=duel.pk, details=message, read=True)
        cards = [(each.player, each.card) for each in duel.seats]
        seats = [{"name": name, "total": card.total, "dice": card.dice, "rows": _rows(card)} for name, card in cards]
        html = CARD.render({"seats": seats})
        return {
            "type": "update",
            "html": html,
            "player": self.player_id,
            "moves": seat.move_count,
            "done": seat.card.done,
        }

    async def update(self, event):
        frame = {"type": "update", "html": event["html"]}
        if event["player"] == self.player_id:
            frame["turn"] = {"playing": True, "moves": event["moves"]}
            frame["html"] += "<i data-result>" if event["done"] else ""
        await self.send(json.dumps(frame))


if __name__ == "__main__":
    routes = URLRouter([path("echo/", echo), path("ws/duels/<duel_id>/", AuthMiddlewareStack(Textbook.as_asgi()))])
    port = sys.argv[sys.argv.index("--port") + 1]
    ready = f"running at http://127.0.0.1:{port}/"
    Server(routes, [f"tcp:port={port}:interface=127.0.0.1"], ready_callable=lambda: print(ready)).run()
