"""A feature with one of everything, which is named nowhere but in INSTALLED_APPS."""
