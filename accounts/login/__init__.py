"""The site's changes to django-allauth: names, passwords, lock-outs and the second factor."""
