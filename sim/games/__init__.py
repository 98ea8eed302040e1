"""The built-in games, a folder each, and finding any game by name."""
