from accounts.features import Slot, When
from accounts.live.chores import Chore
from accounts.live.consumer import SocketRoute
from accounts.models import NoticeKind
from accounts.notices import lapse
from accounts.player_data import PlayerData, account_erased
from duels.services.changes import duel_ended, seat_freed
from lobby import notices
from lobby.consumers import LobbyConsumer
from lobby.models import Invitation, Rematch
from lobby.selectors import export_invitations
from lobby.services import departures, invitations

WIRING = [
    SocketRoute("ws/lobby/", LobbyConsumer),
    notices.SITTING_DOWN,
    notices.OFFERS,
    *NoticeKind.all_in(notices),
    Chore(departures.finish_departures, 5, in_one_process=True),
    When(duel_ended, lambda duel: lapse(notices.INVITED, duel.pk)),
    When(seat_freed, invitations.renew),
    When(account_erased, departures.depart),
    PlayerData(Invitation, "invitations", export_invitations),
    PlayerData(Rematch, neither_because="It only links two duels. `depart` drops an open offer."),
    Slot("account.blocked", "lobby/slots/unblock.html"),
    Slot("profile.buttons", "lobby/slots/profile.html"),
    Slot("review.foot", "lobby/slots/keep_duels.html"),
    Slot("table.free_seat", "lobby/slots/free_seat.html"),
    Slot("table.waiting", "lobby/slots/found_nobody.html"),
    Slot("table.share", "lobby/slots/invite.html"),
    Slot("table.dialogs", "lobby/slots/seat_a_bot.html"),
    Slot("table.result", "lobby/slots/rematch.html"),
    Slot("table.exits", "lobby/slots/new_game.html"),
]
