"""Writes the records of finished duels, for a download, the API and `manage.py export`."""
