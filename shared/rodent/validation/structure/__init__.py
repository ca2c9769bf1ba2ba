"""The checks that need no geometry. They read the raw data, so one fault never hides another."""
