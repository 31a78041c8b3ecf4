"""What players, organisers and the job do to a tournament. Each transaction begins with `lock_tournament`."""
