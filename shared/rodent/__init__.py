"""Rodent Lab: a virtual laboratory for rodent behaviour."""
