"""The pages for training and habits, and the panel at a practice table."""
