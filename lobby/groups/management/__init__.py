"""The groups' part of `audit`, `demo` and `status`."""
