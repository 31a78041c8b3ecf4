"""What the settings are built from: the environment and its file, the data folder, connections, logs, static files."""
