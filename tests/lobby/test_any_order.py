"""Tables and seats, with everything that can happen to them in any order."""

from collections import Counter
from contextlib import suppress

import pytest
from django.db import transaction
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from accounts.models import User
from config.web.refusals import Refusal
from duels.models import LIVE, Duel, Rating, RatingChange, Result, Status
from duels.models.terms import Clock, Terms
from duels.ratings.statistics import tally_of
from duels.rules.moves import Close, Roll, Score
from duels.selectors.duels import load
from duels.services.play import leave, play
from lobby.models import Challenge, Invitation
from lobby.services import challenges, invitations, rematches
from lobby.services.quick_play import quick_play
from lobby.services.tables import join, open_table
from tests.support.players import make_player

pytestmark = pytest.mark.slow

indexes = st.integers(0, 2)


class Tables(RuleBasedStateMachine):
    def __init__(self, clock, players, seen):
        super().__init__()
        self.clock, self.players, self.seen = clock, players, seen
        self.savepoint = transaction.savepoint()
        clock.run(seconds=1)
        self.ids = []
        self.owners = {}  # those who have rolled, by duel

    def duel(self, index):
        return load(self.ids[-1 - index % len(self.ids)])

    def attempt(self, name, action, *args):
        with suppress(Refusal):
            action(*args)
            self.seen[name] += 1
        self.ids += Duel.objects.exclude(pk__in=self.ids).values_list("pk", flat=True)

    def seated(self, duel, side):
        return duel.seats[side % 2].player or self.players[side]

    @initialize(clock=st.sampled_from(Clock.values))
    def open_the_first(self, clock):
        self.open(0, clock, True)

    @precondition(lambda self: Duel.objects.filter(status__in=LIVE).count() < 2)
    @rule(who=indexes, clock=st.sampled_from(Clock.values), rated=st.booleans())
    def open(self, who, clock, rated):
        self.attempt("open", open_table, self.players[who], Terms(clock=clock, rated=rated))

    @rule(at=indexes, who=indexes)
    def join(self, at, who):
        self.attempt("join", join, self.duel(at), self.players[who])

    @rule(who=indexes)
    def play_now(self, who):
        self.attempt("quick", quick_play, User.objects.get(pk=self.players[who].pk))

    @rule(at=indexes, whom=indexes, answer=st.sampled_from([None, invitations.accept, invitations.decline]))
    def invite(self, at, whom, answer):
        self.attempt("invite", invitations.invite, self.duel(at), self.seated(self.duel(at), 0), self.players[whom])
        if answer:
            self.attempt("answer", answer, self.duel(at), self.players[whom])

    @rule(at=indexes, side=indexes)
    def leave(self, at, side):
        self.attempt("leave", leave, self.duel(at), self.seated(self.duel(at), side).pk)

    @rule(at=indexes, sides=st.sets(indexes, min_size=1), then=st.sampled_from([None, "score", "give up"]))
    def roll(self, at, sides, then):
        for side in sorted(sides):
            duel = self.duel(at)
            player = self.seated(duel, side)
            self.attempt("roll", play, duel, player.pk, Roll())
            if then and (seat := duel.seat_of(player.pk)) and not seat.done_at:
                move = Score(seat.card.open_boxes[-1]) if then == "score" else Close()
                self.attempt(then, play, duel, player.pk, move)  # on the duel as it was before the roll

    @rule(at=indexes)
    def finish_and_rematch(self, at):
        self.roll(at, {0, 1}, "give up")
        duel = self.duel(at)
        for side in (0, 1):
            self.attempt("rematch", rematches.offer, duel, self.seated(duel, side))

    @rule(
        who=indexes,
        whom=st.sampled_from([0, 1, 2, None]),
        answers=st.lists(st.tuples(indexes, st.booleans()), max_size=2),
    )
    def challenge(self, who, whom, answers):
        opponent = None if whom is None else self.players[whom]
        self.attempt("challenge", challenges.send, self.players[who], opponent, Terms())
        for player, is_yes in answers:
            for latest in Challenge.objects.order_by("-sent_at")[:1]:
                self.attempt(
                    "accept" if is_yes else "cancel",
                    challenges.accept if is_yes else challenges.cancel,
                    latest,
                    self.players[player],
                )

    @rule(
        minutes=st.sampled_from([4, 16, 31, 25 * 60, 4 * 24 * 60]),
        how=st.sampled_from(["run", "run_unswept", "go_down_for"]),
    )
    def time_passes(self, minutes, how):
        getattr(self.clock, how)(minutes=minutes)

    @invariant()
    def tables_are_sound(self):
        pending = set(Invitation.objects.pending().values_list("duel", flat=True))
        for duel in Duel.objects.all():
            taken = [seat for seat in duel.seats if seat.player_id]
            assert len({seat.player_id for seat in taken}) == len(taken)
            if challenge := Challenge.objects.filter(pk=duel.pk).first():
                assert duel.player_ids == [challenge.challenger_id, challenge.opponent_id]
                assert duel.status in ("playing", "finished", "void")
            else:
                assert len(taken) == {"waiting": 1, "playing": 2, "finished": 2, "void": 1}.get(duel.status, len(taken))
            # A seat is yours for good from your first roll, so no third player ever plays a card.
            started = {seat.player_id for seat in duel.seats if seat.started}
            assert self.owners.get(duel.pk, set()) <= started
            self.owners[duel.pk] = started
            assert duel.is_live == bool(duel.host_deadline or duel.guest_deadline or duel.void_at), "stuck"
            assert duel.invited == (duel.pk in pending)
            assert all(bool(seat.done_at) == seat.card.done for seat in duel.seats)

    def teardown(self):
        try:
            for _ in range(6):
                self.clock.run(days=8)
            self.everything_has_ended_and_counted_once()
        finally:
            transaction.savepoint_rollback(self.savepoint)

    def everything_has_ended_and_counted_once(self):
        for duel in Duel.objects.all():
            self.seen[duel.status] += 1
            assert (
                Result.objects.filter(duel=duel).count()
                == {"finished": 2, "void": len(duel.player_ids), "gone": 0}[duel.status]
            )
            is_rated = duel.rated and duel.status == Status.FINISHED
            assert RatingChange.objects.filter(duel_id=duel.pk).count() == 2 * is_rated
        for player in self.players:
            changes = sum(change.mu_after - change.mu_before for change in player.rating_changes.all())
            assert Rating.objects.get(player=player).mu == pytest.approx(1500 + changes)
            assert tally_of(player).duels == player.results.filter(counts=True).count()


def test_no_stuck_table_no_third_player_and_no_result_counted_twice(clock):
    players, seen = [make_player() for _ in range(3)], Counter()
    run_state_machine_as_test(
        lambda: Tables(clock, players, seen), settings=settings(max_examples=20, stateful_step_count=30)
    )
    assert set(seen) >= {
        "join",
        "invite",
        "answer",
        "leave",
        "give up",
        "rematch",
        "accept",
        "finished",
        "void",
        "gone",
    }
