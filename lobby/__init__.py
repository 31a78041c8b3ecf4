"""Finding an opponent: open tables, quick play, invitations, challenges and bots. Start at `views/page.py`."""
