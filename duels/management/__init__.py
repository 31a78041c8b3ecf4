"""The commands that work on duels, and this app's part of `audit`, `demo` and `status`."""
