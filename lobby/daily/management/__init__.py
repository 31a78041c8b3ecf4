"""The daily duel's part of the `audit`, `demo` and `status` commands."""
