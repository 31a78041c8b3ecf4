"""The coach's part of the `audit` and `status` commands."""
