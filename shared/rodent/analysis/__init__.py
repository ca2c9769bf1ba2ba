"""Runs and batches as data: summaries, tables, plots and files."""
