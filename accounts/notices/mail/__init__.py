"""How notices by mail stop: the player unsubscribes, or the address bounces. docs/notices.md describes both."""
