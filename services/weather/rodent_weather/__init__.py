"""Suggests edits to an experiment from the weather at a place and time. It keeps only a cache."""
