"""What `manage.py serve` runs."""
