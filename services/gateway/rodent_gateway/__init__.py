"""The one public service: accounts, projects, experiments and their results over REST."""
