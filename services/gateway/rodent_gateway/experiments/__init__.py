"""Experiments and their immutable versions."""
