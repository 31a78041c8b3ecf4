"""What higher apps can react to, in their `receivers.py`. The sender is always `Duel`.

All but the last two are sent inside the transaction that saves the change, so both are stored or neither is.
"""

from django.dispatch import Signal

card_finished = Signal()  # With `seat`, whose card is now full or closed.
duel_ended = Signal()  # With `duel`, after its results and ratings have been written.
seat_freed = Signal()  # With `duel`, when one of its two players has left it or lost the seat.
annulment_changed = Signal()  # With `duel`, when a moderator has annulled it or undone that.
outage_given_back = Signal()  # With `outage`, for an app that has clocks of its own.

# These two are sent in the background process. If that process dies half-way, they are not sent again.
cards_reviewed = Signal()  # With `cards`, a batch of `ReviewedCard`.
# Sent afterwards with `card`, once for each card of that batch. Use it for slow work that a job can redo if it is lost.
review_ready = Signal()
