"""What the settings are built from: the environment, the data folder, connections, logging and static files."""
