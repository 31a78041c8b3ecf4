"""The page that teaches the game. Its examples are scored by the rules themselves."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_safe

from duels.presenters.dice import dice_row
from duels.presenters.labels import BOX_NAMES
from duels.rules.scoring import Box, score

# Dice are written as five digits. A star after a digit highlights that die, as kept or as one that scores.
_EXAMPLES = [
    (Box.FOURS, "4*4*4*26", _("The first six boxes: the sum of the dice with that face.")),
    (Box.THREE_OF_A_KIND, "5*5*5*21", _("Three alike: the sum of all five dice.")),
    (Box.FOUR_OF_A_KIND, "6*6*6*6*3", _("Four alike: the sum of all five dice.")),
    (Box.FULL_HOUSE, "2*2*2*5*5*", _("Three of one face, and two of another.")),
    (Box.SMALL_STRAIGHT, "1*2*3*4*6", _("Four faces in a row.")),
    (Box.LARGE_STRAIGHT, "2*3*4*5*6*", _("Five faces in a row.")),
    (Box.YATZY, "3*3*3*3*3*", _("Five alike. A second one earns nothing extra.")),
    (Box.CHANCE, "6*5*5*4*2*", _("Any dice: their sum.")),
]


def _dice(written: str) -> list[tuple[int, bool]]:
    return [(int(sign), after == "*") for sign, after in zip(written, f"{written[1:]} ", strict=True) if sign != "*"]


@require_safe
def rules(request: HttpRequest) -> HttpResponse:
    boxes = [
        (BOX_NAMES[box], dice_row(_dice(written)), needs, score(box, tuple(face for face, _kept in _dice(written))))
        for box, written, needs in _EXAMPLES
    ]
    context = {
        "boxes": boxes,
        "rolls": [dice_row(_dice(written)) for written in ("52513", "5*65*54", "5*25*5*2")],
        "before_joker": dice_row(_dice("66266")),
        "after_joker": dice_row(_dice("66666"), turned=3),
    }
    return render(request, "duels/rules.html", context)
