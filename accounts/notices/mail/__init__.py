"""Sending mail, and stopping it when a player unsubscribes or an address bounces. See docs/running/mail-and-push.md."""
