"""A whole deployment on one computer, as ordinary processes on loopback."""
