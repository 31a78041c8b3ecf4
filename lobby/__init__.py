"""Finding an opponent: open tables, quick play, invitations, rematches and bots. Start at `views/page.py`."""
