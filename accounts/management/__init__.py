"""This app's part of the `audit`, `demo` and `status` commands."""
