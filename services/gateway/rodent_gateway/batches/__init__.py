"""Queued batches and their results."""
