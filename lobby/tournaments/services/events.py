from dataclasses import dataclass

from config.live.hub import Event


@dataclass(frozen=True)
class TournamentChanged(Event):
    room = "tournament"
