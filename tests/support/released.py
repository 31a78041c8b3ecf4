"""One visit to a site of tests/data/releases. It is made to the release once, and to today's code in every run."""

import json

from tests.support import web
from tests.support.sockets import Socket

_FIGURES = ("name", "strength", "joined", "wins", "draws", "best")


def answers_of(server, facts):
    """Finishes the half-played duel. Returns the `values` that must stay, and the `keys` of the API's answers."""
    duels = facts["duels"]
    with web.Client(base_url=server.url) as client:
        values = {
            name: client.get(f"/duels/{duels[name]}/record.json").json() for name in ("finished", "drawn", "annulled")
        }
        player = client.get("/api/players/nandu/").json()
        values["player"] = {key: player[key] for key in _FIGURES}
        for name in ("Ñandú", "Beto"):
            play(server, facts, name, "half_played", *facts["moves_left"][name])
        answers = {
            "player": player,
            "duels": [json.loads(line) for line in client.get("/api/players/nandu/duels/").text.splitlines()],
            "leaderboard": client.get("/api/leaderboard/").json(),
            "error": client.get("/api/players/nobody/").json(),
            "record": client.get(f"/duels/{duels['half_played']}/record.json").json(),
        }
        if "tournaments" in facts:  # The first release had no tournaments, daily duel or starting strengths.
            answers["daily"] = values["daily"] = [client.get(f"/api/daily/{day}/").json() for day in facts["dates"]]
            answers["tournaments"] = [
                client.get(f"/api/tournaments/{pk}/").json() for pk in facts["tournaments"].values()
            ]
            values["tournaments"] = [_without_places(each) for each in answers["tournaments"]]
            values["starting_strengths"] = {
                name: client.get(f"/api/players/{name}/").json()["strength"]
                for name in ("Nueva", "Flojo", "Diaria", "Copión")
            }
    values["totals"] = {seat["player"]: seat["total"] for seat in answers["record"]["seats"]}
    return {"values": values, "keys": sorted(set(paths(answers, "api")))}


def _without_places(tournament):
    """A later version may count the places by corrected rules, and so list the players in another order."""
    standings = {each["name"]: {key: each[key] for key in each if key != "place"} for each in tournament["standings"]}
    return tournament | {"standings": standings}


def paths(value, path=""):
    """Such as `api.record.seats[].total`, for every key at any depth."""
    if isinstance(value, dict):
        for key, each in value.items():
            yield f"{path}.{key}"
            yield from paths(each, f"{path}.{key}")
    elif isinstance(value, list):
        for each in value:
            yield from paths(each, f"{path}[]")


def play(server, facts, name, duel, *moves):
    """In the session that the release gave that player. `duel` is a name in `facts`, or else an id."""
    with Socket(server, f"/ws/duels/{facts['duels'].get(duel, duel)}/", session=facts["sessions"][name]) as socket:
        socket.move(*moves)
