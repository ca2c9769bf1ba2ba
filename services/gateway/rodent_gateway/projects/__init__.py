"""Projects, their members and their audit trails."""
