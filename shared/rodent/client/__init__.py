"""A Rodent Lab deployment, from Python."""
