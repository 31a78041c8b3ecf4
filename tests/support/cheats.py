from duels.models import Result
from duels.reviews.cards import figures
from duels.rules.card import Card, Rules, play_all
from duels.rules.moves import Roll
from duels.rules.record import Record, RecordedSeat
from duels.solver.bots import play_cards
from duels.solver.outlook import outlooks
from duels.solver.review import review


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


def copied_card(values, seed, errs_at=None):
    """The moves of somebody who copies the solver, but makes the second-best move once.

    `errs_at` picks that decision, from how much the second-best move would lose.
    """
    card, moves = Card(Rules()), []
    while not card.done:
        move = Roll()
        if card.throws:
            if len(card.throws) == 1:
                (outlook,) = outlooks(values, [card])
            options = outlook.options(card)
            move = max(options, key=options.get)
            worse = {each: options[move] - value for each, value in options.items() if options[move] - value > 0.002}
            if errs_at and worse and errs_at(min(worse.values())):
                move, errs_at = min(worse, key=worse.get), None
        moves.append(move)
        card = card.play(move, seed)
    return moves


def results_of(values, seeds, cards):
    """An unsaved `Result` for each card, with the figures of its review."""
    seats = [
        RecordedSeat("", tuple(moves), play_all(Rules(), seed, moves)) for seed, moves in zip(seeds, cards, strict=True)
    ]
    records = [Record(Rules(), seed, (seat,)) for seed, seat in zip(seeds, seats, strict=True)]
    return [Result(**figures(each)) for each in review(values, *records)]


def honest_results(values, noise, count, rng):
    """The results of a player who misjudges each move by about `noise` points."""
    results = []
    while len(results) < count:
        seeds = [rng.randbytes(32) for _ in range(min(100, count - len(results)))]
        results += results_of(values, seeds, play_cards(values, Rules(), seeds, noise, rng))
    return results
