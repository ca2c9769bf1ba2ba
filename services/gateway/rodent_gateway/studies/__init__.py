"""Studies and fits, which the workers run as they do batches."""
