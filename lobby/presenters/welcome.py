"""The piece of a game that the front page shows to somebody who is not logged in."""

from typing import Any

from duels.presenters.dice import dice_row
from duels.presenters.labels import BOX_NAMES
from duels.rules.scoring import Box, score

_FACES = (5, 2, 5, 2, 5)
_BOXES = (Box.THREE_OF_A_KIND, Box.FULL_HOUSE)


def sample_roll() -> dict[str, Any]:
    """Five dice, and what they would score in a few boxes."""
    return {
        "dice": dice_row([(face, face == 5) for face in _FACES]),
        "offers": [(BOX_NAMES[box], score(box, _FACES)) for box in _BOXES],
    }
