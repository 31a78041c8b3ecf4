"""One visit to a site of tests/data/releases. It is made to the release once, and to today's code in every run."""

import json

from tests.support import web
from tests.support.sockets import Socket, post


def answers_of(server, facts):
    """Finishes the half-played duel. Returns the `values` that must stay, and the `keys` of every answer."""
    duels = facts["duels"]
    with web.Client(base_url=server.url) as client:
        values = {
            name: client.get(f"/duels/{duels[name]}/record.json").json() for name in ("finished", "drawn", "annulled")
        }
        player = client.get("/api/players/nandu/").json()
        values["player"] = {key: player[key] for key in ("name", "strength", "joined", "wins", "draws", "best")}
        frames = _frames_of_a_duel(server, facts)
        answers = {
            "player": player,
            "duels": [json.loads(line) for line in client.get("/api/players/nandu/duels/").text.splitlines()],
            "leaderboard": client.get("/api/leaderboard/").json(),
            "error": client.get("/api/players/nobody/").json(),
            "record": client.get(f"/duels/{duels['half_played']}/record.json").json(),
        }
    values["totals"] = {seat["player"]: seat["total"] for seat in answers["record"]["seats"]}
    socket = [{frame["type"]: frame} for frame in frames]
    return {"values": values, "keys": sorted({*paths(answers, "api"), *paths(socket, "socket")})}


def paths(value, path=""):
    """Such as `api.record.seats[].total`, for every key at any depth."""
    if isinstance(value, dict):
        for key, each in value.items():
            yield f"{path}.{key}"
            yield from paths(each, f"{path}.{key}")
    elif isinstance(value, list):
        for each in value:
            yield from paths(each, f"{path}[]")


def _frames_of_a_duel(server, facts):
    path, sessions = f"/duels/{facts['duels']['half_played']}/", facts["sessions"]
    with (
        Socket(server, f"/ws{path}", session=sessions["Ñandú"]) as host,
        Socket(server, f"/ws{path}", session=sessions["Beto"]) as guest,
    ):
        host.drain()
        guest.drain()
        host.send(type="move", move="cheat", seen=0)
        host.next("error")
        host.send(type="react", reaction="good_luck")
        guest.next("reaction")
        rematch = f"/duels/{facts['duels']['finished']}/rematch/"
        post(server, f"{rematch}agree/", session=sessions["Ñandú"])
        guest.next("notice")
        post(server, f"{rematch}cancel/", session=sessions["Ñandú"])
        guest.next("outdated")
        guest.next("news")
        host.move(*facts["moves_left"]["Ñandú"])
        guest.move(*facts["moves_left"]["Beto"])
    return host.frames + guest.frames
