from dataclasses import dataclass

from accounts.live.hub import Event


@dataclass(frozen=True)
class TournamentChanged(Event):
    room = "tournament"
