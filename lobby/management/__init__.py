"""The lobby's part of `audit`, `demo` and `status`."""
