"""Single runs: queued, opened from a batch, or uploaded."""
