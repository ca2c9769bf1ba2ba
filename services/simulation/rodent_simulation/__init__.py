"""The workers, which run queued batches and runs."""
