"""The `review` command, and the coach's part of `audit` and `status`."""
