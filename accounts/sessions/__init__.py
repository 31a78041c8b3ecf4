"""The session engine, and middleware for double clicks, old tabs and forms that wait for a login."""
