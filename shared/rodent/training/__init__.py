"""Gymnasium environments, episode logs, and models as controllers."""
