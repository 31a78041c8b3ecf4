"""The socket of the training page. It uses the same messages as a table, so the page reuses the table's scripts."""

from django.utils.translation import gettext_lazy as _

from accounts.live.consumer import PageConsumer
from accounts.live.page import Message
from config.db.threads import DatabaseThread
from config.live.fragments import Fragments
from config.web import limits
from config.web.refusals import Refusal
from duels.coach.models import Puzzle
from duels.coach.presenters import position
from duels.coach.services import training
from duels.live.consumers import CLOSE_NOT_FOUND, read_move
from duels.presenters.table import NOT_PLAYING
from duels.rules.moves import Close, Roll, Score

_thread = DatabaseThread("training")  # Training may wait for the solver, which must not hold up any duel.


class TrainingConsumer(PageConsumer):
    async def enter(self) -> None:
        await self._update(None)

    async def handle(self, message: Message) -> None:
        match message:
            case {"type": "move", "move": str(text)}:
                if isinstance(move := read_move(text), Close):
                    raise Refusal("malformed_move", _("That is not a move."))
                await self._update(move)
            case _:
                await super().handle(message)

    async def _update(self, move: Roll | Score | None) -> None:
        try:
            verdict = await _thread.run(self._verdict, move, **self.scope["url_route"]["kwargs"])
        except Puzzle.DoesNotExist:
            await self.close(CLOSE_NOT_FOUND)
            return
        if verdict:
            await self.send_json({"type": "update", "html": self.unseen(verdict), "turn": NOT_PLAYING})

    def _verdict(self, move: Roll | Score | None, puzzle_id: int, tries: int) -> Fragments:
        """Saves `move` as the answer. Returns the verdict if there are more answers than `tries`, the page's count."""
        puzzle = Puzzle.objects.get(pk=puzzle_id, player=self.player_id or 0, is_clear=True, tries__gte=tries)
        if move and not limits.ANSWERS.allows(self.player_id):
            why = _("You can answer %(times)d positions in a minute. Wait a moment, and answer again.")
            raise Refusal("too_many_answers", why, times=limits.ANSWERS.times)
        if move and puzzle.tries == tries:
            puzzle = training.answer(puzzle, move, tries)
        return position.verdict(puzzle, self.language) if puzzle.tries > tries else {}
