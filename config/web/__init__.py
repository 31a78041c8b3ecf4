"""Helpers for views and forms, and the middleware that belongs to no app."""
