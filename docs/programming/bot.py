"""A whole Duelo bot. Run it as: DUELO_TOKEN=... python3 bot.py SITE [OPPONENT]"""

import json
import os
import sys
import time
from http.client import HTTPException
from urllib.error import HTTPError
from urllib.request import Request, urlopen

API = sys.argv[1].rstrip("/") + "/api/"
HEADERS = {"Authorization": f"Bearer {os.environ['DUELO_TOKEN']}", "Content-Type": "application/json"}


def call(path, body=None):
    """Yields each line of the answer. It repeats a request that fails, which is safe: a move acts only once."""
    request = Request(API + path, None if body is None else json.dumps(body).encode(), HEADERS)
    while True:
        try:
            with urlopen(request, timeout=30) as answer:
                return (yield from map(json.loads, answer))
        except HTTPError as error:
            if error.code < 429 and path == "events/":  # The token or the site's address is wrong.
                sys.exit(f"{error.code}: {error.read(200).decode(errors='replace')}")
            if error.code < 429:  # Sending it again would not help.
                return print("Refused:", error.read().decode())
            time.sleep(int(error.headers.get("Retry-After", 2)))
        except (OSError, HTTPException) as error:  # The site may be restarting.
            print("Trying again:", error, file=sys.stderr)
            time.sleep(2)


def choose(own):
    """Rolls for the most common face, and then takes the box that gives the most. You can do better!"""
    dice, offers = own["dice"], own["offers"]
    face = max(dice, key=lambda each: (dice.count(each), each), default=None)
    if not dice or (own["rolls_left"] and dice.count(face) < 5 and max(offers.values()) < 25):
        return "roll" + f" {face}" * dice.count(face)
    return f"score {max(offers, key=offers.get)}"


if opponent := " ".join(sys.argv[2:]):
    next(call("challenges/", {"opponent": opponent}), None)
while True:  # A new stream starts with all that is waiting, so no duel is lost when one ends.
    for event in call("events/"):
        duel = event.get("duel")
        if event["type"] == "challenge":
            path = f"challenges/{event['challenge']['id']}/"
            next(call(path + "accept/", {}), None) or next(call(path + "decline/", {}), None)
        elif event["type"] == "seat":
            while duel and duel["own"] and not duel["own"]["done"]:
                move = {"move": choose(duel["own"]), "seen": duel["own"]["seen"]}
                duel = next(call(f"duels/{duel['id']}/moves/", move), None)
        elif event["type"] == "result" and duel["own"]:
            print(f"{duel['outcome']} against {duel['other']['name']}: {duel['own']['total']} points", flush=True)
    time.sleep(2)
