"""What the services share: settings, errors, logs, identity, the database and the queue."""
