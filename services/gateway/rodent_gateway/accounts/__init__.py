"""Signing up and in, second factors, and API tokens."""
