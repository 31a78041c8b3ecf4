"""Files from "Download all my data"."""

import json
from collections.abc import Iterator

from accounts.players.data import every_apps_data, export_as_json
from duels.services.rulings import close_table
from tests.support import daily
from tests.support.duels import PLAIN, finished, moves, table
from tests.support.players import make_player


def download_of(player):
    """The real file, after two finished duels, and then a running one, a void one and a sealed daily card."""
    for _ in range(2):
        finished(player, make_player())
    moves(table(player, make_player()), player, "roll")
    close_table(moves(table(player, make_player()), player, "roll"))
    daily.card(player, *PLAIN)
    return "".join(export_as_json(player.pk, "en")).encode()


def with_duels(duels):
    """A made-up one, with a line for each duel as in the real file."""
    rows = ",\n  ".join(map(json.dumps, duels))
    return f'{{\n "account": {{"username": "uno"}},\n "duels": [\n  {rows}],\n "habits": []\n}}\n'.encode()


def export(player):
    """The player's data as one dictionary, before it is turned into JSON."""
    parts = {each.key: each.export(player) for each in every_apps_data() if each.export}
    return {key: list(part) if isinstance(part, Iterator) else part for key, part in parts.items()}
