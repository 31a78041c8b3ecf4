"""All that changes a tournament. Each transaction first takes its turn, by `turns.take`."""
