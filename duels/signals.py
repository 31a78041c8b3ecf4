"""What happens to a table that concerns the apps above this one."""

from django.dispatch import Signal

# Sent with `duel`, inside the transaction in which one of its two players left or was unseated.
seat_freed = Signal()
