"""How notices by mail stop: the player unsubscribes, or the address bounces. See docs/running/mail-and-push.md."""
