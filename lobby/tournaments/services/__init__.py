"""Everything that changes a tournament. Each transaction begins with `lock_tournament`."""
