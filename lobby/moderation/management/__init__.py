"""The `moderator` command, and moderation's part of the `demo` and `status` commands."""
