"""The pages and buttons of groups."""
