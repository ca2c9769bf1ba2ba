"""Tracking files of real animals: parsed once, then prepared as a `Track`."""
