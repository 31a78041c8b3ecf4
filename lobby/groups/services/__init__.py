"""What changes a group. To avoid deadlocks, lock players before groups, and groups in the order of their ids."""
