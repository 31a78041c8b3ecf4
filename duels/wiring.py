from accounts.decorators import Subject
from accounts.features import When
from accounts.live.chores import Chore
from accounts.live.consumer import SocketRoute
from accounts.live.database import reviews, slow_chores
from accounts.models import NoticeKind
from accounts.player_data import PlayerData, account_erased
from accounts.visitors import visitor_logged_in
from duels import kinds, notices
from duels.consumers import TableConsumer
from duels.models import Duel, Result, Tally
from duels.services import changes, names, reminders, results, sweep, visitors
from duels.services.reviewer import reviewer
from duels.sight import export_duels

WIRING = [
    SocketRoute("ws/duels/<slug:duel_id>/", TableConsumer),
    Subject("duel_id", "duel"),
    kinds.OPEN_TABLE,
    kinds.AGAINST_A_BOT,
    kinds.OF_A_VISITOR,
    notices.RESULTS,
    notices.TIME,
    *NoticeKind.all_in(notices),
    Chore(sweep.sweep, 1),
    Chore(reminders.remind, 5, slow_chores, in_one_process=True),
    Chore(reviewer.review_share, 3, reviews),  # a few duels together cost less than each alone
    Chore(sweep.prune_withdrawn, 3600, slow_chores),
    Chore(visitors.forget_old, 3600, slow_chores),
    When(visitor_logged_in, visitors.hand_over),
    When(changes.duel_ended, results.conclude),
    When(changes.duel_ended, reviewer.note_the_end),
    When(account_erased, lambda player: names.show_new_name(player.pk)),
    PlayerData(Duel, "duels", export_duels),
    PlayerData(Result, neither_because="It follows from the duel's record, and holds no name."),
    PlayerData(Tally, neither_because="It is the sum of the results."),
]
