"""Studies: `pieces` simulate a plan, `concluding` compares its groups, `result` shows it."""
