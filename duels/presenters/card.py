"""The paper card: a column of cells for each seat."""

from collections.abc import Sequence

from django.utils.safestring import SafeString

from accounts.players.badges import Badge
from config.live.fragments import Fragments, fragment, fragment_cache, render_fragment
from duels.presenters.labels import ROW_NAMES
from duels.presenters.names import fragment_naming
from duels.rules.dice import Dice
from duels.rules.lead import bonus_race
from duels.rules.scoring import BOXES, LOWER_BOXES, UPPER_BOXES, Box, scores
from duels.rules.visibility import VisibleCard


def column(
    seat: str,
    visible: VisibleCard,
    language: str,
    *,
    dice: Dice = (),
    playable: bool = False,
    boxes: Sequence[Box] = BOXES,
) -> Fragments:
    """One seat's bonus, total and cells for `boxes`. An open cell shows an offer: what `dice` would score there."""
    card = visible.card
    filled, offers = card.points, scores(dice) if dice else {}
    jokers = {played.box for played in card.rounds if played.joker}
    unfilled = "hidden" if visible.hides_boxes else "open"
    cells = []
    for box in boxes:
        if (points := filled.get(box)) is not None:
            cells.append(_cell(language, seat, box, "scored" if points else "struck", points, playable, box in jokers))
        else:
            offer = offers.get(box)
            cells.append(_cell(language, seat, box, "offer" if offer else unfilled, offer, playable, False))
    fragments = dict(cells)
    sums = {"seat": seat, "is_blind": visible.is_blind}
    race = {"needs": card.bonus_needs, "race": bonus_race(card)}
    fragments[f"{seat}_bonus"] = fragment("duels/card/bonus.html", language, **sums, **race)
    fragments[f"{seat}_total"] = fragment("duels/card/total.html", language, **sums, total=card.total)
    return fragments


@fragment_cache
def _cell(
    language: str, seat: str, box: Box, state: str, points: int | None, playable: bool, joker: bool
) -> tuple[str, SafeString]:
    """A cell's fragment name and its HTML. There are only a few thousand different cells, so all are cached."""
    cell = {"seat": seat, "box": box, "state": state, "points": points, "playable": playable, "joker": joker}
    return f"{seat}_{box}", render_fragment("duels/card/cell.html", language, **cell)


def headings(seat: str, player: Badge | None, language: str, *, is_viewer: bool = False) -> Fragments:
    """A seat's column headings. Each section of the card has one, because a phone shows the two side by side."""
    is_viewer = is_viewer and not (player and player.number)  # On a shared device, "You" could be either player.
    return {
        name: fragment_naming(player)("duels/card/heading.html", language, id=name, player=player, is_viewer=is_viewer)
        for name in (f"{seat}_heading", f"{seat}_lower_heading")
    }


def sections(fragments: Fragments) -> dict[str, list[dict[str, object]]]:
    """Arranges the cells in the rows of the card's upper and lower sections, for a full page load."""

    def row(box: Box, face: int | None) -> dict[str, object]:
        own, other = fragments[f"own_{box}"], fragments[f"other_{box}"]
        return {"name": ROW_NAMES[box], "face": face, "own": own, "other": other}

    return {
        "upper": [row(box, face) for face, box in enumerate(UPPER_BOXES, 1)],
        "lower": [row(box, None) for box in LOWER_BOXES],
    }
