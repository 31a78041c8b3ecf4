"""This app's part of the `audit` and `status` commands."""
