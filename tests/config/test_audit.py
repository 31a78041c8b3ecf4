import pytest
from django.db.models import F

from config.operations.audit import findings
from duels.models import Duel, Rating, RatingChange, Result, Tally
from tests.support.duels import finished, moves, table


def faults():
    return "\n".join(findings(lambda *_: None))


@pytest.mark.parametrize(
    ("damage", "finding"),
    [
        (lambda: Duel.objects.update(host_moves="roll,score ones,score ones"), "host's move 3 is not legal"),
        (lambda: Duel.objects.update(seed="00" * 32), "is not legal"),
        (lambda: Duel.objects.update(seed="zz"), "seed is damaged"),
        (lambda: Duel.objects.update(status="playing"), "do not fit its status"),
        (lambda: Duel.objects.update(guest_deadline=None, host_deadline=None, void_at=None), "no clock is running"),
        (lambda: Duel.objects.update(annulled=True), "exactly once"),
        (lambda: Duel.objects.update(rated=False), "not a finished rated duel"),
        (lambda: Result.objects.update(total=F("total") + 1), "differs from the moves in total"),
        (lambda: Result.objects.first().delete(), "it has 1 results"),
        (lambda: Rating.objects.update(mu=F("mu") + 1), "the ledger makes 1579"),
        (lambda: RatingChange.objects.update(mu_after=F("mu_after") + 0.01), "not what the result gives"),
        (lambda: RatingChange.objects.update(mu_before=1400), "does not start where"),
        (lambda: RatingChange.objects.update(duel_id="gone"), "does not exist"),
        (lambda: Tally.objects.update(best=1), "statistics differ"),
    ],
)
def test_the_audit_finds_each_kind_of_damage(ana, beto, damage, finding):
    finished(ana, beto)
    moves(table(ana), ana, "roll")
    assert faults() == ""
    damage()
    assert finding in faults()
