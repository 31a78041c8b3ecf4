from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from config.live.hub import Event


@dataclass(frozen=True)
class PlayerChanged(Event):
    room = "player"
    about: Literal["inbox", "session"]
    outdated: Sequence[int] = ()  # the notices whose toasts must go


def refresh_pages(player_id: int, about: Literal["inbox", "session"] = "inbox", outdated: Sequence[int] = ()) -> None:
    """After the commit, has the player's open pages recheck `about`, and remove the `outdated` notices' toasts."""
    PlayerChanged(about, outdated).publish_on_commit(player_id)
