"""Single games, for people: `replay` and `play`."""
