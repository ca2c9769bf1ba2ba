"""Live runs over a WebSocket, and maps of the fields."""
