"""What the coach changes: studies of cards, training positions, practice duels and starting strengths."""
