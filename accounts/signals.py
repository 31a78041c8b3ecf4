"""What higher apps can react to, in their `receivers.py`. The sender is always `User`."""

from django.dispatch import Signal

# Sent with `player`, inside the transaction that suspends, bans or readmits them.
access_changed = Signal()
# Sent with `player` after their erasure has committed, for work that needs transactions of its own.
account_erased = Signal()
# Sent with `hand_over`, an `accounts.players.visitors.HandOver`, when a visitor logs in or signs up.
visitor_logged_in = Signal()
