from duels.models.terms import Terms
from duels.selectors.duels import load
from lobby.services import challenges


def challenge(player, opponent=None, **terms):
    """Without an opponent, it is a link."""
    return challenges.send(player, opponent, Terms(**terms))


def accepted(player, opponent, **terms):
    """The duel of a challenge that was accepted."""
    return load(challenges.accept(challenge(player, opponent, **terms), opponent).pk)
