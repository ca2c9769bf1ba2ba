"""Validation, edits and geometry over HTTP. It keeps nothing."""
