"""A program's challenges. The rules are in the services that pages call."""

from dataclasses import asdict
from datetime import datetime
from typing import Annotated, Self

from ninja import Router
from pydantic import BaseModel, Field

from accounts.models import User
from accounts.names import LONGEST_TYPED, fold
from accounts.players.events import refresh_pages
from accounts.programs.bearer import ProgramRequest, ProgramToken
from config.api.errors import ApiError, errors
from config.api.inputs import Body, one_of
from duels.api.schemas import DuelTerms
from duels.kinds import AGAINST_A_BOT
from duels.models import Duel
from duels.models.terms import Clock, Terms
from duels.rules.card import BONUS_CHOICES, JOKER_CHOICES
from duels.selectors.viewing import public_name
from duels.services.bots import BOTS, Bot
from lobby.models import Challenge
from lobby.services import bots, challenges

router = Router(tags=["Play"], auth=ProgramToken())


class NewChallenge(Body):
    opponent: str = Field(max_length=LONGEST_TYPED, description="A person, a program or a bot.", examples=["Bot Pip"])
    clock: Annotated[int, one_of(*Clock.values)] | None = Field(
        None,
        description="The seconds for each card. The default is 15 minutes if the opponent is online, "
        "and otherwise 3 days. Against one of the site's bots it is always 3 days.",
    )
    bonus_from: Annotated[int, one_of(*BONUS_CHOICES)] = Field(Terms().bonus_from, description="The default is 64.")
    jokers: Annotated[int, one_of(*JOKER_CHOICES)] = Field(Terms().jokers, description="The default is 3.")
    blind: bool = False
    rated: bool = Field(False, description="Programs play casual duels only, so `true` is refused.")

    def terms_against(self, opponent: User | None) -> Terms:
        return Terms.of(dict(self) | {"clock": self.clock or challenges.default_clock(opponent)})


class ChallengeState(BaseModel):
    id: str
    state: Challenge.State
    challenger: str
    challenger_is_bot: bool
    opponent: str
    opponent_is_bot: bool
    terms: DuelTerms
    expires_at: datetime | None = Field(description="It is null unless the challenge is pending.")
    duel: str | None = Field(description="The id of the duel, once the challenge is accepted.")

    @classmethod
    def of(cls, challenge: Challenge) -> Self:
        has_run_out = challenge.state == Challenge.State.PENDING and not challenge.is_pending
        return cls(
            id=challenge.pk,
            state=Challenge.State.EXPIRED if has_run_out else Challenge.State(challenge.state),
            challenger=public_name(challenge.challenger),
            challenger_is_bot=challenge.challenger.is_bot,
            opponent=public_name(challenge.opponent),
            opponent_is_bot=bool(challenge.opponent and challenge.opponent.is_bot),
            terms=DuelTerms.of(challenge.terms),
            expires_at=challenge.expires_at if challenge.is_pending else None,
            duel=challenge.pk if challenge.is_accepted else None,
        )

    @classmethod
    def against_a_bot(cls, duel: Duel) -> Self:
        """The site's bots accept at once, so no challenge to them is stored. This one stands for it."""
        stand_in = Challenge(duel.pk, challenger=duel.host, opponent=duel.guest, state=Challenge.State.ACCEPTED)
        stand_in.stored_terms = asdict(duel.terms)
        return cls.of(stand_in)


_READING = {200: ChallengeState, **errors(401, 403, 404)}
_CHANGING = _READING | errors(409)


@router.post("/challenges/", response=_CHANGING | errors(400), summary="Challenge a player")
def send_challenge(request: ProgramRequest, body: NewChallenge) -> ChallengeState:
    """One of the site's bots accepts at once, so the answer has `duel`. For anybody else, wait for a `seat` event.

    A repeat gets the same challenge while that is pending, and against a bot the same duel until its first roll.
    """
    if body.rated:
        raise ApiError(409, "Programs play casual duels only.", "casual_only")
    if bot := _bot_named(body.opponent):
        duel = bots.start(request.auth, bot, terms=body.terms_against(None))
        refresh_pages(request.auth.pk)  # Nobody is notified of such a duel, so the stream would hear of it late.
        return ChallengeState.against_a_bot(duel)
    opponent = User.objects.named(body.opponent).first()
    if opponent is None:
        raise ApiError(404, "No player has that name.", "not_found")
    return ChallengeState.of(challenges.send(request.auth, opponent, body.terms_against(opponent)))


@router.get("/challenges/{slug:challenge_id}/", response=_READING, summary="Read a challenge")
def read_challenge(request: ProgramRequest, challenge_id: str) -> ChallengeState:
    """One of the program's challenges. It is kept for 90 days.

    A challenge to one of the site's bots can be read only while the program has its seat at that duel.
    """
    if duel := Duel.objects.filter(pk=challenge_id, host=request.auth, kind=AGAINST_A_BOT.name).first():
        return ChallengeState.against_a_bot(duel)
    return ChallengeState.of(_own(request, challenge_id))


@router.post("/challenges/{slug:challenge_id}/accept/", response=_CHANGING, summary="Accept a challenge")
def accept_challenge(request: ProgramRequest, challenge_id: str) -> ChallengeState:
    """Seats both players. After a refusal, such as for too many unfinished cards, the challenge stays pending."""
    return ChallengeState.of(challenges.accept(_own(request, challenge_id), request.auth))


@router.post("/challenges/{slug:challenge_id}/decline/", response=_CHANGING, summary="Decline a challenge")
def decline_challenge(request: ProgramRequest, challenge_id: str) -> ChallengeState:
    """For a challenge that the program has sent itself, this withdraws it."""
    challenges.cancel(_own(request, challenge_id), request.auth)
    return ChallengeState.of(_own(request, challenge_id))


def _bot_named(name: str) -> Bot | None:
    """A bot has no account until it first plays, so it is not looked up among the players."""
    return next((bot for bot in BOTS.values() if fold(bot.name) == fold(name)), None)


def _own(request: ProgramRequest, challenge_id: str) -> Challenge:
    own = Challenge.objects.involving(request.auth).select_related("challenger", "opponent")
    if challenge := own.filter(pk=challenge_id).first():
        return challenge
    raise ApiError(404, "This program has no challenge with that id.", "not_found")
