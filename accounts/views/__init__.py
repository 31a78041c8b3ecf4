"""The account pages, the inbox, and what browsers need for pushes and the home screen."""
