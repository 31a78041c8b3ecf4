"""What higher apps can react to, in their `receivers.py`. The sender is always `User`."""

from django.dispatch import Signal

# With `player`, who has been suspended, banned or let in again. It is sent inside that transaction.
access_changed = Signal()
# With `player`. It is sent after the commit, for work that needs transactions of its own.
account_erased = Signal()
# With `hand_over`, an `accounts.players.visitors.HandOver`.
visitor_logged_in = Signal()
