"""Puts players and duels on a site of its own, from a process with that site's settings. See `stage`."""

import json
import os
import subprocess
import sys
from random import Random


def stage(env, pairs=0, duels=1, head_start=False, bystanders=0):
    """Each pair gets `duels` tables and a script for each card. Bystanders get only a session.

    With `head_start`, each pair's first duel is played up to a random move, so that they do not all end together.
    """
    from tests.support.server import ROOT, environment

    command = [sys.executable, "-m", __name__, json.dumps([pairs, duels, head_start, bystanders])]
    return json.loads(
        subprocess.run(command, env=environment(**env), cwd=ROOT, stdout=subprocess.PIPE, check=True).stdout
    )


def _set_up(pairs, duels, head_start, bystanders):
    from django.db import transaction
    from django.test import Client

    from accounts.models import User
    from config.operations import database
    from duels.models import Duel
    from duels.models.terms import Terms
    from duels.rules.card import Rules
    from lobby.services.tables import join, open_table
    from tests.support.cards import random_play

    def newcomer():
        player, client = User.objects.create(username=f"player{next(numbers)}", password="not a hash"), Client()
        client.force_login(player)
        return player, client.cookies["sessionid"].value

    def seated(host, guest, is_under_way):
        duel, seed = join(open_table(host, Terms()), guest), rng.randbytes(32)
        scripts = [[str(move) for move in random_play(Rules(), seed, rng)[0]] for _ in range(2)]
        played = rng.randrange(min(map(len, scripts))) if is_under_way else 0
        host_moves, guest_moves = (",".join(script[:played]) for script in scripts)
        Duel.objects.filter(pk=duel.pk).update(seed=seed.hex(), host_moves=host_moves, guest_moves=guest_moves)
        return {"id": duel.pk, "seed": seed.hex(), "scripts": scripts}

    database.migrate()
    database.adopt_site_key()
    first = User.objects.count()
    rng, numbers = Random(first), iter(range(first, 10**9))
    staged = {"pairs": [], "bystanders": []}
    with transaction.atomic():
        for _ in range(pairs):
            players, sessions = zip(newcomer(), newcomer(), strict=True)
            tables = [seated(*players, head_start and number == 0) for number in range(duels)]
            staged["pairs"].append({"names": list(map(str, players)), "sessions": sessions, "duels": tables})
        staged["bystanders"] = [newcomer()[1] for _ in range(bystanders)]
    return staged


if __name__ == "__main__":
    import django

    os.environ["DJANGO_SETTINGS_MODULE"] = "config.settings"
    django.setup()
    print(json.dumps(_set_up(*json.loads(sys.argv[1]))))
