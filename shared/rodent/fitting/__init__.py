"""Tunes the baseline rat to tracked animals."""
