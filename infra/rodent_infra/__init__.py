"""Starting, migrating and backing up a deployment: the `rodent-server` command."""
