from random import Random

from config.live import presence as module
from config.live.presence import Presence, ProcessReport


def test_who_is_online_follows_every_process_s_latest_report(monkeypatch):
    rng, presence, told = Random(0), Presence(), {"here": [3, 40]}
    for player_id in told["here"]:
        presence.arrive(player_id)
    for _ in range(200):
        process, falls_silent = rng.choice("abc"), rng.random() < 0.2
        told[process] = rng.sample(range(30), rng.randrange(12))
        monkeypatch.setattr(module, "SECONDS_TO_TRUST", 0 if falls_silent else 3600)
        presence.record_report(process, ProcessReport(told[process], {}, 0, 0, 0, []))
        presence.forget_departed()
        if falls_silent:
            del told[process]
        online = set().union(*told.values())
        assert presence.count() == len(online)
        assert {each for each in range(50) if presence.has(each)} == set(presence.latest(50)) == online
        assert presence.latest(2) == [3, 40]
