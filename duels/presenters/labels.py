from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from duels.rules.scoring import Box

BOX_NAMES = {
    Box.ONES: _("Ones"),
    Box.TWOS: _("Twos"),
    Box.THREES: _("Threes"),
    Box.FOURS: _("Fours"),
    Box.FIVES: _("Fives"),
    Box.SIXES: _("Sixes"),
    Box.THREE_OF_A_KIND: _("Three of a kind"),
    Box.FOUR_OF_A_KIND: _("Four of a kind"),
    Box.FULL_HOUSE: _("Full House"),
    Box.SMALL_STRAIGHT: _("Small straight"),
    Box.LARGE_STRAIGHT: _("Large straight"),
    Box.YATZY: _("Yatzy"),
    Box.CHANCE: pgettext_lazy("box", "Chance"),
}

# On a Spanish card these rows show only the face's number, which would be unclear as a name in a sentence.
ROW_NAMES = BOX_NAMES | {
    Box.ONES: pgettext_lazy("row of the card", "Ones"),
    Box.TWOS: pgettext_lazy("row of the card", "Twos"),
    Box.THREES: pgettext_lazy("row of the card", "Threes"),
    Box.FOURS: pgettext_lazy("row of the card", "Fours"),
    Box.FIVES: pgettext_lazy("row of the card", "Fives"),
    Box.SIXES: pgettext_lazy("row of the card", "Sixes"),
}

# All that players can say to each other. A narrow table shows the first three while a card is in play.
REACTIONS = {
    "good_luck": _("Good luck!"),
    "nice": _("Nice one!"),
    "ouch": _("Ouch!"),
    "well_played": _("Well played!"),
    "thanks": _("Thanks!"),
}
