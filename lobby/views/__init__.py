"""`page` renders the lobby. The other modules answer the lobby's buttons, there and on other apps' pages."""
