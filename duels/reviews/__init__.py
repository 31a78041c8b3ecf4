"""Grades finished cards with the solver: the points that decisions lost, and the luck of the dice."""
