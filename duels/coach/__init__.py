"""The coach: explanations of mistakes, habits, training, practice duels, and a newcomer's starting strength."""
