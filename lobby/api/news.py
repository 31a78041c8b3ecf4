"""What a program's stream has to say. It is read from the database, so a lost event of the hub only delays it."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from datetime import timedelta
from typing import Any, Literal, NamedTuple

from django.db.models import Q
from django.utils import timezone
from pydantic import BaseModel, Field

from accounts.models import ProgramAccess, User
from accounts.programs.bearer import owner_is_shut_out, unknown_token
from duels.api.schemas import DuelState
from duels.models import Duel, Result
from duels.selectors.duels import live_duels_of, skip_if_damaged, with_players
from duels.selectors.viewing import view_of
from lobby.api.challenges import ChallengeState
from lobby.models import Challenge

MOST_MISSED_RESULTS = 100
_RECENT = timedelta(minutes=1)  # This finds a duel or a challenge that has begun and ended between two readings.


class ChallengeEvent(BaseModel):
    """Somebody challenges the program (`challenge`), or a challenge to it or from it ended without a duel."""

    type: Literal["challenge", "challenge_ended"]
    challenge: ChallengeState


class DuelEvent(BaseModel):
    """The program has a seat at an unfinished duel (`seat`), or one of its duels is over (`result`)."""

    type: Literal["seat", "result"]
    duel: DuelState


class Heartbeat(BaseModel):
    """The first one follows all that was waiting. After that, one comes whenever the stream has been silent for 4 s."""

    type: Literal["heartbeat"]


class ClosedEvent(BaseModel):
    """The stream's last line, if connecting again would not help."""

    type: Literal["closed"]
    error: str = Field(description="The cause, in English.")
    code: str = Field(description="`bad_token`, `shut_out` or `too_many_streams`.")


Event = ChallengeEvent | DuelEvent | Heartbeat | ClosedEvent


class Situation(NamedTuple):
    """The ids of all that concerns one program. While it stays the same, there is no news."""

    token_hash: str = ""
    is_active: bool = False
    challenges: frozenset[str] = frozenset()  # pending, whether sent or received
    declined: frozenset[str] = frozenset()  # the program's own recent challenges that were declined
    seats: frozenset[str] = frozenset()
    results: frozenset[str] = frozenset()  # the duels that have ended recently


def situations_of(program_ids: Collection[int]) -> dict[int, Situation]:
    """Each program's situation, by its id.

    It reads challenges first, then duels, then results. A challenge that is accepted between two of these queries, or
    a duel that ends, is then found by the later one.
    """
    state = Challenge.State.PENDING
    pending = Challenge.objects.filter(
        Q(challenger__in=program_ids, state=state) | Q(opponent__in=program_ids, state=state)
    )
    lately = timezone.now() - _RECENT
    just_sent = Challenge.objects.filter(challenger__in=program_ids, sent_at__gt=lately)
    recent = Result.objects.filter(player__in=program_ids, ended_at__gt=lately)
    challenges = _by_player(pending.values_list("pk", "challenger", "opponent"))
    declined = _by_player(just_sent.filter(state=Challenge.State.DECLINED).values_list("pk", "challenger"))
    seats = _by_player(live_duels_of(program_ids).values_list("pk", "host", "guest"))
    results = _by_player(recent.values_list("duel", "player"))
    access = ProgramAccess.objects.filter(pk__in=program_ids).values_list("pk", "token_hash", "program__is_active")
    return dict.fromkeys(program_ids, Situation()) | {
        pk: Situation(token_hash, is_active, *(frozenset(each[pk]) for each in (challenges, declined, seats, results)))
        for pk, token_hash, is_active in access
    }


def _by_player(rows: Iterable[tuple[Any, ...]]) -> dict[int, set[str]]:
    """Each row has an id, and then the players whom it concerns."""
    found = defaultdict(set)
    for row_id, *player_ids in rows:
        for player_id in player_ids:
            found[player_id].add(row_id)
    return found


class News:
    """Remembers what one stream has said."""

    def __init__(self, program: User) -> None:
        self.program_id, self._access = program.pk, program.access
        self.last_seen: Situation | None = None
        self._known_to_be_over: set[str] = set()  # One may end between two queries, and must not be announced again.

    def catch_up(self) -> list[Event]:
        """The events since the last call. The first call gives all that is waiting."""
        now, before = situations_of([self.program_id])[self.program_id], self.last_seen or Situation()
        if now.token_hash != self._access.token_hash or not now.is_active:
            error = owner_is_shut_out() if now.token_hash == self._access.token_hash else unknown_token()
            return [ClosedEvent(type="closed", **error.as_json())]
        if self.last_seen:
            challenges = (now.challenges ^ before.challenges) | (now.declined - before.declined)
            duels = (now.seats ^ before.seats) | (now.results - before.results)
        else:
            challenges, duels = now.challenges, now.seats | self._missed_results()
        events = [
            *self._of_challenges(challenges - self._known_to_be_over),
            *self._of_duels(duels - self._known_to_be_over),
        ]
        self._known_to_be_over &= now.challenges | now.declined | now.seats | now.results | challenges | duels
        self.last_seen = now
        return events

    def _missed_results(self) -> frozenset[str]:
        missed = Result.objects.filter(player=self.program_id, ended_at__gt=self._access.results_sent_until)
        return frozenset(missed.order_by("-ended_at").values_list("duel", flat=True)[:MOST_MISSED_RESULTS])

    def _of_challenges(self, ids: Collection[str]) -> Iterator[Event]:
        """An accepted challenge gets no event, because its duel does."""
        changed = Challenge.objects.filter(pk__in=ids).select_related("challenger", "opponent")
        for challenge in changed.order_by("sent_at") if ids else ():
            if challenge.is_pending and challenge.opponent_id == self.program_id:
                yield ChallengeEvent(type="challenge", challenge=ChallengeState.of(challenge))
            elif not (challenge.is_pending or challenge.is_accepted):
                self._known_to_be_over.add(challenge.pk)
                yield ChallengeEvent(type="challenge_ended", challenge=ChallengeState.of(challenge))

    def _of_duels(self, ids: frozenset[str]) -> Iterator[Event]:
        duels: list[Duel] = list(with_players().filter(pk__in=ids).order_by("opened_at")) if ids else []
        for duel in sorted(duels, key=lambda each: not each.is_live):
            with skip_if_damaged(duel.pk):
                yield DuelEvent(
                    type="seat" if duel.is_live else "result", duel=DuelState.of(view_of(duel, self.program_id))
                )
        if ends := {duel.pk: duel.ended_at for duel in duels if duel.ended_at}:
            self._known_to_be_over |= ends.keys()
            latest = max(ends.values())
            ProgramAccess.objects.filter(pk=self.program_id, results_sent_until__lt=latest).update(
                results_sent_until=latest
            )
