"""Tracking files: looked at, aligned, and stored as runs."""
