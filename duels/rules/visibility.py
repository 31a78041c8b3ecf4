"""Who sees what: a round is visible to others once the other seat has scored it or closed its card."""

from dataclasses import dataclass

from duels.rules.card import Card, Rules


@dataclass(frozen=True, slots=True)
class VisibleCard:
    """A card as somebody sees it: its visible rounds, and how far its player has got."""

    card: Card
    round_number: int | None  # 0 before the first roll, None once the card is done
    hidden_from: int | None = None  # the first round that has been reached but cannot be seen
    is_blind: bool = False  # nothing shows but `round_number`

    @property
    def done(self) -> bool:
        return self.round_number is None

    @property
    def hides_boxes(self) -> bool:
        """Whether a box that looks open may have been filled."""
        return self.is_blind or (self.hidden_from is not None and self.hidden_from != self.round_number)


def in_full(card: Card) -> VisibleCard:
    """What its own player sees of a card."""
    return VisibleCard(card, _round_number(card))


def in_public(card: Card, other: Card) -> VisibleCard:
    """What everybody else sees of `card`. An empty seat counts as an unplayed `other`."""
    return in_full(card) if other.done else as_far_as_scored(card, other)


def as_far_as_scored(card: Card, other: Card) -> VisibleCard:
    """Only the rounds of `card` that `other` has scored, even if `other` has been closed."""
    visible = len(other.rounds)
    if not card.started or len(card.rounds) < visible:
        return in_full(card)
    return VisibleCard(card.after(visible), _round_number(card), hidden_from=visible + 1)


def at_a_blind_table(card: Card) -> VisibleCard:
    """What spectators see of `card` at a blind table. The opponent sees the same until their own card is done."""
    return VisibleCard(Card(card.rules), _round_number(card), hidden_from=1, is_blind=True)


def fully_hidden(rules: Rules) -> VisibleCard:
    """An empty card, shown in place of any card to a viewer who may still be dealt the same dice."""
    return VisibleCard(Card(rules), 0, hidden_from=1)


def _round_number(card: Card) -> int | None:
    if card.done:
        return None
    return len(card.rounds) + 1 if card.started else 0
