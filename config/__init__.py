"""The Django project: its settings and routes, the server, and the helpers that every app uses."""
