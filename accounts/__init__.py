"""Who a player is: accounts, logging in, sessions, and the inbox with its mail and pushes."""
