"""An app that a later Duelo might have. To add it, point DJANGO_SETTINGS_MODULE at its settings."""
