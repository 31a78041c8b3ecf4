from duels.rules.card import Card, Rules
from duels.rules.moves import Roll
from duels.solver.outlook import outlooks


def seers_card(values, seed):
    """The moves of somebody who knows what the next roll will bring."""
    card, moves = Card(Rules()), []

    def worth(move):
        if isinstance(move, Roll):
            return max(outlook.options(card.play(move, seed)).values())
        return outlook.value(card, move)

    while not card.done:
        if not card.throws:
            (outlook,) = outlooks(values, [card])
        moves.append(max(outlook.options(card), key=worth) if card.throws else Roll())
        card = card.play(moves[-1], seed)
    return moves
