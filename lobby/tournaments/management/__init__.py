"""The tournaments' part of the `audit`, `demo` and `status` commands."""
